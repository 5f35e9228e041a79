package grant

import (
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/net/idna"
)

// A hostPattern is one net grant.
type hostPattern struct {
	host     string // for a wildcard, what a name must end with: ".example.com" or ""
	wildcard bool
	port     int // 0 for any
}

func (s *Set) addHost(text string) error {
	if u, err := url.Parse(text); err == nil && u.Host != "" {
		return fmt.Errorf("a grant is a host, not a URL\nwrite %q", u.Host)
	}
	pattern, err := parseHostPattern(text)
	if err != nil {
		return fmt.Errorf("%w\nwrite host, host:port, *.domain or *", err)
	}
	s.hosts = append(s.hosts, pattern)
	return nil
}

func parseHostPattern(text string) (p hostPattern, err error) {
	if host, port, splitErr := net.SplitHostPort(text); splitErr == nil {
		if p.port, err = parsePort(port); err != nil {
			return p, err
		}
		text = host
	}
	if text == "*" {
		p.wildcard = true
		return p, nil
	}
	text, p.wildcard = strings.CutPrefix(text, "*.")
	if p.host, err = canonicalHost(strings.Trim(text, "[]")); p.wildcard {
		p.host = "." + p.host
	}
	return p, err
}

func parsePort(text string) (int, error) {
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil || port == 0 {
		return 0, fmt.Errorf("%.20q is not a port from 1 to 65535", text)
	}
	return int(port), nil
}

func (p hostPattern) reach(host string, port int) reach {
	switch {
	case p.port != 0 && p.port != port:
		return nowhere
	case !p.wildcard && host == p.host:
		return anywhere
	// An IPv6 address can end in any text, as its zone.
	case p.wildcard && (p.host == "" || strings.HasSuffix(host, p.host) && !strings.Contains(host, ":")):
		return publicOnly
	}
	return nowhere
}

// canonicalHost gives each host one spelling. It refuses numbers such as 127.1
// and 0x7f000001, which some resolvers and proxies read as addresses.
func canonicalHost(given string) (string, error) {
	host := given
	if strings.ContainsFunc(host, func(r rune) bool { return r > unicode.MaxASCII }) {
		if ascii, err := idna.Lookup.ToASCII(host); err == nil {
			host = ascii
		}
	}
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.Unmap().String(), nil
	}
	const longest = 253
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	last := host[strings.LastIndexByte(host, '.')+1:]
	_, notNumber := strconv.ParseUint(last, 0, 64)
	if len(host) > longest || strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" ||
		strings.HasPrefix(host, ".") || strings.Trim(last, "0123456789") == "" || notNumber == nil {
		return "", fmt.Errorf("%.80q is not a host's name or address", given)
	}
	return host, nil
}

// isLocalName spots the hosts that are local or private without a lookup.
func isLocalName(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return !isPublic(addr)
	}
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// isPublic reports whether addr is on the internet at large.
func isPublic(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	// NAT64 and 6to4 addresses lead to the IPv4 address inside them.
	if bytes := addr.As16(); netip.MustParsePrefix("64:ff9b::/96").Contains(addr) {
		addr = netip.AddrFrom4([4]byte(bytes[12:]))
	} else if netip.MustParsePrefix("2002::/16").Contains(addr) {
		addr = netip.AddrFrom4([4]byte(bytes[2:6]))
	}
	return addr.IsGlobalUnicast() && !addr.IsPrivate() &&
		!slices.ContainsFunc(reservedRanges(), func(p netip.Prefix) bool { return p.Contains(addr) })
}

// reservedRanges are not public either, though netip calls them global.
var reservedRanges = sync.OnceValue(func() (ranges []netip.Prefix) {
	for _, text := range []string{
		"0.0.0.0/8",     // this network
		"100.64.0.0/10", // carriers' NAT, and VPNs
		"192.0.0.0/24",  // protocol assignments
		"198.18.0.0/15", // benchmarking
		"240.0.0.0/4",   // reserved
		"::/8",          // IPv4-compatible, translated and local NAT64
		"2001::/32",     // Teredo
		"fec0::/10",     // site-local
	} {
		ranges = append(ranges, netip.MustParsePrefix(text))
	}
	return ranges
})
