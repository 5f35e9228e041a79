package bindings_test

import (
	"fmt"

	"github.com/mcpscript/mcpscript/bindings"
)

func ExampleModules() {
	for _, module := range bindings.Modules() {
		for _, f := range module.Funcs {
			if module.Name == "time" && f.Name == "sleep" {
				fmt.Println(module.Name, f.Name, f.Params()[0].Name)
			}
		}
	}
	// Output: time sleep seconds
}
