package database

import (
	"fmt"
	"net"
	"net/url"
	"strings"
)

// parseURL returns a URL's settings under the names that libpq has for them.
func (d *Dialect) parseURL(text string) (map[string]string, error) {
	_, text, _ = strings.Cut(text, "://")
	text, query, _ := strings.Cut(text, "?")
	authority, database, _ := strings.Cut(text, "/")
	at := strings.LastIndexByte(authority, '@')
	name, password, _ := strings.Cut(authority[:max(at, 0)], ":")
	var hosts, ports []string
	for address := range strings.SplitSeq(authority[at+1:], ",") {
		host, port, err := net.SplitHostPort(address)
		if err != nil {
			host = strings.Trim(address, "[]")
		}
		if span(port, isDigit) != len(port) || strings.Contains(database, "@") {
			return nil, d.errURL()
		}
		hosts, ports = append(hosts, host), append(ports, port)
	}
	settings := map[string]string{
		"user": name, "password": password, "dbname": database,
		"host": strings.Join(hosts, ","), "port": strings.Join(ports, ","),
	}
	for option := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		key, setting, ok := strings.Cut(option, "=")
		if !ok || key == "" || span(key, func(b byte) bool { return b < 0x80 && isLetter(b) || isDigit(b) || b == '.' || b == '-' }) != len(key) {
			return nil, d.errURL()
		}
		if key == "database" {
			key = "dbname"
		} else if option == "ssl=true" {
			key, setting = "sslmode", "require"
		}
		settings[key] = setting
	}
	for key, setting := range settings {
		var err error
		if settings[key], err = url.PathUnescape(setting); err != nil || strings.ContainsRune(settings[key], 0) {
			return nil, d.errURL()
		}
	}
	return settings, nil
}

// errURL shows no part of the URL, since any part of a broken one may be the password.
func (d *Dialect) errURL() error {
	return fmt.Errorf("the %s URL is not valid\n"+
		"write %s://user:password@host:port/database?option=value, with / ? @ and %% in a password percent-encoded", d.Name, d.scheme)
}
