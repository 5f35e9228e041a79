package database

import (
	"slices"
	"strconv"
	"strings"
)

// A translation is a script's text made ready for PostgreSQL.
type translation struct {
	text string
	// params is how many it takes: the highest number among its placeholders.
	params int
	// statements has the words of each.
	statements [][]string
}

// translate turns ? and ?3 into $1 and $3, and ?? into the operator ?. Without
// hasParams, or beside placeholders like $1, a lone ? is that operator too.
func translate(text string, hasParams bool) translation {
	var t translation
	tokens := Postgres.tokenize(text)
	for _, token := range tokens {
		if n, err := strconv.Atoi(token[1:]); token[0] == '$' && err == nil {
			t.params, hasParams = max(t.params, n), false
		}
	}
	var out strings.Builder
	for i, token := range tokens {
		if token == "??" {
			token = "?"
		} else if token[0] == '?' && hasParams {
			n, err := strconv.Atoi(token[1:])
			if err != nil {
				n = t.params + 1
			}
			t.params = max(t.params, n)
			tokens[i] = "$" + strconv.Itoa(n)
			token = " " + tokens[i] + " " // apart from any word beside it
		}
		out.WriteString(token)
	}
	t.text = out.String()
	t.statements = postgresStatements(tokens)
	return t
}

func postgresStatements(tokens []string) (statements [][]string) {
	for _, p := range Postgres.split(tokens) {
		statements = append(statements, p.words)
		// The body of a function may have semicolons of its own.
		if at := slices.Index(p.words, "ATOMIC"); p.words[0] == "CREATE" && at > 0 && p.words[at-1] == "BEGIN" {
			break
		}
	}
	return statements
}

// usesStream is true of COPY FROM STDIN and COPY TO STDOUT.
func usesStream(words []string) bool {
	return words[0] == "COPY" && (slices.Contains(words, "STDIN") || slices.Contains(words, "STDOUT"))
}
