package re

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/text/regex"
)

// A source is all that decides what a pattern compiles to.
type source struct {
	text           string
	flags          int
	prefix, suffix string // anchors around the whole of it
}

// A pattern is a compiled source.
type pattern struct {
	re      *regexp.Regexp
	names   []string     // of the script's groups, from group 0
	endings bool         // re also has groups named regex.EndGroup
	words   *wordMachine // nil unless the pattern has Unicode word boundaries
}

var cache struct {
	sync.Mutex
	patterns map[source]*pattern
}

func (s source) compiled(c *builtin.Call) (*pattern, error) {
	cache.Lock()
	p := cache.patterns[s]
	cache.Unlock()
	if p != nil {
		return p, nil
	}
	const spelledOut = 16 // a class such as \w stands for hundreds of ranges
	p, err := builtin.Compute(c, spelledOut*len(s.text), s.compile)
	if err != nil {
		return nil, err
	}
	cache.Lock()
	defer cache.Unlock()
	if cache.patterns == nil || len(cache.patterns) >= limits.PatternCache {
		cache.patterns = map[source]*pattern{}
	}
	s.text = strings.Clone(s.text) // it may be a slice of a huge string
	cache.patterns[s] = p
	return p, nil
}

func (s source) compile() (*pattern, error) {
	if len(s.text) > limits.PatternBytes {
		return nil, fmt.Errorf("the pattern is longer than the limit of %d bytes", limits.PatternBytes)
	}
	expr, flags, err := regex.ForRE2(s.text, s.flags)
	if err != nil {
		return nil, err
	}
	// Compiled alone first: the anchors' parentheses could balance a stray one.
	re, err := regexp.Compile(expr)
	if err == nil && s.prefix != "" {
		re, err = regexp.Compile(s.prefix + "(?:" + expr + ")" + s.suffix)
	}
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		if strings.Contains(s.text, bad.Expr) && bad.Expr != s.text {
			return nil, fmt.Errorf("%s `%.40s` in the pattern `%.200s`", bad.Code, bad.Expr, s.text)
		}
		return nil, fmt.Errorf("%s in the pattern `%.200s`", bad.Code, s.text)
	} else if err != nil {
		return nil, err
	}
	names := slices.DeleteFunc(slices.Clone(re.SubexpNames()), func(name string) bool { return name == regex.EndGroup })
	p := &pattern{re: re, names: names, endings: len(names) <= re.NumSubexp()}
	if flags&regex.ASCII == 0 && strings.Contains(strings.ToLower(expr), `\b`) {
		p.words = newWordMachine(re.String(), re.NumSubexp())
	}
	return p, nil
}

func (p *pattern) spans(text string, n int) [][]int {
	if p.words != nil && strings.ContainsFunc(text, isWideLetter) {
		return p.words.findAll(text, n)
	}
	return p.re.FindAllStringSubmatchIndex(text, n)
}

// find returns the first n matches in text, or all of them if n is 0.
func (p *pattern) find(c *builtin.Call, text string, n int) ([]match, error) {
	if n < 0 {
		return nil, nil
	}
	if n == 0 || n > limits.TextPieces {
		n = limits.TextPieces + 1
	}
	const usualPattern = 64
	size := len(text) * (1 + len(p.re.String())/usualPattern)
	found, err := builtin.Compute(c, size, func() ([][]int, error) { return p.spans(text, n), nil })
	if err != nil {
		return nil, err
	}
	if len(found) > limits.TextPieces {
		return nil, fmt.Errorf("more than the limit of %d matches", limits.TextPieces)
	}
	matches := make([]match, len(found))
	for i, spans := range found {
		if p.endings {
			spans = p.withoutEndings(spans)
		}
		matches[i] = match{p, text, spans}
	}
	return matches, nil
}

// withoutEndings drops the groups that stand for `$`, and gives back the final
// newline if one of them took it.
func (p *pattern) withoutEndings(spans []int) []int {
	end, kept := spans[1], spans[:0]
	for i, name := range p.re.SubexpNames() {
		if name != regex.EndGroup {
			kept = append(kept, spans[2*i], spans[2*i+1])
		} else if spans[2*i] >= 0 {
			end = spans[2*i]
		}
	}
	for i := range kept {
		kept[i] = min(kept[i], end)
	}
	return kept
}
