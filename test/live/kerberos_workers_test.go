//go:build integration

package live

import (
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp/kerberos"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func TestOneKerberosLoginServesManyHosts(t *testing.T) {
	t.Parallel()
	k := startKDC(t)
	k.rotate("exporter/localhost", "exporter.keytab", "aes256-cts-hmac-sha1-96")
	for _, host := range []string{"a", "b", "c"} {
		runTool(t, k.environment, "kadmin.local", "addprinc", "-randkey", "HTTP/"+host)
	}
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	// The host only names the principal. Every request goes to the one server.
	ask := func(login *kerberos.Login, host string) error {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
		harness.Must(t, err)
		response, err := login.Transport(host, server.Client().Transport).RoundTrip(request)
		if err == nil {
			response.Body.Close()
		}
		return err
	}
	keytab, hidden := k.path("exporter.keytab"), k.path("hidden")

	// On a busy machine the short ticket can expire between the two hosts.
	var login *kerberos.Login
	harness.Eventually(t, func() (err error) {
		login, err = kerberos.NewLogin(kerberos.Config{Keytab: keytab, Krb5Conf: k.path("krb5.conf")})
		harness.Must(t, err)
		t.Cleanup(login.Close)
		harness.Must(t, ask(login, "a"))
		harness.Must(t, os.Rename(keytab, hidden))
		defer func() { harness.Must(t, os.Rename(hidden, keytab)) }()
		return ask(login, "b") // A second login would need the keytab.
	})

	time.Sleep(ticketLife + clockSkew + time.Second)
	if err := ask(login, "c"); err != nil {
		t.Errorf("after the ticket-granting ticket has expired: %v", err)
	}
}
