package hadoopconf

import (
	"context"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"time"
)

// Host is how a machine is known.
type Host struct {
	Names     []string
	Addresses []netip.Addr
	// Resolve returns the addresses of a name. It may be nil.
	Resolve func(name string) ([]netip.Addr, error)
}

// LocalHost describes this machine, as far as the system tells. It looks names up only when asked to resolve one.
func LocalHost(ctx context.Context) Host {
	host := Host{Resolve: func(name string) ([]netip.Addr, error) {
		ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
		defer cancel()
		return net.DefaultResolver.LookupNetIP(ctx, "ip", name)
	}}
	if name, err := os.Hostname(); err == nil {
		host.Names = []string{name}
	}
	interfaces, _ := net.InterfaceAddrs()
	for _, address := range interfaces {
		if prefix, err := netip.ParsePrefix(address.String()); err == nil {
			host.Addresses = append(host.Addresses, prefix.Addr())
		}
	}
	return host
}

// is reports whether a name or address is this host's. A short name never matches a long one by its look alone:
// rm1.east and rm1.west are different machines.
func (h Host) is(name string) (bool, error) {
	name = strings.TrimSuffix(name, ".")
	if address, err := netip.ParseAddr(strings.Trim(name, "[]")); err == nil {
		return h.has(address), nil
	}
	same := func(own string) bool { return strings.EqualFold(strings.TrimSuffix(own, "."), name) }
	if same("localhost") || slices.ContainsFunc(h.Names, same) {
		return true, nil
	}
	if h.Resolve == nil {
		return false, nil
	}
	addresses, err := h.Resolve(name)
	return slices.ContainsFunc(addresses, h.has), err
}

func (h Host) has(address netip.Addr) bool {
	address = address.Unmap()
	return address.IsLoopback() || address.IsUnspecified() || slices.Contains(h.Addresses, address)
}
