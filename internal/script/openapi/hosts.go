package openapi

import (
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// forHosts returns a flattened schema as the strictest hosts take it: with one
// type and no anyOf. What else is allowed moves into the description.
func forHosts(schema value.Dict) value.Dict {
	out, types := without(schema, "anyOf"), typesOf(schema)
	var choices []value.Dict
	for _, choice := range alternatives(schema) {
		if types = append(types, typesOf(choice)...); choice.Get("type") != value.String("null") {
			choices = append(choices, choice)
		}
	}
	if types == nil {
		types = typesOfOptions(items(schema.Get("enum")))
	}
	types = unique(types)
	// A string can stand for a number more often than a number for a string.
	shown := slices.Index(types, "string")
	if shown < 0 {
		shown = slices.IndexFunc(types, func(name string) bool { return name != "null" })
	}
	if shown >= 0 {
		kind := types[shown]
		choices = slices.DeleteFunc(choices, func(choice value.Dict) bool { return !hasType(choice, kind) })
		merge(&out, union(choices))
		if note := sets(choices); note != "" {
			describe(&out, scalar(out.Get("description"))+" "+note)
		}
		out.Set("type", value.String(kind))
		if others := slices.Delete(types, shown, shown+1); len(others) > 0 {
			out.Set("description", value.String(strings.TrimSpace(scalar(out.Get("description"))+" (May also be "+strings.Join(others, " or ")+".)")))
		}
	}
	if options := items(out.Get("enum")); options != nil {
		options = slices.DeleteFunc(slices.Clone(options), func(option value.Value) bool { return option.Kind() == value.KindNull })
		if out.Set("enum", options); len(options) == 0 {
			out = without(out, "enum")
		}
	}
	return childrenForHosts(out)
}

func childrenForHosts(out value.Dict) value.Dict {
	if out.Get("type") == value.String("array") {
		out.Set("items", forHosts(members(out.Get("items"))))
	}
	if out.Get("type") != value.String("object") {
		return without(out, "properties", "required", "additionalProperties")
	}
	properties := append(value.Dict{}, members(out.Get("properties"))...)
	for i := range properties {
		properties[i].Value = forHosts(members(properties[i].Value))
	}
	out.Set("properties", properties)
	if more, isSchema := out.Get("additionalProperties").(value.Dict); isSchema && len(more) > 0 {
		out.Set("additionalProperties", forHosts(more))
	} else if isSchema || len(properties) == 0 && out.Get("additionalProperties") == nil {
		out.Set("additionalProperties", value.Bool(true))
	}
	return out
}

// alternatives returns the choices of anyOf, with those of any choice in its place.
func alternatives(schema value.Dict) (all []value.Dict) {
	for _, item := range items(schema.Get("anyOf")) {
		if inner := alternatives(members(item)); inner != nil {
			all = append(all, inner...)
		} else {
			all = append(all, members(item))
		}
	}
	return all
}

// union returns one schema for choices of one type, with only the rules that all have.
func union(choices []value.Dict) value.Dict {
	if len(choices) == 0 {
		return nil
	}
	out := slices.Clone(choices[0])
	for _, choice := range choices[1:] {
		properties := slices.Clone(members(out.Get("properties")))
		for _, p := range members(choice.Get("properties")) {
			properties.Set(p.Key, either(members(properties.Get(p.Key)), members(p.Value)))
		}
		var both value.Dict
		for _, f := range out {
			switch other := choice.Get(f.Key); {
			case other == nil:
			case f.Key == "items":
				both.Set(f.Key, either(members(f.Value), members(other)))
			case f.Key == "enum":
				both.Set(f.Key, eitherOptions(items(f.Value), items(other)))
			case f.Key == "required":
				both.Set(f.Key, value.Strings(slices.DeleteFunc(scalars(f.Value), func(name string) bool { return !slices.Contains(scalars(other), name) })))
			case value.Equal(f.Value, other):
				both.Set(f.Key, f.Value)
			}
		}
		if out = both; properties != nil {
			out.Set("properties", properties)
		}
	}
	return tidy(out)
}

func typesOfOptions(options value.List) (types []string) {
	names := map[value.Kind]string{
		value.KindString: "string", value.KindInt: "number", value.KindFloat: "number", value.KindBool: "boolean",
		value.KindList: "array", value.KindDict: "object", value.KindNull: "null",
	}
	for _, option := range options {
		types = append(types, names[option.Kind()])
	}
	return types
}
