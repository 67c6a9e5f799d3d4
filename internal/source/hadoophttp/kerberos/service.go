package kerberos

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/iana/nametype"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"
)

// grant is a ticket and its session key.
type grant struct {
	ticket messages.Ticket
	key    types.EncryptionKey
}

// session is a client with a ticket-granting ticket of its own realm.
type session struct {
	kdc *client.Client
	tgt grant
}

// serviceTicket finds a service's realm as MIT Kerberos does. Where neither the name nor [domain_realm] gives it, it
// asks the client's own KDC, which may refer it to another, and then tries the host's domain and the default realm.
func (s *session) serviceTicket(spn string) (grant, error) {
	name, realm, _ := strings.Cut(spn, "@")
	if ticket, key, ok := s.kdc.GetCachedTicket(name); ok {
		return grant{ticket, key}, nil
	}
	// A KDC refers only those who ask for a host-based name, with this option.
	s.kdc.Config.LibDefaults.Canonicalize = true
	service := types.NewPrincipalName(nametype.KRB_NT_SRV_HST, name)
	if realm == "" {
		realm = mappedRealm(s.kdc.Config.DomainRealm, hostOf(name))
	}
	if realm != "" {
		return s.ticketFrom(realm, service)
	}
	granted, unknown := s.ticketFrom(s.kdc.Credentials.Realm(), service)
	if unknown == nil || !strings.Contains(unknown.Error(), "S_PRINCIPAL_UNKNOWN") {
		return granted, unknown
	}
	for _, realm := range slices.Compact([]string{domainRealm(hostOf(name)), s.kdc.Config.LibDefaults.DefaultRealm}) {
		if realm == "" || realm == s.kdc.Credentials.Realm() {
			continue
		}
		granted, err := s.ticketFrom(realm, service)
		if err == nil {
			return granted, nil
		}
		// A realm that is not trusted, or lacks the service, was only a wrong guess. Any other failure is the cause.
		if !strings.Contains(err.Error(), "S_PRINCIPAL_UNKNOWN") {
			return grant{}, fmt.Errorf("in the realm %s: %w", realm, err)
		}
	}
	return grant{}, unknown
}

func (s *session) ticketFrom(realm string, service types.PrincipalName) (grant, error) {
	own := s.kdc.Credentials.Realm()
	if realm == own {
		return s.exchange(own, service, s.tgt)
	}
	crossRealm, err := s.exchange(own, types.NewPrincipalName(nametype.KRB_NT_SRV_INST, "krbtgt/"+realm), s.tgt)
	if err != nil {
		return grant{}, err
	}
	return s.exchange(realm, service, crossRealm)
}

func (s *session) exchange(realm string, service types.PrincipalName, tgt grant) (grant, error) {
	_, reply, err := s.kdc.TGSREQGenerateAndExchange(service, realm, tgt.ticket, tgt.key, false)
	return grant{reply.Ticket, reply.DecryptedEncPart.Key}, err
}

// mappedRealm looks a host up in [domain_realm], where a domain covers its hosts with or without a leading dot.
// For a.b.c it tries a.b.c, .b.c, b.c, .c and c.
func mappedRealm(domains map[string]string, host string) string {
	for host != "" {
		if realm, ok := domains[host]; ok {
			return realm
		}
		_, host, _ = strings.Cut(host, ".")
		if realm, ok := domains["."+host]; ok {
			return realm
		}
	}
	return ""
}

// domainRealm is the realm that convention gives a host: its domain, in upper case.
func domainRealm(host string) string {
	if _, err := netip.ParseAddr(host); err == nil {
		return ""
	}
	_, domain, _ := strings.Cut(host, ".")
	return strings.ToUpper(domain)
}
