// Package hadoophttp makes requests to any Hadoop daemon's web port. It knows nothing of what the replies mean.
package hadoophttp

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/prometheus/common/config"
	"github.com/prometheus/common/version"

	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp/kerberos"
)

// Config says how to connect and whom to ask as. Its zero value is plain, anonymous HTTP.
type Config struct {
	// HTTP has TLS, basic and bearer authentication, and proxies.
	HTTP config.HTTPClientConfig
	// UserName is the caller's name under Hadoop's simple authentication.
	UserName string
	Kerberos kerberos.Config
}

// Client makes requests to one daemon. It is safe for concurrent use.
type Client struct {
	// Transport is used directly, so no redirect is followed and no credential leaves for another host.
	Transport http.RoundTripper

	base     *url.URL
	userName string
	// pool is the part of the transport that holds the connections.
	pool    *http.Client
	proxied bool
	// remote is true once a connection has shown that the daemon is on another host.
	remote atomic.Bool
	// clockAhead is in nanoseconds.
	clockAhead atomic.Int64
}

// NewClient returns a Client for the daemon at a base URL. It makes no request.
func NewClient(base *url.URL, cfg Config) (*Client, error) {
	pool, err := config.NewClientFromConfig(cfg.HTTP, "yarn")
	if err != nil {
		return nil, fmt.Errorf("set up the HTTP client: %w", err)
	}
	c := &Client{Transport: pool.Transport, base: base, userName: cfg.UserName, pool: pool}
	if proxy := cfg.HTTP.Proxy(); proxy != nil {
		through, _ := proxy(&http.Request{URL: base})
		c.proxied = through != nil
	}
	if cfg.Kerberos.Enabled() {
		c.Transport, err = kerberos.NewTransport(cfg.Kerberos, base.Hostname(), pool.Transport)
		if err != nil {
			return nil, err
		}
	}
	return c, nil
}

// Address names the daemon at a base URL in labels and logs, without any password.
func Address(base *url.URL) string { return base.Host + base.Path }

// Scheme is http or https.
func (c *Client) Scheme() string { return c.base.Scheme }

// Address is the address of the client's daemon.
func (c *Client) Address() string { return Address(c.base) }

// URL is the address of a path for a browser, without any credentials.
func (c *Client) URL(path string) string {
	return (&url.URL{Scheme: c.base.Scheme, Host: c.base.Host, Path: c.base.Path}).JoinPath(path).String()
}

// ClockAhead is by how much the daemon's clock is at least ahead of ours, going by the Date of its latest reply.
// It is negative if the clock is behind, and 0 if no reply has had a Date.
func (c *Client) ClockAhead() time.Duration { return time.Duration(c.clockAhead.Load()) }

// Close closes the idle connections.
func (c *Client) Close() { c.pool.CloseIdleConnections() }

// GetJSON asks for a target, which is an escaped path with any query, and decodes the reply while it arrives.
func GetJSON[R any](ctx context.Context, c *Client, target string, decode func(io.Reader) (R, error)) (R, error) {
	return get(ctx, c, target, "application/json", func(body io.Reader) (none R, err error) {
		body, err = expectJSON(body)
		if err != nil {
			return none, err
		}
		return decode(body)
	})
}

// GetHTML is GetJSON for a web page.
func GetHTML[R any](ctx context.Context, c *Client, target string, decode func(io.Reader) (R, error)) (R, error) {
	return get(ctx, c, target, "text/html", decode)
}

// GetXML is GetJSON for a reply in XML.
func GetXML[R any](ctx context.Context, c *Client, target string, decode func(io.Reader) (R, error)) (R, error) {
	return get(ctx, c, target, "application/xml", decode)
}

func get[R any](ctx context.Context, c *Client, target, accept string, decode func(io.Reader) (R, error)) (R, error) {
	var none R
	request, err := c.newRequest(ctx, target)
	if err != nil {
		return none, err
	}
	request.Header.Set("Accept", accept)
	response, err := c.Transport.RoundTrip(request)
	if err != nil {
		return none, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return none, newStatusError(response)
	}
	if date, err := http.ParseTime(response.Header.Get("Date")); err == nil {
		c.clockAhead.Store(int64(time.Until(date)))
	}
	body, err := decompress(response)
	if err != nil {
		return none, err
	}
	return decode(body)
}

func (c *Client) newRequest(ctx context.Context, target string) (*http.Request, error) {
	if c.userName != "" {
		separator := "?"
		if strings.Contains(target, "?") {
			separator = "&"
		}
		target += separator + "user.name=" + url.QueryEscape(c.userName)
	}
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		c.remote.Store(!sameHost(got.Conn.LocalAddr(), got.Conn.RemoteAddr()))
	}})
	base := url.URL{Scheme: c.base.Scheme, Host: c.base.Host, Path: c.base.Path}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, base.String()+target, nil)
	if err != nil {
		return nil, err
	}
	// Hadoop's AltKerberosAuthenticationHandler sends a caller to a login page unless its User-Agent has such a word.
	request.Header.Set("User-Agent", version.ComponentUserAgent("yarn_exporter")+" (not a browser; like curl or java)")
	// Compression saves a network 30 times the bytes, but on one host it only costs the daemon time.
	if c.proxied || c.remote.Load() {
		request.Header.Set("Accept-Encoding", "gzip")
	}
	if user := c.base.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	return request, nil
}

func sameHost(local, remote net.Addr) bool {
	from, fromTCP := local.(*net.TCPAddr)
	to, toTCP := remote.(*net.TCPAddr)
	return fromTCP && toTCP && (to.IP.IsLoopback() || to.IP.Equal(from.IP))
}
