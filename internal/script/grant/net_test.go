package grant

import (
	"context"
	"encoding/binary"
	"io"
	"net"
	"net/netip"
	"strconv"
	"testing"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestHostPatterns(t *testing.T) {
	s := granted(t, Config{}, backend.Grants{Net: []string{"Example.com", "db.test:5432", "*.wild.test", "*.tls.test:443", "[::1]:81", "127.0.0.1", "bücher.test"}})
	for address, want := range map[string]bool{
		"example.com:1": true, "EXAMPLE.COM.:443": true, "www.example.com:443": false, "notexample.com:443": false, "example.com.evil.test:443": false,
		"db.test:5432": true, "db.test:5433": false,
		"a.wild.test:80": true, "a.b.wild.test:80": true, "wild.test:80": false, "notwild.test:80": false, "[2001:db8::1%.wild.test]:80": false,
		"a.tls.test:443": true, "a.tls.test:80": false,
		"[0:0::1]:81": true, "[::1]:82": false, "[::ffff:127.0.0.1]:80": true, "localhost:80": false,
		"xn--bcher-kva.test:80": true, "BÜCHER.test:80": true,
	} {
		host, portText, _ := net.SplitHostPort(address)
		port, _ := strconv.Atoi(portText)
		if err := s.CheckHost(host, port); (err == nil) != want {
			t.Errorf("%s: %v, want allowed=%v", address, err, want)
		}
	}
}

// Nothing here is dialled or looked up: CheckHost only reads the text.
func TestAWildcardCoversOnlyPublicHosts(t *testing.T) {
	s := granted(t, Config{}, backend.Grants{Net: []string{"*"}})
	for _, host := range []string{"example.com", "203.0.113.7", "172.32.0.1", "2001:db8::1", "64:ff9b::cb00:7107", "1password.test", "0x.example"} {
		testkit.Must(t, s.CheckHost(host, 80))
	}
	for _, host := range []string{
		"localhost", "LOCALHOST.", "app.localhost", "127.0.0.1", "127.8.9.10", "0.0.0.0", "0.1.2.3", "10.1.2.3", "172.16.0.1", "192.168.1.1",
		"169.254.7.7", "100.64.0.1", "224.0.0.1", "255.255.255.255", "::", "::1", "fe80::1%eth0", "fd00::1", "fec0::1",
		"::ffff:10.0.0.1", "::127.0.0.1", "64:ff9b::7f00:1", "2002:c0a8:101::", "１２７.０.０.１",
	} {
		refused(t, host, s.CheckHost(host, 80), "a wildcard does not reach")
	}
	for _, host := range []string{"127.1", "2130706433", "0x7f000001", "0177.0.0.1", "127.0.0.1.", "", "a b", "a/b"} {
		if s.CheckHost(host, 80) == nil {
			t.Errorf("%q passed for a host", host)
		}
	}
}

// loopbackResolver says that every name stands for 127.0.0.1.
func loopbackResolver() *net.Resolver {
	return &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		client, server := net.Pipe()
		go func() {
			defer func() { _ = server.Close() }()
			var size uint16
			_ = binary.Read(server, binary.BigEndian, &size)
			query := make([]byte, size)
			_, _ = io.ReadFull(server, query)
			var m dnsmessage.Message
			if m.Unpack(query) != nil {
				return
			}
			m.Response, m.RecursionAvailable = true, true
			if q := m.Questions[0]; q.Type == dnsmessage.TypeA {
				m.Answers = []dnsmessage.Resource{{
					Header: dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class}, Body: &dnsmessage.AResource{A: [4]byte{127, 0, 0, 1}},
				}}
			}
			answer, _ := m.Pack()
			_, _ = server.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(answer))), answer...))
		}()
		return client, nil
	}}
}

func TestTheDialledAddressIsChecked(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	defer func() { _ = listener.Close() }()
	port := int(netip.MustParseAddrPort(listener.Addr().String()).Port())
	address := "app.rebound.test:" + strconv.Itoa(port)
	for _, c := range []struct {
		grants  []string
		allowed bool
	}{
		{[]string{"*"}, false},
		{[]string{"*.rebound.test"}, false},
		{[]string{"*", "127.0.0.1:1"}, false},
		{[]string{"*", "127.0.0.1"}, true},
		{[]string{"app.rebound.test"}, true},
	} {
		s := granted(t, Config{}, backend.Grants{Net: c.grants})
		s.resolver = loopbackResolver()
		conn, err := s.Dial(t.Context(), "tcp", address)
		proxyErr := s.CheckProxied(t.Context(), "app.rebound.test", port)
		if c.allowed {
			testkit.Must(t, err)
			testkit.Must(t, proxyErr)
			_ = conn.Close()
			continue
		}
		refused(t, "dial", err, "it stands for 127.0.0.1", "--allow-net "+address)
		refused(t, "through a proxy", proxyErr, "it stands for 127.0.0.1")
	}
}

func TestASocketNeedsAWriteGrant(t *testing.T) {
	s := granted(t, Config{Dir: tree(t)}, backend.Grants{Net: []string{"*"}, Read: []string{"."}})
	_, err := s.Dial(t.Context(), "unix", "db.sock")
	refused(t, "dial", err, "--allow-write")
}
