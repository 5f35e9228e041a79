package database

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/grant"
)

// mysqlOptions are a URL's settings. Each is removed as it is read.
type mysqlOptions map[string]string

// take returns the first of an option's spellings that is given.
func (o mysqlOptions) take(keys ...string) (setting string) {
	for _, key := range keys {
		setting = cmp.Or(setting, o[key])
		delete(o, key)
	}
	return setting
}

// configureMySQL reads a URL within the grants. An option that it does not know is a session's variable.
func configureMySQL(text string, grants *grant.Set, mode Mode) (*mysql.Config, error) {
	given, err := MySQL.parseURL(text)
	if err != nil {
		return nil, err
	}
	o := mysqlOptions{}
	for key, setting := range given {
		o[strings.ReplaceAll(key, "-", "_")] = setting
	}
	config := mysql.NewConfig()
	config.User, config.Passwd, config.DBName = o.take("user"), o.take("password"), o.take("dbname")
	host := cmp.Or(o.take("host"), "localhost")
	config.Net, config.Addr = "tcp", net.JoinHostPort(host, cmp.Or(o.take("port"), "3306"))
	if socket := o.take("socket", "unix_socket"); socket != "" {
		config.Net, config.Addr = "unix", socket
	}
	seconds, err := strconv.Atoi(cmp.Or(o.take("connect_timeout"), "0"))
	switch {
	case err != nil || strings.Contains(host, ","):
		return nil, MySQL.errURL()
	case config.User == "":
		return nil, errors.New("the MySQL URL names no user\nwrite mysql://user:password@host/database")
	case !isOneOf(strings.ToLower(o.take("charset")), "", "utf8", "utf8mb4"):
		return nil, errors.New("the MySQL URL's charset must be utf8mb4\nleave it out: the server converts from what its tables hold")
	}
	config.Timeout = cmp.Or(time.Duration(seconds)*time.Second, limits.ConnectWait)
	if err := o.secure(config, host, grants); err != nil {
		return nil, err
	}
	config.Logger = &mysql.NopLogger{}
	config.ClientFoundRows = true // an UPDATE counts the rows that it matched, as on the others
	config.MultiStatements = mode != ReadOnly
	config.Params, err = o.variables()
	return config, err
}

// variables returns the options that are left, as SQL.
func (o mysqlOptions) variables() (map[string]string, error) {
	variables := map[string]string{}
	for name, setting := range o {
		if strings.Contains(name, ".") || strings.Contains(setting, `\`) {
			return nil, MySQL.errURL()
		}
		if _, err := strconv.ParseFloat(setting, 64); err != nil {
			setting = "'" + strings.ReplaceAll(setting, "'", "''") + "'"
		}
		variables["@@session."+strings.ToLower(name)] = setting
	}
	variables["@@session.autocommit"] = "1"
	return variables, nil
}

// secure follows the mysql client's --ssl-mode, and takes libpq's words for it too.
func (o mysqlOptions) secure(config *mysql.Config, host string, grants *grant.Set) error {
	files := map[string][]byte{}
	for _, key := range []string{"ssl_ca", "ssl_cert", "ssl_key"} {
		if name := o.take(key); name != "" {
			path, err := grants.Path(name, grant.Read)
			if err == nil {
				files[key], err = os.ReadFile(path)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", strings.ReplaceAll(key, "_", "-"), err)
			}
		}
	}
	secured, fallback := &tls.Config{ServerName: host}, "preferred"
	if authorities, given := files["ssl_ca"]; given {
		if secured.RootCAs, fallback = x509.NewCertPool(), "verify_ca"; !secured.RootCAs.AppendCertsFromPEM(authorities) {
			return errors.New("ssl-ca: the file holds no certificate in PEM")
		}
	}
	if files["ssl_cert"] != nil || files["ssl_key"] != nil {
		own, err := tls.X509KeyPair(files["ssl_cert"], files["ssl_key"])
		if err != nil {
			return fmt.Errorf("ssl-cert and ssl-key: %w", err)
		}
		secured.Certificates = []tls.Certificate{own}
	}
	config.TLS = secured
	switch strings.ReplaceAll(strings.ToLower(cmp.Or(o.take("ssl_mode", "sslmode"), fallback)), "-", "_") {
	case "disabled", "disable":
		config.TLS = nil
	case "preferred", "prefer":
		secured.InsecureSkipVerify, config.AllowFallbackToPlaintext = true, true
	case "required", "require":
		secured.InsecureSkipVerify = true
	case "verify_ca":
		secured.InsecureSkipVerify = true
		secured.VerifyConnection = func(state tls.ConnectionState) error { return verifyChain(state.PeerCertificates, secured.RootCAs) }
	case "verify_identity", "verify_full":
	default:
		return errors.New("the MySQL URL's ssl-mode must be DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY")
	}
	return nil
}

// verifyChain checks who signed a certificate, but not whom it names.
func verifyChain(chain []*x509.Certificate, roots *x509.CertPool) error {
	options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool()}
	for _, between := range chain[1:] {
		options.Intermediates.AddCert(between)
	}
	_, err := chain[0].Verify(options)
	return err
}
