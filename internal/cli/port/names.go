package port

import (
	"go/token"
	"strconv"
	"strings"
	"unicode"
)

// nameRunes keeps a name short enough to read, and to be a file's.
const nameRunes = 48

// words splits a name at whatever cannot be in an identifier, and at camelCase.
func words(name string) []string {
	var spaced []rune
	last := ' '
	for _, r := range name {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		} else if unicode.IsLower(last) && unicode.IsUpper(r) {
			spaced = append(spaced, ' ')
		}
		if spaced, last = append(spaced, r), r; len(spaced) >= nameRunes {
			break
		}
	}
	return strings.Fields(string(spaced))
}

// camel returns name as part of an identifier. It may be empty or start with a digit.
func camel(name string) string {
	var id strings.Builder
	for _, word := range words(name) {
		switch upper := strings.ToUpper(word); upper {
		case "API", "CSV", "DB", "HTML", "HTTP", "ID", "IP", "JSON", "SQL", "URI", "URL", "UUID", "XML":
			id.WriteString(upper)
		default:
			runes := []rune(word)
			id.WriteString(string(unicode.ToUpper(runes[0])) + string(runes[1:]))
		}
	}
	return id.String()
}

// exported makes what camel returned an exported identifier.
func exported(id string) string {
	if !token.IsExported(id) {
		return "X" + id
	}
	return id
}

// slug returns name as the start of a file's name, alike in every case.
func slug(name string) string {
	if len(words(name)) == 0 {
		return "unnamed"
	}
	return fold(strings.Join(words(name), "_"))
}

func fold(name string) string { return strings.ToLower(strings.ToUpper(name)) }

// unique returns name, or name with the first number that makes it free.
func unique(name string, taken func(string) bool) string {
	free := name
	for n := 2; taken(free); n++ {
		free = name + strconv.Itoa(n)
	}
	return free
}

// moduleName ends in -mcp, so that it is never a standard package's, such as time.
func moduleName(server string) string {
	parts := strings.FieldsFunc(slug(server), func(r rune) bool { return r == '_' || r > unicode.MaxASCII })
	if len(parts) == 0 || parts[0] == "mcp" && len(parts) == 1 {
		parts = []string{"server"}
	}
	return strings.TrimSuffix(strings.Join(parts, "-"), "-mcp") + "-mcp"
}

// A scope hands out the package's identifiers to one file.
type scope struct {
	file    string
	owners  map[string]string // of the whole package: the file that declares each
	claimed map[string]bool
}

func (s *scope) claim(name string) string {
	name = unique(name, func(name string) bool {
		owner, declared := s.owners[name]
		return declared && owner != s.file || s.claimed[name]
	})
	s.owners[name], s.claimed[name] = s.file, true
	return name
}
