package rm

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
)

// ErrURL is the cause of every error about the ResourceManagers' URLs.
var ErrURL = errors.New("bad ResourceManager URL")

// parseURL takes a web address as people write it. Its errors never repeat the address, which may hold a password.
func parseURL(text string) (*url.URL, error) {
	text = strings.TrimSpace(text)
	schemeless := !strings.Contains(text, "://")
	if schemeless {
		text = "http://" + text
	}
	address, err := url.Parse(text)
	switch {
	case err != nil:
		return nil, errors.New("its host, port or escapes are malformed")
	case address.Scheme != "http" && address.Scheme != "https":
		return nil, fmt.Errorf("its scheme is %q, not http or https", address.Scheme)
	case address.Hostname() == "" || strings.HasSuffix(address.Host, ":"):
		return nil, errors.New("it has no host, or an empty port")
	case strings.Contains(address.EscapedPath()+address.RawQuery+address.Fragment, "@"):
		return nil, errors.New("it has an @ after the host (percent-encode any / ? or # in a password)")
	case address.RawQuery != "":
		return nil, errors.New("it has a query (user.name has a setting of its own)")
	}
	if port, _ := strconv.Atoi(address.Port()); address.Port() != "" && (port < 1 || port > 65535) {
		return nil, errors.New("its port is not between 1 and 65535")
	}
	if schemeless && address.Port() == "" {
		address.Host = net.JoinHostPort(address.Hostname(), "8088")
	}
	// People paste the address of the REST API or of the front page, which both lie under the one that we need.
	prefix, _, _ := strings.Cut(address.Path, "/ws/v1")
	prefix = strings.TrimRight(prefix, "/")
	// Under Knox the front page is /gateway/TOPOLOGY/yarn/cluster.
	if prefix == "/cluster" || strings.HasSuffix(prefix, "/yarn/cluster") {
		prefix = strings.TrimSuffix(prefix, "/cluster")
	}
	return &url.URL{Scheme: address.Scheme, User: address.User, Host: strings.ToLower(address.Host), Path: prefix}, nil
}

// Addresses names the ResourceManagers at some valid URLs as labels and logs do, without any password.
func Addresses(urls []string) (addresses []string) {
	for _, text := range urls {
		if base, err := parseURL(text); err == nil {
			addresses = append(addresses, hadoophttp.Address(base))
		}
	}
	return addresses
}
