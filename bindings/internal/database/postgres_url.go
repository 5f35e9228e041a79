package database

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/user"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/mcpscript/mcpscript/internal/script/grant"
)

// complete gives a value to every setting that pgconn would otherwise take from
// a variable or from the home folder, and checks the files against the grants.
func complete(settings map[string]string, grants *grant.Set) error {
	if settings["service"] != "" || settings["servicefile"] != "" {
		return errors.New("service files are not supported\nput the settings in the URL")
	}
	delete(settings, "service")
	for _, s := range []struct{ key, variable, fallback string }{
		{"host", "PGHOST", "localhost"}, {"port", "PGPORT", "5432"}, {"dbname", "PGDATABASE", ""},
		{"user", "PGUSER", ""}, {"password", "PGPASSWORD", ""}, {"passfile", "PGPASSFILE", ""},
		{"application_name", "PGAPPNAME", "mcpscript"}, {"connect_timeout", "PGCONNECT_TIMEOUT", "0"},
		{"sslmode", "PGSSLMODE", "prefer"}, {"sslkey", "PGSSLKEY", ""}, {"sslcert", "PGSSLCERT", ""},
		{"sslcertmode", "PGSSLCERTMODE", "allow"}, {"sslsni", "PGSSLSNI", ""}, {"sslrootcert", "PGSSLROOTCERT", ""},
		{"sslpassword", "PGSSLPASSWORD", ""}, {"sslnegotiation", "PGSSLNEGOTIATION", ""},
		{"target_session_attrs", "PGTARGETSESSIONATTRS", "any"}, {"timezone", "PGTZ", ""}, {"options", "PGOPTIONS", ""},
		{"min_protocol_version", "PGMINPROTOCOLVERSION", ""}, {"max_protocol_version", "PGMAXPROTOCOLVERSION", ""},
		{"channel_binding", "PGCHANNELBINDING", ""}, {"require_auth", "PGREQUIREAUTH", ""},
	} {
		granted, _, _ := grants.LookupEnv(s.variable) // one that is not granted counts as unset
		settings[s.key] = cmp.Or(settings[s.key], granted, s.fallback)
	}
	if settings["user"] == "" {
		me, err := user.Current()
		if err != nil {
			return errors.New("the PostgreSQL URL names no user")
		}
		settings["user"] = me.Username
	}
	for _, key := range []string{"passfile", "sslkey", "sslcert", "sslrootcert"} {
		if name := settings[key]; name != "" && (key != "sslrootcert" || name != "system") {
			var err error
			if settings[key], err = grants.Path(name, grant.Read); err != nil {
				return fmt.Errorf("%s: %w", key, err)
			}
		}
	}
	return nil
}

// configure reads a URL within the grants.
func configure(text string, grants *grant.Set) (config *pgconn.Config, options clientOptions, err error) {
	settings, err := Postgres.parseURL(text)
	if err == nil {
		options, err = takeClientOptions(settings)
	}
	if err == nil {
		err = complete(settings, grants)
	}
	if err == nil {
		config, err = parseSettings(settings)
	}
	return config, options, err
}

func parseSettings(settings map[string]string) (_ *pgconn.Config, err error) {
	if os.Getenv("PGSERVICE") != "" { // pgconn can only be kept from it with another service
		if settings["servicefile"], err = emptyServiceFile(); err != nil {
			return nil, err
		}
		defer func() { _ = os.Remove(settings["servicefile"]) }()
		settings["service"] = "none"
	}
	var keywords strings.Builder
	for key, setting := range settings {
		fmt.Fprintf(&keywords, "%s='%s' ", key, strings.ReplaceAll(strings.ReplaceAll(setting, `\`, `\\`), `'`, `\'`))
	}
	config, err := pgconn.ParseConfig(keywords.String())
	if invalid, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		invalid.ConnString = ""
		return nil, fmt.Errorf("the PostgreSQL URL is not valid: %s", strings.TrimPrefix(invalid.Error(), "cannot parse ``: "))
	} else if err != nil {
		return nil, Postgres.errURL()
	}
	maps.DeleteFunc(config.RuntimeParams, func(_, setting string) bool { return setting == "" })
	// Reading statements and values depends on these.
	maps.Copy(config.RuntimeParams, map[string]string{"client_encoding": "UTF8", "standard_conforming_strings": "on"})
	return config, nil
}

func emptyServiceFile() (string, error) {
	file, err := os.CreateTemp("", "mcpscript-service-")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString("[none]\n")
	return file.Name(), errors.Join(err, file.Close())
}
