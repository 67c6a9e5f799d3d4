package hadoophttp

import (
	"net"
	"testing"
)

func TestOnlyAHostsOwnAddressesAreLocal(t *testing.T) {
	address := func(ip string) net.Addr { return &net.TCPAddr{IP: net.ParseIP(ip)} }
	if sameHost(address("192.0.2.1"), address("192.0.2.2")) || !sameHost(address("192.0.2.1"), address("192.0.2.1")) {
		t.Error("a host's own address is local, and only that")
	}
}
