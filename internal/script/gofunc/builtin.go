package gofunc

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Builtin returns f as a member of a module.
func (f Function) Builtin() (*builtin.Func, error) {
	p, err := f.prepare()
	if err != nil {
		return nil, err
	}
	if err := CheckName(f.Name); err != nil {
		return nil, err
	}
	params, err := p.parameters()
	if err != nil {
		return nil, err
	}
	return builtin.DefineParams(f.Name, p.returns(), f.Doc, params, func(c *builtin.Call, args []value.Value) (value.Value, error) {
		plain := make([]value.Value, len(args))
		for i, given := range args {
			var err error
			if given != nil {
				plain[i], err = value.Plain(given)
			}
			if err != nil {
				return nil, value.AtKey(err, params[i].Name)
			}
		}
		return p.run(c, func(in reflect.Value) error {
			for i, given := range plain {
				if err := fromScript.decodeField(p.params.fields[i], given, in); err != nil {
					return value.AtKey(err, params[i].Name)
				}
			}
			return nil
		})
	}), nil
}

func (p prepared) parameters() (params []builtin.Param, err error) {
	for _, f := range p.params.fields {
		param := builtin.Param{Name: parameterName(f.name), Doc: f.doc, Type: f.notation(), Default: string(f.def), Optional: f.optional()}
		if f.pointee().kind == data {
			param.Type, param.Default = "str | bytes", "" // decodeField reads the default, which is base64
		}
		for _, earlier := range params {
			if earlier.Name == param.Name {
				return nil, fmt.Errorf("two parameters are named %s\nrename one in its json tag", param.Name)
			}
			if earlier.Optional && !param.Optional {
				return nil, fmt.Errorf("the required parameter %s follows the optional %s\nput the optional fields last", param.Name, earlier.Name)
			}
		}
		params = append(params, param)
	}
	return params, nil
}

func (p prepared) returns() string {
	switch {
	case p.returnsNothing():
		return ""
	case p.result.kind == pointer:
		return p.result.notation() + " | None"
	}
	return p.result.notation()
}

// CheckName returns the error for a name that a script could not write.
func CheckName(name string) error {
	if isKeyword(name) {
		return fmt.Errorf("%q is a keyword in Starlark or Lua\nchoose another name", name)
	}
	if parameterName(name) != name {
		return fmt.Errorf("scripts cannot write the name %q\nuse letters, digits and _, and start with a letter", name)
	}
	return nil
}

// parameterName returns the nearest name that both languages can write.
func parameterName(name string) string {
	name = strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name)
	switch {
	case name == "" || name[0] <= '9':
		return "_" + name
	case isKeyword(name):
		return name + "_"
	}
	return name
}

func isKeyword(name string) bool {
	const starlark = "False None True and as assert async await break class continue def del elif else except finally for from " +
		"global if import in is lambda load nonlocal not or pass raise return try while with yield"
	const lua = "do elseif end false function goto local nil repeat then true until"
	return slices.Contains(strings.Fields(starlark+" "+lua), name)
}
