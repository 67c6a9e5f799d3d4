package kerberos

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jcmturner/gokrb5/v8/config"
)

const maxIncludeDepth = 10

// enctypes are the library's defaults with the SHA-2 types added, which it supports but does not offer unless told to.
const enctypes = "aes256-cts-hmac-sha1-96 aes128-cts-hmac-sha1-96 aes256-cts-hmac-sha384-192 aes128-cts-hmac-sha256-128 des3-cbc-sha1 arcfour-hmac-md5"

// krb5Conf is a krb5.conf cut down to what the library needs, because it refuses or misreads the stock files:
// it ignores includes, keeps only the last of a repeated section, and stops at values that MIT Kerberos has added since.
type krb5Conf struct {
	// Of two definitions of a default or a domain, the first wins.
	defaults, domains map[string]string
	// kdcs has the lines of each realm, from all of its blocks.
	kdcs map[string]string
}

func loadKrb5Conf(paths string) (*config.Config, error) {
	conf := krb5Conf{defaults: map[string]string{}, domains: map[string]string{}, kdcs: map[string]string{}}
	for _, path := range filepath.SplitList(paths) {
		if err := conf.read(path, 0); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrKrb5Conf, err)
		}
	}
	settings, err := config.NewFromString(conf.String())
	if err != nil {
		return nil, fmt.Errorf("read the Kerberos configuration %s: %w", paths, err)
	}
	return settings, nil
}

func (c *krb5Conf) read(path string, depth int) error {
	if depth > maxIncludeDepth {
		return fmt.Errorf("%s is included in a cycle", path)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	section, realm, nesting := "", "", 0
	for line := range strings.Lines(strings.TrimPrefix(string(content), "\uFEFF")) {
		line = strings.TrimSpace(line)
		words := strings.Fields(line)
		switch {
		case line == "" || line[0] == '#' || line[0] == ';':
		case len(words) > 1 && (words[0] == "include" || words[0] == "includedir"):
			if err := c.include(words[0], strings.TrimSpace(line[len(words[0]):]), depth+1); err != nil {
				return err
			}
		case line[0] == '[':
			section, nesting = strings.Trim(line, "[]*"), 0
		case line[0] == '}':
			nesting--
		case strings.HasSuffix(line, "{"):
			if nesting == 0 {
				realm, _ = cutRelation(line)
			}
			nesting++
		default:
			c.set(section, realm, nesting, line)
		}
	}
	return nil
}

func (c *krb5Conf) include(directive, path string, depth int) error {
	if directive == "include" {
		return c.read(path, depth)
	}
	entries, err := os.ReadDir(path)
	// A stock file copied into a container names directories that only its host has.
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		// MIT Kerberos leaves out backups and hidden files by the same rule.
		name := entry.Name()
		if entry.IsDir() || name[0] == '.' || strings.ContainsAny(strings.TrimSuffix(name, ".conf"), "~#") ||
			strings.Contains(name, ".") && !strings.HasSuffix(name, ".conf") {
			continue
		}
		if err := c.read(filepath.Join(path, name), depth); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func cutRelation(line string) (key, value string) {
	key, value, _ = strings.Cut(line, "=")
	return strings.TrimSpace(key), strings.TrimSpace(value)
}

func (c *krb5Conf) set(section, realm string, nesting int, line string) {
	switch key, value := cutRelation(line); {
	case section == "libdefaults" && nesting == 0:
		c.defaults[key] = cmp.Or(c.defaults[key], value)
	case section == "realms" && nesting == 1 && key == "kdc":
		c.kdcs[realm] += line + "\n"
	case section == "domain_realm":
		domain := strings.ToLower(key)
		c.domains[domain] = cmp.Or(c.domains[domain], value)
	}
}

// looksUpKDCs says whether DNS is asked for a realm that lists no KDC. MIT Kerberos asks unless told not to.
func (c *krb5Conf) looksUpKDCs() bool {
	setting := strings.ToLower(cmp.Or(c.defaults["dns_lookup_kdc"], c.defaults["dns_fallback"], "true"))
	return slices.Contains([]string{"y", "yes", "true", "t", "1", "on"}, setting)
}

func (c *krb5Conf) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "[libdefaults]\ndns_lookup_kdc = %t\n", c.looksUpKDCs())
	for _, key := range []string{"default_realm", "clockskew", "udp_preference_limit", "allow_weak_crypto"} {
		if value, ok := c.defaults[key]; ok {
			fmt.Fprintf(&text, "%s = %s\n", key, value)
		}
	}
	for _, key := range []string{"permitted_enctypes", "default_tkt_enctypes", "default_tgs_enctypes"} {
		fmt.Fprintf(&text, "%s = %s\n", key, expandEnctypes(cmp.Or(c.defaults[key], c.defaults["permitted_enctypes"], "DEFAULT")))
	}
	text.WriteString("[realms]\n")
	for realm, kdcs := range c.kdcs {
		fmt.Fprintf(&text, "%s = {\n%s}\n", realm, kdcs)
	}
	text.WriteString("[domain_realm]\n")
	for domain, realm := range c.domains {
		fmt.Fprintf(&text, "%s = %s\n", domain, realm)
	}
	return text.String()
}

// expandEnctypes spells out DEFAULT and the families, such as "aes", and applies removals, such as "-rc4".
func expandEnctypes(list string) string {
	var names []string
	for word := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		name := strings.TrimLeft(word, "+-")
		members := []string{name}
		if prefix, ok := map[string]string{"DEFAULT": "", "aes": "aes", "des3": "des3", "rc4": "arcfour"}[name]; ok {
			members = slices.DeleteFunc(strings.Fields(enctypes), func(known string) bool { return !strings.HasPrefix(known, prefix) })
		}
		if word[0] == '-' {
			names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(members, name) })
		} else {
			names = append(names, members...)
		}
	}
	return strings.Join(names, " ")
}
