package hadoopconf

import (
	"errors"
	"net"
	"net/netip"
	"slices"
	"strings"
	"testing"
)

func testHost() Host {
	own := netip.MustParseAddr("192.0.2.2")
	return Host{Names: []string{"two.example.com"}, Addresses: []netip.Addr{own},
		Resolve: func(name string) ([]netip.Addr, error) {
			other := netip.MustParseAddr("192.0.2.1")
			if address, ok := map[string]netip.Addr{"alias.example.com": own, "one.example.com": other, "two.example.org": other}[name]; ok {
				return []netip.Addr{address}, nil
			}
			return nil, &net.DNSError{Name: name, Err: "failed", IsNotFound: name != "outage.example.com"}
		}}
}

// siteOf takes settings apart by spaces, in which "rm." is short for the ResourceManager's prefix.
func siteOf(settings string) Source {
	return files{YarnSiteFile: xmlOf(strings.Fields(strings.ReplaceAll(settings, "rm.", managerPrefix))...)}.source()
}

const pair = "rm.ha.enabled=true rm.ha.rm-ids=a,b rm.hostname.a=one.example.com "

func TestWebURL(t *testing.T) {
	for settings, want := range map[string]string{
		"":                               "http://localhost:8088",
		"rm.hostname=master":             "http://master:8088",
		"rm.hostname=2001:db8::1":        "http://[2001:db8::1]:8088",
		"rm.webapp.address=0.0.0.0:9000": "http://localhost:9000",
		"rm.webapp.address=${rm.hostname}:9000 rm.hostname=master":                                             "http://master:9000",
		"yarn.http.policy=HTTPS_ONLY rm.hostname=master":                                                       "https://master:8090",
		"yarn.http.policy=HTTPS_ONLY rm.webapp.https.address=master:1":                                         "https://master:1",
		"yarn.http.policy=https_Only rm.hostname=rm":                                                           "https://rm:8090",
		"rm.ha.rm-ids=a,b rm.hostname=master":                                                                  "http://master:8088",
		pair + "rm.hostname.b=TWO.example.com":                                                                 "http://TWO.example.com:8088",
		pair + "rm.hostname.b=alias.example.com":                                                               "http://alias.example.com:8088",
		pair + "rm.webapp.address.b=192.0.2.2:1":                                                               "http://192.0.2.2:1",
		pair + "rm.hostname.b=two.example.com yarn.http.policy=HTTPS_ONLY":                                     "https://two.example.com:8090",
		pair + "rm.hostname.b=three.example.com rm.ha.id=b":                                                    "http://three.example.com:8088",
		pair + "rm.address.a=localhost:1 rm.hostname.b=192.0.2.2 rm.ha.id=b":                                   "http://192.0.2.2:8088",
		pair + "rm.address.b=two.example.com:8032 rm.webapp.address.a=0.0.0.0:1 rm.webapp.address.b=0.0.0.0:2": "http://localhost:2",
	} {
		if got, err := WebURL(siteOf(settings), testHost()); got != want || err != nil {
			t.Errorf("%s: got %q and %v, want %s", settings, got, err, want)
		}
	}
}

func TestWebURLNeverGuesses(t *testing.T) {
	for settings, want := range map[string][]string{
		pair + "rm.hostname.b=two.example.org":                          {"none of"},
		pair + "rm.address.a=192.0.2.2:1 rm.hostname.b=two.example.com": {"several"},
		pair + "rm.hostname.b=two.example.com rm.ha.id=a":               {`ha.id is "a"`},
		pair + "rm.hostname.b=two.example.com rm.ha.id=c":               {`ha.id is "c"`},
		pair:                         {"neither", "hostname.b"},
		"rm.ha.enabled=true":         {"rm-ids is not set"},
		"rm.hostname=${lost}":        {"yarn-site.xml:2", "not a host and port"},
		"rm.webapp.address=master:x": {"yarn-site.xml:2", "not a host and port"},
	} {
		got, err := WebURL(siteOf(settings), testHost())
		if err == nil || slices.ContainsFunc(want,
			func(part string) bool { return !strings.Contains(err.Error(), part) }) {
			t.Errorf("%s: got %q and %v, want an error with %q", settings, got, err, want)
		}
	}
	if _, err := WebURL(files{CoreSiteFile: wrap("")}.source(), testHost()); err == nil ||
		!strings.Contains(err.Error(), YarnSiteFile) {
		t.Errorf("without %s: got %v", YarnSiteFile, err)
	}
}

func TestOnlyAFailedLookupIsWorthAnotherTry(t *testing.T) {
	for settings, want := range map[string]bool{
		"rm.hostname.b=outage.example.com":            true,
		"rm.hostname.b=unpublished.example.com":       true,
		"rm.hostname.b=outage.example.com rm.ha.id=a": true, // The id may be another host's, in a shared file.
		"rm.hostname.b=outage.example.com rm.ha.id=c": false,
		"rm.hostname.b=two.example.org":               false,
	} {
		_, err := WebURL(siteOf(pair+settings), testHost())
		if undecided, ok := errors.AsType[*UndecidedError](err); !ok || (undecided.Lookup != nil) != want {
			t.Errorf("%s: got %v", settings, err)
		}
	}
}

func TestLocalHostHasItsLoopbackAddress(t *testing.T) {
	if host := LocalHost(t.Context()); len(host.Names) == 0 ||
		!slices.ContainsFunc(host.Addresses, netip.Addr.IsLoopback) {
		t.Errorf("got %v and %v", host.Names, host.Addresses)
	}
}
