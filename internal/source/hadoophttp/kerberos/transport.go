// Package kerberos authenticates HTTP requests with SPNEGO, as Hadoop's authentication filter wants it.
package kerberos

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"time"
)

const cookieName = "hadoop.auth"

// ticketReuse is how long a ticket serves a server that sets no cookie. Others need one only when their cookie expires.
const ticketReuse = 5 * time.Minute

// The causes of errors about a Config.
var (
	ErrCredentials = errors.New("for Kerberos, exactly one of a keytab and a credential cache is needed")
	ErrKrb5Conf    = errors.New("cannot read the Kerberos configuration")
)

// Config says which credentials to use. Its files are read anew at every login, so they can be replaced at any time.
type Config struct {
	// Keytab or Cache is the path of the credentials.
	Keytab, Cache string
	// Principal picks a name from the keytab, with _HOST for this host's name. The default is its first.
	Principal string
	// Krb5Conf is the path of krb5.conf, or several with colons between. The default is $KRB5_CONFIG, then /etc/krb5.conf.
	Krb5Conf string
	// SPN is the server's principal, with _HOST for its host name. The default is HTTP/_HOST.
	SPN string
}

// Enabled reports whether any Kerberos setting was made.
func (c Config) Enabled() bool { return c != Config{} }

// Transport authenticates the requests to one host.
type Transport struct {
	spn       string
	getTicket func(spn string) (*ticket, error)
	next      http.RoundTripper
	cookie    atomic.Pointer[string]

	// turn is held while the ticket is read or replaced. It is a channel so that waiting for it can be cancelled.
	turn   chan struct{}
	ticket *ticket
}

// NewTransport checks what can be checked without the KDC, and returns a Transport for a host.
func NewTransport(config Config, host string, next http.RoundTripper) (*Transport, error) {
	config, err := config.checked()
	if err != nil {
		return nil, err
	}
	return newTransport(config.spn(host), func(spn string) (*ticket, error) { return login(config, spn) }, next), nil
}

func newTransport(spn string, getTicket func(spn string) (*ticket, error), next http.RoundTripper) *Transport {
	return &Transport{spn: spn, getTicket: getTicket, next: next, turn: make(chan struct{}, 1)}
}

// checked fills in the paths, and reads the files that will not mend themselves.
func (c Config) checked() (Config, error) {
	if (c.Keytab == "") == (c.Cache == "") {
		return c, ErrCredentials
	}
	c.Krb5Conf = cmp.Or(c.Krb5Conf, os.Getenv("KRB5_CONFIG"), "/etc/krb5.conf")
	var err error
	if c.Keytab, err = filePath(c.Keytab); err != nil {
		return c, err
	}
	if c.Cache, err = filePath(c.Cache); err != nil {
		return c, err
	}
	if _, err := loadKrb5Conf(c.Krb5Conf); err != nil {
		return c, err
	}
	// A cache is often written after the exporter starts, but a bad keytab will not mend itself.
	if c.Keytab != "" {
		if _, err := readKeytab(c.Keytab, c.Principal); err != nil {
			return c, err
		}
	}
	return c, nil
}

func (c Config) spn(host string) string {
	return strings.ReplaceAll(cmp.Or(c.SPN, "HTTP/_HOST"), "_HOST", strings.TrimSuffix(host, "."))
}

// filePath takes a name as the Kerberos tools print it.
func filePath(name string) (string, error) {
	kind, path, _ := strings.Cut(name, ":")
	switch kind {
	case "FILE", "WRFILE":
		return path, nil
	case "KCM", "KEYRING", "DIR", "MEMORY", "API":
		return "", fmt.Errorf("cannot read Kerberos credentials of type %s: use a keytab, or kinit -c FILE:/path", kind)
	}
	return name, nil
}

// RoundTrip sends a request that has no body. It tries the cookie, then a ticket that it has, then a new login.
func (t *Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if cookie := t.cookie.Load(); cookie != nil {
		response, err := t.send(request, "Cookie", *cookie)
		if err != nil || response.StatusCode != http.StatusUnauthorized {
			return response, err
		}
		discard(response)
		t.cookie.CompareAndSwap(cookie, nil)
	}
	began := time.Now()
	for notBefore := began.Add(-ticketReuse); ; notBefore = began {
		ticket, err := t.ticketSince(request.Context(), notBefore)
		if err != nil {
			return nil, &LoginError{SPN: t.spn, Cause: err}
		}
		header, err := ticket.header()
		if err != nil {
			return nil, &LoginError{SPN: t.spn, Cause: err}
		}
		response, err := t.send(request, "Authorization", header)
		if err != nil || !refused(response) || !ticket.obtained.Before(began) {
			return response, err
		}
		discard(response)
	}
}

func (t *Transport) send(request *http.Request, header, value string) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set(header, value)
	response, err := t.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	// The cookie goes back exactly as it came: Hadoop signs it, and net/http would change its quotes.
	for _, line := range response.Header.Values("Set-Cookie") {
		cookie, _, _ := strings.Cut(line, ";")
		if name, value, _ := strings.Cut(cookie, "="); name == cookieName && strings.Trim(value, `"`) != "" {
			t.cookie.Store(&cookie)
		}
	}
	return response, nil
}

// ticketSince returns a ticket that was obtained no earlier than the given time.
func (t *Transport) ticketSince(ctx context.Context, notBefore time.Time) (*ticket, error) {
	select {
	case t.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, errSlowKDC
	}
	type outcome struct {
		ticket *ticket
		err    error
	}
	result := make(chan outcome, 1)
	// The library takes no context. A login that outlasts its request still serves the next one.
	go func() {
		defer func() { <-t.turn }()
		var err error
		if t.ticket == nil || t.ticket.obtained.Before(notBefore) {
			t.ticket, err = t.getTicket(t.spn)
		}
		result <- outcome{t.ticket, err}
	}()
	select {
	case got := <-result:
		return got.ticket, got.err
	case <-ctx.Done():
		return nil, errSlowKDC
	}
}

func refused(response *http.Response) bool {
	return response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden
}

// discard reads a little of a response, so that its connection can be used again.
func discard(response *http.Response) {
	_, _ = io.CopyN(io.Discard, response.Body, 64<<10)
	response.Body.Close()
}
