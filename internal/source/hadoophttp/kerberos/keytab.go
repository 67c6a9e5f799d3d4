package kerberos

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/keytab"
	"github.com/jcmturner/gokrb5/v8/messages"
)

// readKeytab returns the keys that kinit would use: those of one principal, and the newest of each encryption type.
// They are in order of their version, from the newest.
func readKeytab(path, wanted string) (*keytab.Keytab, error) {
	all := keytab.New()
	if err := readCredentials(path, "keytab", all.Unmarshal); err != nil {
		return nil, err
	}
	var held []string
	for _, entry := range all.Entries {
		if !slices.Contains(held, entry.Principal.String()) {
			held = append(held, entry.Principal.String())
		}
	}
	hostname, _ := os.Hostname() // Without one, _HOST still stands for the only host in the keytab.
	principal, found := choosePrincipal(held, wanted, hostname)
	if !found {
		return nil, fmt.Errorf("the keytab %s has no key for %q, only for %q", path, wanted, held)
	}
	newest := map[int32]int{}
	for i, entry := range all.Entries {
		best, seen := newest[entry.Key.KeyType]
		if entry.Principal.String() == principal && (!seen || entry.KVNO > all.Entries[best].KVNO) {
			newest[entry.Key.KeyType] = i
		}
	}
	keys := keytab.New()
	for _, i := range slices.SortedFunc(maps.Values(newest), func(a, b int) int {
		return cmp.Or(cmp.Compare(all.Entries[b].KVNO, all.Entries[a].KVNO), cmp.Compare(a, b))
	}) {
		keys.Entries = append(keys.Entries, all.Entries[i])
	}
	return keys, nil
}

// choosePrincipal finds a principal among those of a keytab. An empty name or realm matches any.
func choosePrincipal(held []string, wanted, hostname string) (string, bool) {
	name, realm, _ := strings.Cut(wanted, "@")
	service, anyHost := strings.CutSuffix(name, "/_HOST")
	candidates := slices.DeleteFunc(slices.Clone(held), func(principal string) bool {
		heldName, heldRealm, _ := strings.Cut(principal, "@")
		matches := name == "" || heldName == name || anyHost && strings.HasPrefix(heldName, service+"/")
		return !matches || realm != "" && heldRealm != realm
	})
	if anyHost {
		candidates = ofHost(candidates, strings.ToLower(hostname))
	}
	if len(candidates) == 0 {
		return "", false
	}
	return candidates[0], true
}

// ofHost keeps the principals that _HOST stands for. Hadoop's SecurityUtil asks DNS for this host's full name, but the
// keytab has it too: it is the host's name, or the only one with the same first label, or the only one there is.
func ofHost(principals []string, hostname string) []string {
	firstLabel := func(host string) string { return strings.Split(host, ".")[0] }
	for _, matches := range []func(host string) bool{
		func(host string) bool { return host == hostname },
		func(host string) bool { return firstLabel(host) == firstLabel(hostname) },
		func(string) bool { return true },
	} {
		others := func(principal string) bool { return !matches(hostOf(principal)) }
		matching := slices.DeleteFunc(slices.Clone(principals), others)
		anotherHost := func(principal string) bool { return hostOf(principal) != hostOf(matching[0]) }
		if len(matching) > 0 && !slices.ContainsFunc(matching, anotherHost) {
			return matching
		}
	}
	return nil
}

// hostOf returns the host in "service/host@REALM", in lower case.
func hostOf(principal string) string {
	name, _, _ := strings.Cut(principal, "@")
	_, host, _ := strings.Cut(name, "/")
	return strings.ToLower(host)
}

// keytabSession asks the KDC for a ticket-granting ticket.
func keytabSession(cfg Config, settings *config.Config) (*session, error) {
	keys, err := readKeytab(cfg.Keytab, cfg.Principal)
	if err != nil {
		return nil, err
	}
	preferHeldEnctypes(settings.LibDefaults.DefaultTktEnctypeIDs, keys)
	granted, err := authenticate(keys, settings)
	// Active Directory numbers its keys by a count of its own, which the tools that write a keytab only guess.
	// kinit ignores the number. The library insists on it, and tells it in its error alone.
	if version, differs := missingKeyVersion(err); differs {
		for i := range keys.Entries {
			keys.Entries[i].KVNO = version
		}
		return authenticate(keys, settings)
	}
	return granted, err
}

// preferHeldEnctypes moves the types of the newest keys to the front, because the KDC answers in the first that it has.
// The others stay, for the session key.
func preferHeldEnctypes(enctypes []int32, keys *keytab.Keytab) {
	rank := func(enctype int32) int {
		for _, entry := range keys.Entries {
			if entry.Key.KeyType == enctype && entry.KVNO == keys.Entries[0].KVNO {
				return 0
			}
		}
		return 1
	}
	slices.SortStableFunc(enctypes, func(a, b int32) int { return rank(a) - rank(b) })
}

func missingKeyVersion(err error) (uint32, bool) {
	if err == nil {
		return 0, false
	}
	match := regexp.MustCompile(`matching key not found in keytab.* kvno: ([1-9]\d*)`).FindStringSubmatch(err.Error())
	if match == nil {
		return 0, false
	}
	version, err := strconv.ParseUint(match[1], 10, 32)
	return uint32(version), err == nil
}

func authenticate(keys *keytab.Keytab, settings *config.Config) (*session, error) {
	principal := keys.Entries[0].Principal
	name := strings.Join(principal.Components, "/")
	// Active Directory has no FAST, and refuses a client that asks for it.
	kdc := client.NewWithKeytab(name, principal.Realm, keys, settings, client.DisablePAFXFAST(true))
	request, err := messages.NewASReqForTGT(principal.Realm, settings, kdc.Credentials.CName())
	if err != nil {
		return nil, err
	}
	reply, err := kdc.ASExchange(principal.Realm, request, 0)
	if err != nil {
		return nil, err
	}
	return &session{kdc: kdc, tgt: grant{reply.Ticket, reply.DecryptedEncPart.Key}}, nil
}
