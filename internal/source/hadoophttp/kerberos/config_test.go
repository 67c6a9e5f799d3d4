package kerberos

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/keytab"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func TestConfigurationInTheStyleOfRHELAndDebian(t *testing.T) {
	dir := t.TempDir()
	included := filepath.Join(dir, "krb5.conf.d")
	if err := os.Mkdir(included, 0o700); err != nil {
		t.Fatal(err)
	}
	harness.WriteFile(t, included, "crypto-policies", "[libdefaults]\npermitted_enctypes = DEFAULT -rc4 -des3 camellia256-cts-cmac\n")
	harness.WriteFile(t, included, "site.conf", "[realms]\r\n SITE = {\r\n  kdc = kdc.site:88\r\n  auth_to_local_names = {\r\n   a = b\r\n  }\r\n }\r\n[domain_realm]\r\n .site = SITE\r\n")
	harness.WriteFile(t, included, "site.conf.rpmsave", "[libdefaults]\ndefault_realm = WRONG\n")
	settings, err := loadKrb5Conf(harness.WriteFile(t, dir, "krb5.conf", `includedir `+included+`
includedir /no/such/directory
[logging]
    default = FILE:/var/log/krb5libs.log
[libdefaults]
    default_realm = SITE
    dns_canonicalize_hostname = fallback
    qualify_shortname = ""
    default_ccache_name = KEYRING:persistent:%{uid}
    v4_name_convert = {
        host = {
            rcmd = host
        }
    }
[realms]
    OTHER = {
        kdc = kdc.other
        v4_instance_convert = {
            a = b
        }
    }
`))
	if err != nil {
		t.Fatal(err)
	}
	if _, kdcs, err := settings.GetKDCs("", false); err != nil || kdcs[1] != "kdc.site:88" || len(settings.Realms) != 2 || settings.ResolveRealm("rm.site") != "SITE" {
		t.Errorf("KDCs %v, %v; realms %+v", kdcs, err, settings.Realms)
	}
	if offered := settings.LibDefaults.DefaultTktEnctypeIDs; !slices.Contains(offered, etypeID.AES256_CTS_HMAC_SHA384_192) || slices.Contains(offered, etypeID.RC4_HMAC) {
		t.Errorf("offers the encryption types %v", offered)
	}
}

func TestBadSettingsNameTheirCause(t *testing.T) {
	dir := t.TempDir()
	keys := keytab.New()
	if err := keys.AddEntry("yarn/host", "SITE", "password", time.Unix(0, 0), 1, etypeID.AES128_CTS_HMAC_SHA1_96); err != nil {
		t.Fatal(err)
	}
	whole, _ := keys.Marshal()
	conf, good := harness.WriteFile(t, dir, "krb5.conf", ""), harness.WriteFile(t, dir, "good", string(whole))
	cycle := harness.WriteFile(t, dir, "cycle", "include "+filepath.Join(dir, "cycle"))
	for complaint, cfg := range map[string]Config{
		"exactly one":            {Principal: "yarn", Krb5Conf: conf},
		"type KCM":               {Cache: "KCM:0", Krb5Conf: conf},
		"no such file":           {Keytab: filepath.Join(dir, "missing"), Krb5Conf: conf},
		"cut short or not a key": {Keytab: harness.WriteFile(t, dir, "cut", string(whole[:len(whole)-8])), Krb5Conf: conf},
		`only for ["yarn/host@`:  {Keytab: "FILE:" + good, Principal: "yarn/host@OTHER", Krb5Conf: conf},
		"cycle":                  {Keytab: good, Krb5Conf: cycle},
	} {
		if _, err := NewTransport(cfg, "rm", nil); err == nil || !strings.Contains(err.Error(), complaint) {
			t.Errorf("%+v: got %v, want %q", cfg, err, complaint)
		}
	}

	// kinit leaves the cache empty for a moment each time it rewrites it.
	transport, err := NewTransport(Config{Cache: harness.WriteFile(t, dir, "cache", ""), Krb5Conf: conf}, "rm", nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := transport.RoundTrip(&http.Request{}); err == nil || !strings.Contains(err.Error(), "is empty") { //nolint:bodyclose // There is no response.
		t.Errorf("an empty cache: %v", err)
	}
}
