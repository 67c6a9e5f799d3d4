package kerberos

import (
	"net"
	"net/http"
	"strings"
	"sync"
	"time"
)

// failedLoginReuse keeps a thousand hosts from trying a wrong key a thousand times, which would lock the account.
const failedLoginReuse = time.Minute

// Login is one login that gets the service tickets for many hosts. It is safe for concurrent use.
type Login struct {
	config Config

	// mutex is held while the KDC is asked, so that it gets one request at a time.
	mutex sync.Mutex
	// session or err is the outcome of the latest login. It serves until expires.
	session *session
	err     error
	expires time.Time
	closed  bool
}

// NewLogin checks what can be checked without the KDC. The caller closes the Login.
func NewLogin(config Config) (*Login, error) {
	config, err := config.checked()
	if err != nil {
		return nil, err
	}
	return &Login{config: config}, nil
}

// Transport returns a Transport for a host, with a cookie and a service ticket of its own.
func (l *Login) Transport(host string, next http.RoundTripper) *Transport {
	return newTransport(l.config.spn(host), l.ticket, next)
}

func (l *Login) ticket(spn string) (*ticket, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.closed {
		return nil, net.ErrClosed
	}
	granted, err := l.ticketOfSession(spn)
	// A ticket-granting ticket from a cache can expire at any time, and the cache may have a newer one.
	if err != nil && l.err == nil && strings.Contains(err.Error(), "TKT_EXPIRED") {
		l.expires = time.Time{}
		return l.ticketOfSession(spn)
	}
	return granted, err
}

func (l *Login) ticketOfSession(spn string) (*ticket, error) {
	if !time.Now().Before(l.expires) {
		l.logOut()
		l.session, l.err = openSession(l.config)
		l.expires = time.Now().Add(ticketReuse)
		if l.err != nil {
			l.expires = time.Now().Add(failedLoginReuse)
		}
	}
	if l.err != nil {
		return nil, l.err
	}
	return l.session.ticket(spn)
}

// Close ends the login, whose tickets for other realms the library would otherwise go on renewing.
func (l *Login) Close() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.closed = true
	l.logOut()
}

func (l *Login) logOut() {
	if l.session != nil {
		l.session.kdc.Destroy()
		l.session = nil
	}
}
