package html

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/mcpscript/mcpscript/bindings/internal/moduletest"
)

func TestStreamedPartsAreShown(t *testing.T) {
	waiting := func(id string) string {
		return `<body><!--$?--><template id="` + id + `"></template><p>Loading</p><!--$--><p>more</p><!--/$--><!--/$-->`
	}
	for page, want := range map[string]string{
		waiting("B:0") + `<p>End</p><div hidden id="S:0"><h1>Port</h1><p>Open</p></div>`:                             "# Port\n\nOpen\n\nEnd",
		waiting("appB:a") + `<p>End</p><div hidden id="appS:a"><p>Open</p></div>`:                                    "Open\n\nEnd",
		waiting("B:0") + `<div hidden id="S:0">a <template id="P:1"></template> c</div><div hidden id="S:1">b`:       "a b c",
		`<table><tr><th>n</tr><template id="P:1"></template></table><table hidden><tbody id="S:1"><tr><td>1</tbody>`: "| n |\n|---|\n| 1 |",
		`<p>Loading</p><div hidden id="S:0">Open</div><div hidden id="menu">no</div>`:                                "Loading\n\nOpen",
		`<div hidden id="S:0">Open<template id="B:0"></template></div>`:                                              "Open",
		`<template id="B:0"></template><div hidden id="S:0">Open</div>`:                                              "Open",
		waiting("B:0"): "Loading\n\nmore",
	} {
		Call(t, Module(), "markdown", page).IsText(want)
	}
}

func TestAChainOfStreamedPartsStaysShallow(t *testing.T) {
	var page strings.Builder
	page.WriteString(`<body><template id="P:0"></template>`)
	for i := range 5000 {
		fmt.Fprintf(&page, `<div hidden id="S:%d"><span><template id="P:%d"></template></span></div>`, i, i+1)
	}
	Call(t, Module(), "markdown", page.String()+`<div hidden id="S:5000">End</div>`).IsText("End")
}
