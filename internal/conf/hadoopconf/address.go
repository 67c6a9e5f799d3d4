package hadoopconf

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

const (
	managerPrefix = "yarn.resourcemanager."
	hostnameKey   = managerPrefix + "hostname"
)

// webService finds the addresses of ResourceManagers in yarn-site.xml.
type webService struct {
	*Properties
	scheme, addressKey, defaultPort string
}

// WebURL returns the URL of the ResourceManager's web service, from yarn-site.xml. Under HA it is that of the
// ResourceManager on this host, and where that is not clear the error is an *UndecidedError.
func WebURL(source Source, host Host) (string, error) {
	w, err := readWebService(source)
	if err != nil {
		return "", err
	}
	members, err := w.members()
	switch {
	case err != nil:
		return "", err
	case w.isHA():
		return w.localMember(host, members)
	}
	return members[0].URL, nil
}

// WebURLs is WebURL for a client of the cluster, who under HA needs every member's.
func WebURLs(source Source) (urls []string, err error) {
	w, err := readWebService(source)
	if err != nil {
		return nil, err
	}
	members, err := w.members()
	for _, member := range members {
		urls = append(urls, member.URL)
	}
	return urls, err
}

func readWebService(source Source) (webService, error) {
	site, err := ReadSite(source, CoreSiteFile)
	if err != nil {
		return webService{}, err
	}
	if _, err := source.stat(source.path(YarnSiteFile)); err != nil {
		return webService{}, fmt.Errorf("cannot find the ResourceManager's address: %w", err)
	}
	site, err = site.WithFile(YarnSiteFile)
	if err != nil {
		return webService{}, err
	}
	w := webService{site, "http", managerPrefix + "webapp.address", "8088"}
	if strings.EqualFold(w.Lookup("yarn.http.policy").Value, "HTTPS_ONLY") {
		w.scheme, w.addressKey, w.defaultPort = "https", managerPrefix+"webapp.https.address", "8090"
	}
	return w, nil
}

func (w webService) isHA() bool {
	ha, _ := ParseBool(w.Lookup(managerPrefix + "ha.enabled").Value)
	return ha
}

// members lists the ResourceManagers. Without HA there is one, with no ID.
func (w webService) members() (members []Member, err error) {
	ids := []string{""}
	if w.isHA() {
		ids = CommaList(w.Lookup(managerPrefix + "ha.rm-ids").Value)
	}
	if len(ids) == 0 {
		return nil, fmt.Errorf("%s enables HA, but %sha.rm-ids is not set", w.source.path(YarnSiteFile), managerPrefix)
	}
	for _, id := range ids {
		address, err := w.address(strings.TrimSuffix("."+id, "."))
		if err != nil {
			return nil, err
		}
		members = append(members, Member{ID: id, URL: address.String(), host: address.Hostname()})
	}
	return members, nil
}

// address returns the URL of the ResourceManager whose keys end in the suffix.
func (w webService) address(suffix string) (*url.URL, error) {
	p := FirstSet(w.Lookup(w.addressKey+suffix), w.Lookup(hostnameKey+suffix))
	text := Trim(p.Value)
	switch {
	case !p.IsSet() && suffix != "":
		return nil, fmt.Errorf("%s sets neither %s nor %s", w.source.path(YarnSiteFile), w.addressKey+suffix, p.Key)
	case !p.IsSet():
		text, _ = DefaultValue(hostnameKey)
	}
	name, port, err := net.SplitHostPort(text)
	if err != nil {
		name, port = strings.Trim(text, "[]"), w.defaultPort
	}
	// The ResourceManager then listens on every interface of its own host.
	if ip, err := netip.ParseAddr(name); err == nil && ip.IsUnspecified() {
		name = "localhost"
	}
	address, err := url.Parse(w.scheme + "://" + net.JoinHostPort(name, port))
	if err != nil || name == "" || address.Hostname() != name {
		return nil, fmt.Errorf("%s:%d: %s is %q, which is not a host and port", p.File, p.Line, p.Key, text)
	}
	return address, nil
}

func (w webService) localMember(host Host, members []Member) (string, error) {
	var ids, local []string
	var lookups []error
	for _, member := range members {
		isLocal, err := w.isLocal(host, member.ID, member.host)
		if isLocal {
			local = append(local, member.ID)
		}
		ids, lookups = append(ids, member.ID), append(lookups, err)
	}
	// A shared file can carry another host's id, so the id only decides where the addresses do not.
	own := Trim(w.Lookup(managerPrefix + "ha.id").Value)
	position := slices.Index(ids, own)
	undecided := &UndecidedError{Members: members}
	switch {
	case slices.Contains(local, own), position >= 0 && len(local) == 0 && !slices.ContainsFunc(lookups, isDNSOutage):
		return members[position].URL, nil
	case own == "" && len(local) == 1:
		return members[slices.Index(ids, local[0])].URL, nil
	case len(local) == 0 && (own == "" || position >= 0):
		undecided.Reason = "none of the HA ResourceManagers has an address of this host"
		undecided.Lookup = cmp.Or(lookups...)
	case own != "":
		undecided.Reason = fmt.Sprintf("%sha.id is %q, which is not a ResourceManager on this host", managerPrefix, own)
		if position >= 0 {
			undecided.Lookup = lookups[position]
		}
	default:
		undecided.Reason = "several HA ResourceManagers have an address of this host (" + strings.Join(local, ", ") + ")"
	}
	return "", undecided
}

// isDNSOutage tells a lookup that got no answer from one that was told that there is no such name.
func isDNSOutage(err error) bool {
	failure, ok := errors.AsType[*net.DNSError](err)
	return ok && !failure.IsNotFound
}

// isLocal goes by the RPC address or host name, as Hadoop does, since a web address may be 0.0.0.0 for every member.
func (w webService) isLocal(host Host, id, webHost string) (bool, error) {
	name := Trim(FirstSet(w.Lookup(managerPrefix+"address."+id), w.Lookup(hostnameKey+"."+id)).Value)
	if withoutPort, _, err := net.SplitHostPort(name); err == nil {
		name = withoutPort
	}
	if name == "" {
		name = webHost
	}
	return host.is(name)
}

// Member is a ResourceManager of an HA set.
type Member struct{ ID, URL, host string }

// UndecidedError says that the files and this host's addresses do not single out one member of an HA set.
type UndecidedError struct {
	Reason  string
	Members []Member
	// Lookup is the failure of a name lookup that might have decided it. Unless it is nil, a later try may succeed.
	Lookup error
}

func (e *UndecidedError) Error() string {
	text := "cannot tell which ResourceManager to watch: " + e.Reason
	if e.Lookup != nil {
		text += fmt.Sprintf(", as far as DNS tells (%v)", e.Lookup)
	}
	return text
}
