package database

import (
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/grant"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// resolveFile puts the real path in place of the file that an ATTACH or a VACUUM INTO at
// the start of text names, in quotes or as its first parameter. SQLite would start a
// relative one at the working directory. The result is still checked against the grants.
func (r *rules) resolveFile(text string, params []value.Value) (string, []value.Value, error) {
	at := fileOffset(text)
	if at == 0 || r.mode == ReadOnly {
		return text, params, nil
	}
	token := text[at:][:SQLite.tokenLength(text[at:])]
	rest := text[at+len(token):]
	if strings.HasPrefix(SQLite.skipEmpty(rest), "|") {
		return text, params, nil
	}
	name, others := "", params
	if len(token) > 1 && token[0] == '\'' && token[len(token)-1] == '\'' {
		name = strings.ReplaceAll(token[1:len(token)-1], "''", "'")
	} else if token == "?" && len(params) > 0 {
		given, _ := params[0].(value.String)
		name, others = string(given), params[1:]
	}
	if name == "" || strings.HasPrefix(name, "file:") {
		return text, params, nil
	}
	if name != Memory {
		var err error
		if name, err = r.grants.Path(name, grant.Write); err != nil {
			return "", nil, err
		}
	}
	return text[:at] + "'" + strings.ReplaceAll(name, "'", "''") + "'" + rest, others, nil
}

// fileOffset is where the file comes in ATTACH [DATABASE] or VACUUM [schema]
// INTO, or 0 for another statement.
func fileOffset(text string) int {
	var lead []string
	for rest := text; rest != "" && len(lead) <= 3; {
		token := rest[:SQLite.tokenLength(rest)]
		word := strings.ToUpper(token)
		attaches := len(lead) > 0 && lead[0] == "ATTACH" && word != "DATABASE"
		switch {
		case token == ";", len(lead) == 0 && word != "ATTACH" && word != "VACUUM":
			return 0
		case SQLite.skipEmpty(token) == "":
		case attaches, slices.Contains(lead, "INTO"):
			return len(text) - len(rest)
		default:
			lead = append(lead, word)
		}
		rest = rest[len(token):]
	}
	return 0
}
