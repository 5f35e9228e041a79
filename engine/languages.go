package engine

import (
	"github.com/mcpscript/mcpscript/engine/internal/lua"
	"github.com/mcpscript/mcpscript/engine/internal/script"
	"github.com/mcpscript/mcpscript/engine/internal/star"
	"github.com/mcpscript/mcpscript/internal/text/scriptname"
)

var languages = []script.Language{star.Language(), lua.Language()}

// languageOf returns the language of a file name, or nil.
func languageOf(name string) *script.Language {
	for i, language := range languages {
		if language.Extension == scriptname.Extension(name) {
			return &languages[i]
		}
	}
	return nil
}
