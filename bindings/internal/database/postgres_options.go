package database

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// clientOptions are those of libpq that pgconn does not know, and would send to the server.
type clientOptions struct {
	keepAlive      net.KeepAliveConfig
	address        string // is dialled in place of the host
	minTLS, maxTLS uint16
}

// takeClientOptions removes them from settings.
func takeClientOptions(settings map[string]string) (o clientOptions, err error) {
	take := func(key string) string {
		defer delete(settings, key)
		return settings[key]
	}
	number := func(key string) int {
		n, invalid := strconv.Atoi(cmp.Or(take(key), "0"))
		if invalid != nil {
			err = fmt.Errorf("the PostgreSQL URL's %s must be a whole number", key)
		}
		return max(n, 0)
	}
	version := func(key string) uint16 {
		name := take(key)
		v := map[string]uint16{"TLSv1": tls.VersionTLS10, "TLSv1.1": tls.VersionTLS11, "TLSv1.2": tls.VersionTLS12, "TLSv1.3": tls.VersionTLS13}[name]
		if v == 0 && name != "" {
			err = fmt.Errorf("the PostgreSQL URL's %s must be like TLSv1.2", key)
		}
		return v
	}
	o = clientOptions{
		keepAlive: net.KeepAliveConfig{
			Enable:   take("keepalives") != "0",
			Idle:     time.Duration(number("keepalives_idle")) * time.Second,
			Interval: time.Duration(number("keepalives_interval")) * time.Second,
			Count:    number("keepalives_count"),
		},
		address: take("hostaddr"),
		minTLS:  version("ssl_min_protocol_version"),
		maxTLS:  version("ssl_max_protocol_version"),
	}
	settings["application_name"] = cmp.Or(settings["application_name"], take("fallback_application_name"))
	if take("requiressl") == "1" && settings["sslmode"] == "" {
		settings["sslmode"] = "require"
	}
	// These ask for a protection that cannot be given.
	for key, harmless := range map[string][]string{"gssencmode": {"disable", "prefer"}, "sslcrl": nil, "sslcrldir": nil, "requirepeer": nil} {
		if setting := take(key); setting != "" && !isOneOf(setting, harmless...) {
			err = fmt.Errorf("the PostgreSQL URL's %s is not supported\nleave it out, and use sslmode=verify-full", key)
		}
	}
	// These change no answer.
	for _, key := range []string{"gsslib", "gssdelegation", "sslcompression", "load_balance_hosts", "tcp_user_timeout"} {
		take(key)
	}
	return o, err
}

// apply needs config's DialFunc to be set.
func (o clientOptions) apply(config *pgconn.Config) {
	secured := []*tls.Config{config.TLSConfig}
	for _, fallback := range config.Fallbacks {
		secured = append(secured, fallback.TLSConfig)
	}
	for _, c := range secured {
		if c != nil {
			c.MinVersion, c.MaxVersion = cmp.Or(o.minTLS, c.MinVersion), o.maxTLS
		}
	}
	config.LookupFunc = func(_ context.Context, host string) ([]string, error) { return []string{cmp.Or(o.address, host)}, nil }
	dial := config.DialFunc
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		cn, err := dial(ctx, network, address)
		if tcp, ok := cn.(*net.TCPConn); ok {
			_ = tcp.SetKeepAliveConfig(o.keepAlive) // a system may lack some of them, as libpq says too
		}
		return cn, err
	}
}
