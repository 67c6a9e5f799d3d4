package hadoophttp

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/prometheus/common/config"

	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp/kerberos"
)

// tlsSessions is how many workers' TLS sessions are kept for resumption.
const tlsSessions = 4096

// Workers makes clients for the daemons on a cluster's many worker hosts. They share one transport and one Kerberos login.
type Workers struct {
	scheme string
	config Config
	pool   *http.Client
	// login is nil without Kerberos.
	login *kerberos.Login
}

// NewWorkers takes the ResourceManager's settings, and keeps only those that are safe to use with any host that it lists.
// It makes no request.
func NewWorkers(scheme string, resourceManager Config) (*Workers, error) {
	cfg := forWorkers(resourceManager)
	sessions := tls.NewLRUClientSessionCache(tlsSessions)
	resuming := func(ctx context.Context, from *config.TLSConfig, options ...config.TLSConfigOption) (*tls.Config, error) {
		settings, err := config.NewTLSConfigWithContext(ctx, from, options...)
		if err == nil {
			settings.ClientSessionCache = sessions
		}
		return settings, err
	}
	// An idle connection to each of a thousand hosts would take more memory than all else. A resumed session is cheap.
	pool, err := config.NewClientFromConfig(cfg.HTTP, "yarn_workers",
		config.WithKeepAlivesDisabled(), config.WithNewTLSConfigFunc(resuming))
	if err != nil {
		return nil, fmt.Errorf("set up the HTTP client: %w", err)
	}
	w := &Workers{scheme: scheme, config: cfg, pool: pool}
	if cfg.Kerberos.Enabled() {
		w.login, err = kerberos.NewLogin(cfg.Kerberos)
		if err != nil {
			return nil, err
		}
	}
	return w, nil
}

// forWorkers names what is kept, so that a kind of secret that the library adds later stays behind too.
// Users' code runs on workers, and a password, token or header would work against the ResourceManager.
func forWorkers(cfg Config) Config {
	kept := Config{
		HTTP:     config.HTTPClientConfig{TLSConfig: cfg.HTTP.TLSConfig, ProxyConfig: cfg.HTTP.ProxyConfig},
		UserName: cfg.UserName,
		Kerberos: cfg.Kerberos,
	}
	kept.HTTP.TLSConfig.ServerName = ""
	if !strings.Contains(kept.Kerberos.SPN, "_HOST") {
		kept.Kerberos.SPN = ""
	}
	return kept
}

// Client returns a Client for the daemon at a host and port. It keeps that host's cookie, so it is worth keeping.
func (w *Workers) Client(address string) (*Client, error) {
	base, err := url.Parse(w.scheme + "://" + address)
	if err != nil || base.Host != address || base.Hostname() == "" || base.Port() == "" {
		return nil, &net.AddrError{Err: "not a host and a port", Addr: address}
	}
	base.Host = strings.ToLower(base.Host)
	c := &Client{Transport: w.pool.Transport, base: base, userName: w.config.UserName, pool: w.pool}
	if w.login != nil {
		c.Transport = w.login.Transport(base.Hostname(), w.pool.Transport)
	}
	return c, nil
}

// Close ends the Kerberos login. No connection outlasts its request.
func (w *Workers) Close() {
	if w.login != nil {
		w.login.Close()
	}
}
