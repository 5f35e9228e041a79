package grant

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"syscall"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// reach is how far the grants go for one host and port.
type reach uint8

const (
	nowhere    reach = iota
	publicOnly       // a wildcard matches
	anywhere         // the host is named
)

func (s *Set) reach(host string, port int) reach {
	best := nowhere
	for _, pattern := range s.hosts {
		best = max(best, pattern.reach(host, port))
	}
	return best
}

// CheckHost says whether the script may connect to a host and port, as far as
// the name alone tells. Dial also checks the address that the name stands for.
func (s *Set) CheckHost(host string, port int) error {
	_, _, err := s.checkHost(host, port)
	return err
}

func (s *Set) checkHost(given string, port int) (host string, r reach, err error) {
	if host, err = canonicalHost(given); err != nil {
		return "", nowhere, err
	}
	switch r = s.reach(host, port); {
	case r == nowhere:
		err = s.refuseHost(host, port, "")
	case r == publicOnly && isLocalName(host):
		err = s.refuseHost(host, port, ": a wildcard does not reach local or private addresses")
	}
	return host, r, err
}

func (s *Set) refuseHost(host string, port int, why string) error {
	if port != 80 && port != 443 {
		host = net.JoinHostPort(host, strconv.Itoa(port))
	}
	return s.refuse(host+" is not allowed"+why, "net", host, host)
}

// checkAddress is for a host that only a wildcard matches.
func (s *Set) checkAddress(host string, port int, addr netip.Addr) error {
	if addr = addr.Unmap(); isPublic(addr) || s.reach(addr.String(), port) == anywhere {
		return nil
	}
	return s.refuseHost(host, port, fmt.Sprintf(": it stands for %s, and a wildcard does not reach local or private addresses", addr))
}

// Dial is net.Dialer's DialContext within the grants. address must hold the host
// as the script gave it, not yet resolved. A Unix socket needs a write grant.
func (s *Set) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{Timeout: limits.ConnectWait, Resolver: s.resolver}
	if network == "unix" {
		p, err := s.locate(address, Write, true)
		if err != nil {
			return nil, err
		}
		return dialer.DialContext(ctx, network, p.path)
	}
	given, portText, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	port, err := parsePort(portText)
	if err != nil {
		return nil, err
	}
	host, r, err := s.checkHost(given, port)
	if err != nil {
		return nil, err
	}
	if r == publicOnly {
		// Control sees the very address that is about to be dialled, so a name that
		// changes its answer between two lookups gains nothing.
		dialer.Control = func(_, dialled string, _ syscall.RawConn) error {
			addr, err := netip.ParseAddrPort(dialled)
			if err != nil {
				return err
			}
			return s.checkAddress(host, port, addr.Addr())
		}
	}
	if strings.HasSuffix(given, ".") {
		host += "."
	}
	conn, err := dialer.DialContext(ctx, network, net.JoinHostPort(host, portText))
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return nil, refusal
	}
	return conn, err
}

// CheckProxied is CheckHost for a connection that a proxy will make. A name that
// cannot be resolved here passes: behind a proxy, often none can.
func (s *Set) CheckProxied(ctx context.Context, given string, port int) error {
	host, r, err := s.checkHost(given, port)
	if err != nil || r == anywhere {
		return err
	}
	if !strings.ContainsAny(host, ".:") {
		return s.refuseHost(host, port, ": a wildcard does not reach local names")
	}
	addrs, _ := s.resolver.LookupNetIP(ctx, "ip", host)
	for _, addr := range addrs {
		if err := s.checkAddress(host, port, addr); err != nil {
			return err
		}
	}
	return nil
}
