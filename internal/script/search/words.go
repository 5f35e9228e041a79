package search

import (
	"slices"
	"strings"
	"unicode"
)

// words returns the stems of a text or of a name in any case style, each once.
func words(text string) (stems []string) {
	seen := map[string]bool{}
	add := func(word string) {
		if word = strings.ToLower(word); word == "" || isFiller(word) {
			return
		}
		if word = stem(word); !seen[word] {
			seen[word], stems = true, append(stems, word)
		}
	}
	isApart := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) }
	for run := range strings.FieldsFuncSeq(text, isApart) {
		start, last := 0, ' '
		for i, r := range run {
			if unicode.IsLower(last) && unicode.IsUpper(r) || isUnspaced(r) || isUnspaced(last) {
				add(run[start:i])
				start = i
			}
			last = r
		}
		add(run[start:])
	}
	return stems
}

// isUnspaced reports whether a letter is of a script that does not space its words.
func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func isFiller(word string) bool {
	switch word {
	case "a", "an", "the", "s", "of", "for", "to", "in", "on", "at", "by", "from", "with", "and", "or", "is", "are", "be", "it", "its",
		"this", "that", "i", "do", "does", "how", "what", "which", "can", "please":
		return true
	}
	return false
}

// stem takes off the endings of English, so that the forms of a word become one.
func stem(word string) string {
	cut := func(ending, instead string) bool {
		rest, ok := strings.CutSuffix(word, ending)
		if ok = ok && len(rest) >= 3; ok {
			word = rest + instead
		}
		return ok
	}
	if !cut("ies", "y") && !cut("ied", "y") && !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") {
		cut("s", "")
	}
	if cut("ing", "") || cut("ed", "") {
		if n := len(word); n > 3 && word[n-1] == word[n-2] && !strings.ContainsRune("ls", rune(word[n-1])) {
			word = word[:n-1]
		}
	}
	cut("e", "")
	return word
}

// synonyms returns, by stem, the words that APIs use for an everyday one.
func synonyms() map[string][]string {
	table := map[string][]string{}
	for _, row := range []string{
		"create add new open make post submit start write: create add",
		"delete remove drop erase destroy: delete remove",
		"update edit change modify set rename close reopen: update set edit",
		"get fetch read show view see retrieve look check download: get",
		"list show see browse all who: list",
		"search find look query: search find list",
		"stop cancel abort: cancel stop",
		"run execute trigger start: run",
		"my me mine: authenticated current",
	} {
		everyday, formal, _ := strings.Cut(row, ":")
		for _, word := range words(everyday) {
			table[word] = slices.Concat(table[word], words(formal))
		}
	}
	return table
}
