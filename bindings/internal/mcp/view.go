package mcp

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/registry"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/script/view"
	"github.com/mcpscript/mcpscript/internal/text/scriptname"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

type viewArgs struct {
	View        string     `arg:"view,optional" doc:"shows the result in hosts that have MCP Apps: \"table\", \"chart\", or an .html file beside the script"`
	ViewOptions value.Dict `arg:"view_options,optional" doc:"for a table, \"columns\"; for a chart, \"x\", \"y\" and \"kind\"; for a page, \"csp\", \"permissions\", \"domain\" and \"prefersBorder\""`
}

// declareView declares the resource that holds a tool's view, and returns meta with a link to it.
func (a viewArgs) declareView(c *builtin.Call, tool *backend.Tool, meta value.Dict) (value.Dict, error) {
	if a.View == "" {
		if a.ViewOptions != nil {
			return nil, errors.New("view_options would do nothing without view")
		}
		return meta, nil
	}
	uri := "ui://mcpscript/" + url.PathEscape(scriptname.Stem(filepath.Base(c.Script.Path))) + "/" + url.PathEscape(tool.Name)
	r := &registry.Resource{Resource: backend.Resource{
		URI: uri, Name: tool.Name + " view", MIMEType: view.MIMEType, Scopes: tool.Scopes, Unlisted: true, At: tool.At,
	}}
	var err error
	switch extension := strings.ToLower(filepath.Ext(a.View)); {
	case a.View == view.Table || a.View == view.Chart:
		err = a.builtIn(r)
	case extension == ".html" || extension == ".htm":
		err = a.ownPage(c, r)
	default:
		err = fmt.Errorf(`view: want "table", "chart" or an .html file, got %.100q%s`, a.View, suggest.Hint(a.View, []string{view.Table, view.Chart}))
	}
	if err != nil {
		return nil, err
	}
	var ui value.Dict
	if given := meta.Get("ui"); given != nil {
		if ui, err = builtin.AsDict(given); err == nil && ui.Get("resourceUri") != nil {
			err = errors.New("view sets its resourceUri\nkeep one of them")
		}
		if err != nil {
			return nil, value.AtKey(value.AtKey(err, "ui"), "meta")
		}
	}
	ui.Set("resourceUri", value.String(uri))
	meta.Set("ui", ui)
	d := registry.Of(c.Script)
	// A tool that is declared twice is reported once, as a tool.
	if !slices.ContainsFunc(d.Resources, func(other *registry.Resource) bool { return other.Unlisted && other.URI == uri }) {
		d.Resources = append(d.Resources, r)
	}
	return meta, nil
}

func (a viewArgs) builtIn(r *registry.Resource) error {
	var options view.Options
	known := []string{"columns"}
	if a.View == view.Chart {
		known = []string{"x", "y", "kind"}
	}
	err := eachField(a.ViewOptions, known, func(key string, v value.Value) (err error) {
		switch key {
		case "columns":
			options.Columns, err = oneOrMore(v)
		case "x":
			options.X, err = builtin.AsString(v)
		case "y":
			options.Y, err = oneOrMore(v)
		default:
			options.Kind, err = oneOf(v, "bar", "line")
		}
		return err
	})
	if err != nil {
		return value.AtKey(err, "view_options")
	}
	r.Page = func() string { return view.BuiltIn(a.View, options) }
	r.Meta = []byte(`{"ui":{"prefersBorder":true}}`)
	return nil
}

func (a viewArgs) ownPage(c *builtin.Call, r *registry.Resource) error {
	data, err := c.Script.ReadAsset(a.View)
	if err != nil {
		return value.AtKey(err, "view")
	}
	ui, err := pageOptions(a.ViewOptions)
	if err == nil && ui != nil {
		r.Meta, err = value.AppendJSON(nil, value.Dict{value.F("ui", ui)})
	}
	if err != nil {
		return value.AtKey(err, "view_options")
	}
	page := textfile.Decode(data)
	r.Page = func() string { return view.Own(page) }
	d := registry.Of(c.Script)
	for _, address := range view.Loads(page) {
		if address.Host == "" {
			d.Warnings = append(d.Warnings, fmt.Sprintf("%s: %s loads %.100s, but a host gets only the page itself; put the file's content in it", r.At, a.View, address))
		} else if ui.Get("csp") == nil {
			d.Warnings = append(d.Warnings, fmt.Sprintf(
				"%s: %s loads from %s, which hosts block unless it is among the resourceDomains of csp in view_options", r.At, a.View, address.Host))
		}
	}
	return nil
}

// pageOptions returns what the extension calls a resource's "ui".
func pageOptions(given value.Dict) (ui value.Dict, err error) {
	err = eachField(given, []string{"csp", "permissions", "domain", "prefersBorder"}, func(key string, v value.Value) (err error) {
		switch key {
		case "csp":
			v, err = policyOf(v)
		case "permissions":
			v, err = permissionsOf(v)
		case "domain":
			_, err = builtin.AsString(v)
		default:
			if v.Kind() != value.KindBool {
				err = builtin.Mismatch("a boolean", v)
			}
		}
		ui.Set(key, v)
		return err
	})
	return ui, err
}

func policyOf(v value.Value) (value.Dict, error) {
	given, err := builtin.AsDict(v)
	if err != nil {
		return nil, err
	}
	policy := value.Dict{}
	err = eachField(given, []string{"connectDomains", "resourceDomains", "frameDomains", "baseUriDomains"}, func(key string, v value.Value) error {
		origins, err := oneOrMore(v)
		policy.Set(key, value.Strings(origins))
		return err
	})
	return policy, err
}

// permissionsOf takes names, since on the wire each has only an empty object.
func permissionsOf(v value.Value) (value.Dict, error) {
	names, err := oneOrMore(v)
	permissions := value.Dict{}
	for i := 0; err == nil && i < len(names); i++ {
		_, err = oneOf(value.String(names[i]), "camera", "microphone", "geolocation", "clipboardWrite")
		permissions.Set(names[i], value.Dict{})
	}
	return permissions, err
}
