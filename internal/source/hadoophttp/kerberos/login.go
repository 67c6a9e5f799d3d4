package kerberos

import (
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/credentials"
	"github.com/jcmturner/gokrb5/v8/iana/nametype"
	"github.com/jcmturner/gokrb5/v8/spnego"
	"github.com/jcmturner/gokrb5/v8/types"
)

// ticket is a service ticket with what it takes to present it.
type ticket struct {
	holder   *credentials.Credentials
	service  grant
	obtained time.Time
}

// login gets a service ticket with a client of its own. Keeping no client means no session to renew or to go stale.
func login(cfg Config, spn string) (*ticket, error) {
	session, err := openSession(cfg)
	if err != nil {
		return nil, err
	}
	defer session.kdc.Destroy()
	return session.ticket(spn)
}

func openSession(cfg Config) (*session, error) {
	settings, err := loadKrb5Conf(cfg.Krb5Conf)
	if err != nil {
		return nil, err
	}
	if cfg.Cache != "" {
		return cacheSession(cfg, settings)
	}
	return keytabSession(cfg, settings)
}

func (s *session) ticket(spn string) (*ticket, error) {
	service, err := s.serviceTicket(spn)
	if err != nil {
		return nil, err
	}
	return &ticket{holder: s.kdc.Credentials, service: service, obtained: time.Now()}, nil
}

func cacheSession(cfg Config, settings *config.Config) (*session, error) {
	var cache credentials.CCache
	if err := readCredentials(cfg.Cache, "credential cache", cache.Unmarshal); err != nil {
		return nil, err
	}
	kdc, err := client.NewFromCCache(&cache, settings, client.DisablePAFXFAST(true))
	if err != nil {
		return nil, err
	}
	// With a cache, this only checks that the ticket-granting ticket has not expired.
	if err := kdc.Login(); err != nil {
		return nil, err
	}
	// NewFromCCache has failed if there is none.
	entry, _ := cache.GetEntry(types.NewPrincipalName(nametype.KRB_NT_SRV_INST, "krbtgt/"+kdc.Credentials.Realm()))
	tgt := grant{key: entry.Key}
	if err := tgt.ticket.Unmarshal(entry.Ticket); err != nil {
		return nil, err
	}
	return &session{kdc: kdc, tgt: tgt}, nil
}

// readCredentials hides the library's errors, which print the file's bytes, and survives its panic on a short file.
func readCredentials(path, kind string, parse func([]byte) error) (err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("read the %s: %w", kind, err)
	}
	malformed := fmt.Errorf("%s is empty, cut short or not a %s", path, kind)
	defer func() {
		if recover() != nil {
			err = malformed
		}
	}()
	if parse(content) != nil {
		return malformed
	}
	return nil
}

// header makes the value of an Authorization header. A server takes each one only once.
func (t *ticket) header() (string, error) {
	offer, err := spnego.NewNegTokenInitKRB5(&client.Client{Credentials: t.holder}, t.service.ticket, t.service.key)
	if err != nil {
		return "", err
	}
	token, err := (&spnego.SPNEGOToken{Init: true, NegTokenInit: offer}).Marshal()
	if err != nil {
		return "", err
	}
	return "Negotiate " + base64.StdEncoding.EncodeToString(token), nil
}

var errSlowKDC = errors.New("the KDC did not answer in time")

// LoginError is a failure to get a ticket.
type LoginError struct {
	SPN   string
	Cause error
}

func (e *LoginError) Error() string {
	return fmt.Sprintf("get a Kerberos ticket for %s: %v", e.SPN, e.Cause)
}

func (e *LoginError) Unwrap() error { return e.Cause }
