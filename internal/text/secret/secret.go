// Package secret finds secrets in text, however they are escaped, and puts
// their names in their place.
package secret

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// A Set is the secrets of a server. It is safe for concurrent use. The zero
// value and nil hold none.
type Set struct {
	mu            sync.Mutex
	kept, renewed [][]form
	table         atomic.Pointer[table]
}

// A form is one spelling of a secret, or of a part that is secret by itself.
type form struct{ text, label string }

// A table has, for each byte, the forms that may start with it.
type table [256][]form

// SetOf returns a Set of values, by their names.
func SetOf(values map[string]string) *Set {
	s := &Set{}
	for name, value := range values {
		s.Add(name, value)
	}
	return s
}

// Add makes value a secret. It reports false for one that is too short to mask.
func (s *Set) Add(name, value string) bool {
	forms := formsOf(name, value)
	s.change(func() { s.kept = append(s.kept, forms) })
	return len(forms) > 0
}

// AddRenewed is Add for a token that will be replaced. Only the latest are kept.
func (s *Set) AddRenewed(name, value string) {
	if forms := formsOf(name, value); len(forms) > 0 {
		s.change(func() {
			s.renewed = append(s.renewed, forms)
			s.renewed = s.renewed[max(0, len(s.renewed)-limits.RenewedSecrets):]
		})
	}
}

func (s *Set) change(edit func()) {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	edit()
	t := &table{}
	for _, f := range slices.Concat(slices.Concat(s.kept...), slices.Concat(s.renewed...)) {
		for _, first := range []byte(f.text[:1] + escapeStarts) {
			t[first] = append(t[first], f)
		}
		s.table.Store(t)
	}
}

// Empty reports whether there is nothing to mask.
func (s *Set) Empty() bool { return s == nil || s.table.Load() == nil }

func formsOf(name, value string) (forms []form) {
	add := func(text string, shortest int) {
		if f := (form{text, "[" + name + "]"}); len(text) >= shortest && !slices.Contains(forms, f) {
			forms = append(forms, f)
		}
	}
	trimmed := strings.TrimSpace(value)
	if len(trimmed) < limits.ShortestSecretBytes {
		return nil
	}
	add(trimmed, 1)
	// CSV and SQL double a quote, and a shell steps around it. One at either end
	// stays single, or the match would take the quote that stands beside it.
	last := len(trimmed) - 1
	for _, quote := range [][2]string{{`"`, `""`}, {`'`, `''`}, {`'`, `'\''`}, {`'`, `'"'"'`}} {
		add(trimmed[:1]+strings.ReplaceAll(trimmed[1:last], quote[0], quote[1])+trimmed[last:], 1)
	}
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		whole := encoding.EncodeToString([]byte(value))
		add(whole, 1)
		add(strings.TrimRight(whole, "="), 1)
		for offset := range 3 {
			add(base64Inside(encoding, trimmed, offset), limits.ShortestSecretBytes)
		}
	}
	if u, err := url.Parse(trimmed); err == nil && u.User != nil {
		password, _ := u.User.Password()
		add(password, limits.SecretPieceBytes)
	}
	// A key of several lines may be printed a line at a time.
	for line := range strings.Lines(trimmed + "\n" + secretFields(trimmed)) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "-----") {
			add(line, limits.SecretPieceBytes)
		}
	}
	return forms
}

// secretFields returns, one to a line, the credentials in a JSON object such as
// a service account's file. Its other fields are names and addresses.
func secretFields(text string) (lines string) {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal([]byte(text), &fields) // most secrets are not JSON
	for name, raw := range fields {
		endsIn := func(word string) bool { return strings.HasSuffix(strings.ToLower(name), word) }
		var value string
		if slices.ContainsFunc([]string{"key", "secret", "token", "password"}, endsIn) && json.Unmarshal(raw, &value) == nil {
			lines += value + "\n"
		}
	}
	return lines
}

// base64Inside returns the characters that depend on text alone, when it comes
// after offset other bytes.
func base64Inside(encoding *base64.Encoding, text string, offset int) string {
	encoded := encoding.EncodeToString(append(make([]byte, offset), text...))
	return encoded[(offset*8+5)/6 : (offset+len(text))*8/6]
}

// Mask returns text with [NAME] in place of each secret.
func (s *Set) Mask(text string) string { return s.mask(text, false) }

// MaskMessage also masks the start of a secret that an error message has cut short.
func (s *Set) MaskMessage(text string) string { return s.mask(text, true) }

func (s *Set) mask(text string, cutShort bool) string {
	if s.Empty() {
		return text
	}
	t := s.table.Load()
	var out strings.Builder
	done := 0
	for i := 0; i < len(text); i++ {
		if t[text[i]] == nil {
			continue
		}
		if found := t.longest(text[i:], cutShort); found.size > 0 {
			out.WriteString(text[done:i])
			out.WriteString(found.label)
			done = i + found.size
			i = done - 1
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// Settled returns how much of a stream's text can be passed on. The rest may be
// the start of a secret, and must wait for what follows.
func (s *Set) Settled(text string) int {
	if s.Empty() {
		return len(text)
	}
	t := s.table.Load()
	for i := 0; i < len(text); {
		found := t.longest(text[i:], false)
		if found.open {
			return i
		}
		i += max(found.size, 1)
	}
	return len(text)
}
