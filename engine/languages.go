package engine

import (
	"path/filepath"
	"strings"

	"github.com/mcpscript/mcpscript/engine/internal/lua"
	"github.com/mcpscript/mcpscript/engine/internal/script"
	"github.com/mcpscript/mcpscript/engine/internal/star"
)

var languages = []script.Language{star.Language(), lua.Language()}

// languageOf returns the language of a file name, or nil.
func languageOf(name string) *script.Language {
	for i, language := range languages {
		if strings.EqualFold(filepath.Ext(name), language.Extension) {
			return &languages[i]
		}
	}
	return nil
}
