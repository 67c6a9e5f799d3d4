package kerberos

import (
	"slices"
	"testing"
	"time"

	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/keytab"
	"github.com/jcmturner/gokrb5/v8/types"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func TestHostInThePrincipal(t *testing.T) {
	held := []string{"HTTP/rm1.east@A", "yarn/rm1.east@A", "yarn/rm1.west@A", "yarn/rm2.east@A", "yarn/rm2.east@B", "solo/other.east@A"}
	for _, c := range []struct{ wanted, hostname, want string }{
		{"yarn/_HOST", "RM1.west", "yarn/rm1.west@A"},
		{"yarn/_HOST@B", "rm2", "yarn/rm2.east@B"},
		{"solo/_HOST@A", "pod-7f9c", "solo/other.east@A"},
		{"yarn/_HOST", "rm1", ""},
		{"yarn/_HOST", "rm3.east", ""},
		{"hdfs/_HOST", "rm1.east", ""},
		{"", "rm2", "HTTP/rm1.east@A"},
	} {
		if got, _ := choosePrincipal(held, c.wanted, c.hostname); got != c.want {
			t.Errorf("%s on %s: got %q, want %q", c.wanted, c.hostname, got, c.want)
		}
	}
}

func TestTheNewestKeyGoesByVersionNotByTime(t *testing.T) {
	const aes128, aes256 = etypeID.AES128_CTS_HMAC_SHA1_96, etypeID.AES256_CTS_HMAC_SHA1_96
	merged := keytab.New()
	harness.Must(t, merged.AddEntry("yarn", "A", "old", time.Unix(200, 0), 1, aes256))
	harness.Must(t, merged.AddEntry("yarn", "A", "old", time.Unix(200, 0), 1, aes128))
	harness.Must(t, merged.AddEntry("yarn", "A", "new", time.Unix(100, 0), 2, aes128))
	content, err := merged.Marshal()
	harness.Must(t, err)
	keys, err := readKeytab(harness.WriteFile(t, t.TempDir(), "keytab", string(content)), "")
	harness.Must(t, err)
	if _, version, _ := keys.GetEncryptionKey(types.NewPrincipalName(0, "yarn"), "A", 0, aes128); version != 2 {
		t.Errorf("the library would take version %d", version)
	}
	offered := []int32{aes256, aes128}
	if preferHeldEnctypes(offered, keys); !slices.Equal(offered, []int32{aes128, aes256}) {
		t.Errorf("offers %v", offered)
	}
}

func TestRepeatedBlocksAndDomains(t *testing.T) {
	settings, err := loadKrb5Conf(harness.WriteFile(t, t.TempDir(), "krb5.conf", `[libdefaults]
dns_lookup_kdc = off
[realms]
A = {
  kdc = one:88
}
A = {
  auth_to_local = DEFAULT
}
[domain_realm]
example.com = A
.lab.example.com = B
rm.lab.example.com = C
example.com = LATER
`))
	harness.Must(t, err)
	if _, kdcs, err := settings.GetKDCs("A", true); err != nil || kdcs[1] != "one:88" || settings.LibDefaults.DNSLookupKDC {
		t.Errorf("KDCs %v, %v; DNS %t", kdcs, err, settings.LibDefaults.DNSLookupKDC)
	}
	for host, want := range map[string]string{
		"rm.example.com": "A", "lab.example.com": "A", "x.y.lab.example.com": "B", "rm.lab.example.com": "C", "badexample.com": "",
	} {
		if got := mappedRealm(settings.DomainRealm, host); got != want {
			t.Errorf("%s is in %q, want %q", host, got, want)
		}
	}
}
