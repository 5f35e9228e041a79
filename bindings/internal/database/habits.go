package database

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// This file refuses what other libraries teach, where it would give a wrong
// result here and no error.

const spread = "spread a list with *values in Starlark, or table.unpack(values) in Lua"

var errNamed = errors.New("parameters have no names\nwrite ? for each, and pass their values in order")

func errUnspread(asOneValue string) error {
	return errors.New("a list is one parameter, not the list of them\n" + spread + "; to pass it as one value, write " + asOneValue)
}

func isList(v value.Value) bool { return v.Kind() == value.KindList || v.Kind() == value.KindEmpty }

// checkLists refuses a list that would be compared as JSON text, and so match nothing.
func (d *Dialect) checkLists(s statement) error {
	if !slices.ContainsFunc(s.params, isList) {
		return nil
	}
	all := append([]string{"", ""}, append(d.words(s.text), "")...) // so that every word has neighbours
	var functions []string                                          // the word before each open parenthesis
	highest, inJSON := 0, false
	for i, word := range all {
		switch {
		case word == "(":
			functions = append(functions, all[i-1])
		case word == ")" && len(functions) > 0:
			functions = functions[:len(functions)-1]
		case strings.HasPrefix(word, "?"), strings.HasPrefix(word, "$"):
			n, err := strconv.Atoi(word[1:])
			if word == "?" {
				n = highest + 1
			} else if err != nil {
				continue
			}
			highest = max(highest, n)
			afterIn := all[i-1] == "IN" || all[i-2] == "IN" && all[i-1] == "(" && all[i+1] == ")"
			if afterIn && 0 < n && n <= len(s.params) && isList(s.params[n-1]) {
				return fmt.Errorf("parameter %d: IN (?) takes one value, not a list\nwrite %s", n, d.inList)
			}
			inJSON = inJSON || all[i+1] == "-" || len(functions) > 0 && strings.HasPrefix(functions[len(functions)-1], "JSON")
		}
	}
	if d.oneList != "" && len(s.params) == 1 && highest == 1 && !inJSON {
		return errUnspread(d.oneList)
	}
	return nil
}

var errEncoding = errors.New("the session's encoding must stay UTF-8, which is what a script's strings are\nleave the statement out: the server converts from what its tables hold")

// setsOtherEncoding is true of a SET after which a server would garble text in both directions.
func setsOtherEncoding(words []string) bool {
	if words[0] != "SET" {
		return false
	}
	rest := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return isOneOf(word, "SET", "SESSION", "LOCAL", "TO", "=") })
	encoding := strings.Trim(wordAt(rest, 1), `'"`)
	return isOneOf(wordAt(rest, 0), "NAMES", "CLIENT_ENCODING", "CHARACTER", "CHARSET") &&
		!isOneOf(encoding, "UTF8", "UTF-8", "UTF8MB3", "UTF8MB4", "UNICODE", "SQL_ASCII", "DEFAULT")
}

// checkRecall refuses a statement that asks its connection what an earlier one
// did: outside a transaction, that one may have been another call's.
func (d *Dialect) checkRecall(s statement) error {
	if s.enclosed {
		return nil
	}
	upper := strings.ToUpper(s.text)
	if !slices.ContainsFunc(d.recalls, func(name string) bool { return strings.Contains(upper, name) }) {
		return nil
	}
	all := d.words(s.text)
	for i, word := range all {
		if word == ";" || word == "CREATE" || word == "NEXTVAL" {
			break
		}
		isCall := i+2 < len(all) && all[i+1] == "(" && (all[i+2] == ")" || word == "CURRVAL" || word == "LASTVAL")
		if isCall && slices.Contains(d.recalls, word) {
			return fmt.Errorf("%s() could report on another call's statement, since calls share connections\n%s",
				strings.ToLower(word), d.recallInstead)
		}
	}
	return nil
}
