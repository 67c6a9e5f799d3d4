package main

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"syscall"

	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp/jsonstream"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp/kerberos"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/cache"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/ha"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// The packages below know nothing of flags. This file turns their errors into advice on the command line.

// withFlag names the flag that an error from setting up a connection is about.
func withFlag(err error) error {
	switch {
	case errors.Is(err, rm.ErrURL):
		return fmt.Errorf("--yarn.url: %w", err)
	case errors.Is(err, kerberos.ErrCredentials):
		return fmt.Errorf("%w: set --yarn.kerberos.keytab or --yarn.kerberos.ccache", err)
	case errors.Is(err, kerberos.ErrKrb5Conf):
		return fmt.Errorf("--yarn.kerberos.config: %w", err)
	}
	return err
}

// withURLAdvice says what to pass where yarn-site.xml does not give the ResourceManager's address.
func withURLAdvice(err error) error {
	undecided, ok := errors.AsType[*hadoopconf.UndecidedError](err)
	if !ok {
		return fmt.Errorf("%w; correct that or pass --yarn.url", err)
	}
	var flags strings.Builder
	for _, member := range undecided.Members {
		fmt.Fprintf(&flags, "\n  --yarn.url=%s  (%s)", member.URL, member.ID)
	}
	err = fmt.Errorf("%w. Pass the flag of the one on this host, or all of them to follow the active one from a single exporter:%s",
		err, &flags)
	if undecided.Lookup != nil {
		return &exitError{status: exitTryAgain, cause: err}
	}
	return err
}

const routerAdvice = "give each exporter one sub-cluster's ResourceManager as --yarn.url; " +
	"the Router's page /cluster/federation lists them"

func statusAdvice(e *hadoophttp.StatusError) string {
	switch {
	// A Router says the first while a sub-cluster is down, and before Hadoop 3.4 the second.
	case strings.Contains(e.Remote.Message, "SubCluster"), e.Remote.Exception == "NotImplementedException":
		return "this is a federation's Router: " + routerAdvice
	case e.Code == http.StatusUnauthorized && strings.HasPrefix(e.Challenge, "Negotiate"):
		return "it wants Kerberos: set --yarn.kerberos.keytab or --yarn.kerberos.ccache"
	case e.Code == http.StatusUnauthorized:
		return "it wants credentials: set --yarn.user-name, or basic or bearer authentication in --yarn.http-config.file"
	case e.Code == http.StatusForbidden:
		return "with Kerberos, check that --yarn.kerberos.spn is its HTTP principal and that the clocks agree; for /jmx, check hadoop.security.instrumentation.requires.admin"
	case e.Code == http.StatusNotFound:
		return "check that --yarn.url is the ResourceManager's web address, with any gateway's path prefix (for Knox, /gateway/TOPOLOGY/yarn)"
	case e.Code == http.StatusFound:
		return "redirects are not followed: --yarn.url may need https or a path prefix; " +
			"for single sign-on, keep curl or java in hadoop.http.authentication.alt-kerberos.non-browser.user-agents"
	case e.Code/100 == 3:
		return "redirects are not followed: it may have just become standby, or --yarn.url may need https or a path prefix"
	case e.Code == http.StatusBadRequest:
		return "check that the scheme of --yarn.url matches yarn.http.policy"
	}
	return "look in the log of the ResourceManager, or of the proxy before it"
}

// readAdvice says what to try about a source that cannot be read.
func readAdvice(err error) string {
	if status, ok := errors.AsType[*hadoophttp.StatusError](err); ok {
		return statusAdvice(status)
	}
	if login, ok := errors.AsType[*kerberos.LoginError](err); ok {
		return loginAdvice(login)
	}
	if advice := tlsAdvice(err); advice != "" {
		return advice
	}
	switch {
	case errors.Is(err, syscall.ECONNREFUSED):
		return "check that the ResourceManager is running, and that --yarn.url is its web address (port 8088, or 8090 for HTTPS)"
	case is[*net.DNSError](err):
		return "check the host name in --yarn.url"
	case errors.Is(err, reply.ErrRouter):
		return routerAdvice
	case errors.Is(err, cache.ErrLate):
		return "the fetch goes on and will serve a later scrape; if this lasts, raise scrape_timeout"
	case errors.Is(err, ha.ErrTimeout):
		return "check whether the ResourceManager is frozen, in a long GC pause or behind a firewall"
	case errors.Is(err, context.DeadlineExceeded):
		return "check whether the ResourceManager is overloaded; for a very large cluster, raise --yarn.timeout"
	case errors.Is(err, hadoophttp.ErrWebPage), errors.Is(err, hadoophttp.ErrPlainText), errors.Is(err, reply.ErrUnexpected):
		return "check that --yarn.url is a ResourceManager, and that no gateway asks for a login"
	case errors.Is(err, jsonstream.ErrLimit):
		return "the limits are in docs/reference/connections.md; turn off the collectors that read this source"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET), errors.Is(err, hadoophttp.ErrEmpty):
		return "the reply was cut short: look in the log of the ResourceManager, or of the proxy before it"
	}
	return "look in the ResourceManager's log, and fetch the same path with curl"
}

func tlsAdvice(err error) string {
	switch text := err.Error(); {
	case is[x509.UnknownAuthorityError](err):
		return "set tls_config.ca_file in --yarn.http-config.file to the authority that signed its certificate"
	case is[x509.HostnameError](err) && strings.Contains(text, "Common Name"):
		return "its certificate has only a CN: reissue it with a subject alternative name (keytool -ext san=dns:HOST)"
	case is[x509.HostnameError](err):
		return "use a name from its certificate's subject alternative names in --yarn.url, or set tls_config.server_name"
	case is[x509.CertificateInvalidError](err):
		return "renew its certificate, or check this host's clock"
	case strings.Contains(text, "remote error: tls"):
		return "it may want a client certificate: set tls_config.cert_file and key_file in --yarn.http-config.file"
	case strings.Contains(text, "does not look like a TLS handshake"), strings.Contains(text, "malformed HTTP"):
		return "check that the scheme and port of --yarn.url match yarn.http.policy (http on 8088, https on 8090)"
	}
	return ""
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// loginAdvice goes by the text, since the Kerberos library's errors have no types.
func loginAdvice(e *kerberos.LoginError) string {
	says := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(e.Cause.Error(), word) })
	}
	switch {
	case says("S_PRINCIPAL_UNKNOWN"):
		return "use the ResourceManager's full host name in --yarn.url, or name its HTTP principal in --yarn.kerberos.spn"
	case says("C_PRINCIPAL_UNKNOWN"):
		return "the KDC does not know this principal: compare --yarn.kerberos.principal with klist -k"
	case says("SKEW", "clock skew"):
		return "set this host's clock to agree with the KDC's"
	case says("PREAUTH_FAILED", "matching key not found", "integrity", "ETYPE_NOSUPP"):
		return "the keytab's keys are out of date or of the wrong type: compare klist -ke with kvno, and export it again"
	case says("TKT_EXPIRED", "no valid existing session", "TGT not found", "credential cache"):
		return "renew the credential cache with kinit, or use --yarn.kerberos.keytab, which needs no renewal"
	case says("KDC"):
		return "check that krb5.conf names a KDC for the realm, and that this host can reach it"
	}
	return "try the same credentials with kinit and kvno"
}
