// Package search ranks tools by the words that they share with a query.
package search

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
)

// What a word counts for, by where a tool has it and by how it fits a word of the query.
const (
	inHeading     = 1.0 // the name, the title or the description's first line
	inDescription = 0.25
	asSynonym     = 0.7
	asShortForm   = 0.8 // "repo" for "repository", or the other way round
)

// An Index holds the words of a list of tools. It is safe for concurrent use.
type Index struct {
	tools    []backend.Tool
	headings [][2][]string      // by tool, the words of its name and of its summary
	places   map[string][]place // by word
	synonyms map[string][]string
}

type place struct {
	tool   int
	weight float64
}

// NewIndex indexes tools, which must not change.
func NewIndex(tools []backend.Tool) *Index {
	x := &Index{tools: tools, places: map[string][]place{}, synonyms: synonyms()}
	for i, tool := range tools {
		summary, rest := splitSummary(tool.Description)
		heading := [2][]string{words(tool.Name), words(tool.Title + " " + summary)}
		x.headings = append(x.headings, heading)
		x.add(i, slices.Concat(heading[:]...), inHeading)
		x.add(i, words(rest), inDescription)
	}
	return x
}

func (x *Index) add(tool int, words []string, weight float64) {
	for _, word := range words {
		if places := x.places[word]; len(places) == 0 || places[len(places)-1].tool != tool {
			x.places[word] = append(places, place{tool, weight})
		}
	}
}

func splitSummary(description string) (summary, rest string) {
	summary, _, _ = strings.Cut(description, "\n")
	summary, _, _ = strings.Cut(summary, ". ")
	return summary, description[len(summary):]
}

// Find returns the allowed tools that share a word with query, best first. A tool
// is better for having more of the query's rarer words, and for having fewer others in its heading.
func (x *Index) Find(query string, allowed func(*backend.Tool) bool) (found []*backend.Tool) {
	asked := words(query)
	scores, known := make([]float64, len(x.tools)), map[string]float64{}
	for _, word := range asked[:min(len(asked), limits.SearchWords)] {
		best, common := make([]float64, len(x.tools)), 0.0
		for form, fit := range x.forms(word) {
			known[form] = max(known[form], fit)
			for _, p := range x.places[form] {
				best[p.tool] = max(best[p.tool], fit*p.weight)
			}
		}
		for _, weight := range best {
			common += weight
		}
		rarity := math.Log(2 + float64(len(x.tools))/(1+common))
		for i, weight := range best {
			scores[i] += rarity * weight
		}
	}
	var order []int
	for i := range x.tools {
		if x.tools[i].Name == strings.TrimSpace(query) {
			scores[i] = math.Inf(1)
		}
		if scores[i] > 0 && allowed(&x.tools[i]) {
			name, summary := share(x.headings[i][0], known), share(x.headings[i][1], known)
			scores[i] *= 1 + (name+summary)/2
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	for _, i := range order {
		found = append(found, &x.tools[i])
	}
	return found
}

// forms returns the indexed words that a word of a query may mean, each with how well it fits.
func (x *Index) forms(word string) map[string]float64 {
	forms := map[string]float64{}
	for other := range x.places {
		if isShortFor(word, other) || isShortFor(other, word) {
			forms[other] = asShortForm
		}
	}
	for _, other := range x.synonyms[word] {
		forms[other] = asSynonym
	}
	forms[word] = 1
	return forms
}

func isShortFor(short, long string) bool {
	return strings.HasPrefix(long, short) && (len(short) >= 4 || len(short) == 3 && len(long) >= 9)
}

// share returns how much of a heading the query accounts for, from 0 to 1.
func share(heading []string, known map[string]float64) (sum float64) {
	for _, word := range heading {
		sum += known[word] / float64(len(heading))
	}
	return sum
}
