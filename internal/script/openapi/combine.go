package openapi

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// merge adds a schema that holds as well. Of two plain keywords the first stays.
func merge(out *value.Dict, part value.Dict) {
	for _, f := range part {
		switch have := out.Get(f.Key); {
		case have == nil:
			out.Set(f.Key, f.Value)
		case f.Key == "required":
			out.Set(f.Key, value.Strings(unique(append(scalars(have), scalars(f.Value)...))))
		case f.Key == "items":
			out.Set(f.Key, merged(members(have), members(f.Value)))
		case f.Key == "properties":
			properties := slices.Clone(members(have))
			for _, p := range members(f.Value) {
				properties.Set(p.Key, merged(members(properties.Get(p.Key)), members(p.Value)))
			}
			out.Set(f.Key, properties)
		}
	}
}

func merged(first, second value.Dict) value.Dict {
	both := append(value.Dict{}, first...)
	merge(&both, second)
	return both
}

// addChoices adds the alternatives of oneOf or anyOf, in the simplest form that fits.
func (f *flattener) addChoices(out *value.Dict, given value.List) {
	var choices []value.Dict
	nullable := false
	for _, item := range given {
		if choice := without(f.schema(item), "readOnly"); choice.Get("type") == value.String("null") {
			nullable = true
		} else if !slices.ContainsFunc(choices, func(other value.Dict) bool { return value.Equal(other, choice) }) {
			choices = append(choices, choice)
		}
	}
	isBare := func(choice value.Dict) bool {
		return len(without(choice, "type", "description", "format")) == 0 && choice.Get("type") != nil
	}
	switch {
	case len(choices) == 0:
	case len(choices) == 1:
		merge(out, choices[0])
	case slices.ContainsFunc(choices, func(choice value.Dict) bool {
		return choice.Get("type") == nil && choice.Get("enum") == nil && choice.Get("anyOf") == nil
	}):
		// One of them allows anything, or only says what is required.
	case !slices.ContainsFunc(choices, func(choice value.Dict) bool { return !isBare(choice) }):
		var types []string
		for _, choice := range choices {
			types = append(types, typesOf(choice)...)
		}
		setTypes(out, types)
	default:
		list := make(value.List, len(choices))
		for i, choice := range choices {
			list[i] = choice
		}
		out.Set("anyOf", list)
	}
	if nullable {
		allowNull(out)
	}
}

// nameKinds tells the values of a discriminator, which were the names of the
// alternatives. They are not an enum, since documents often get them wrong.
func nameKinds(out *value.Dict, discriminator value.Dict, choices value.List) {
	name, kinds := scalar(discriminator.Get("propertyName")), members(discriminator.Get("mapping")).Keys()
	if len(kinds) == 0 {
		for _, choice := range choices {
			if ref := scalar(members(choice).Get("$ref")); ref != "" {
				kinds = append(kinds, path.Base(ref))
			}
		}
	}
	if name == "" || len(kinds) == 0 {
		return
	}
	for _, holder := range append(alternatives(*out), *out) {
		properties := members(holder.Get("properties"))
		if property := slices.Clone(members(properties.Get(name))); property != nil && property.Get("enum") == nil {
			describe(&property, strings.TrimSpace("One of: "+strings.Join(kinds, ", ")+". "+scalar(property.Get("description"))))
			properties.Set(name, property) // in place, since the name is there
		}
	}
}

// sets words which properties go together, for alternatives that were made one object.
func sets(choices []value.Dict) string {
	var all []string
	for _, choice := range choices {
		if names := members(choice.Get("properties")).Keys(); len(names) > 0 {
			all = append(all, "("+strings.Join(names, ", ")+")")
		}
	}
	if all = unique(all); len(all) < 2 {
		return ""
	}
	return "Its properties come from one of these sets: " + strings.Join(all, ", ") + "."
}

// asObject returns a flattened body's properties, if they can stand for it. Of
// alternatives that are all objects it takes every property, and requires those that all do.
func asObject(body value.Dict) (properties value.Dict, required []string, ok bool) {
	properties, required = slices.Clone(members(body.Get("properties"))), scalars(body.Get("required"))
	var always []string
	choices := slices.DeleteFunc(slices.Clone(items(body.Get("anyOf"))), func(choice value.Value) bool {
		return members(choice).Get("type") == value.String("null")
	})
	for i, choice := range choices {
		more, needed, ok := asObject(members(choice))
		if !ok {
			return nil, nil, false
		}
		for _, p := range more {
			properties.Set(p.Key, either(members(properties.Get(p.Key)), members(p.Value)))
		}
		if i == 0 {
			always = needed
		}
		always = slices.DeleteFunc(always, func(name string) bool { return !slices.Contains(needed, name) })
	}
	return properties, append(required, always...), len(properties) > 0 && body.Get("additionalProperties") == nil
}

// either returns a schema that allows what one of two does. first may be nil.
func either(first, second value.Dict) value.Dict {
	rules := func(schema value.Dict, but ...string) value.Dict {
		return without(schema, append(but, "description")...)
	}
	switch {
	case first == nil:
		return second
	case value.Equal(rules(first), rules(second)):
		return first
	case first.Get("enum") != nil && second.Get("enum") != nil && value.Equal(rules(first, "enum"), rules(second, "enum")):
		both := slices.Clone(first)
		both.Set("enum", eitherOptions(items(first.Get("enum")), items(second.Get("enum"))))
		return both
	}
	return value.Dict{value.F("anyOf", value.List{first, second})}
}

func eitherOptions(first, second value.List) value.List {
	options := slices.Clone(first)
	for _, option := range second {
		if !slices.ContainsFunc(options, func(other value.Value) bool { return value.Equal(other, option) }) {
			options = append(options, option)
		}
	}
	return options
}

// tidy drops, at every level, the names in "required" that no property has, which
// some hosts refuse. They are left by a read-only property in another part of an allOf.
func tidy(schema value.Dict) value.Dict {
	out, properties := without(schema, "readOnly"), members(schema.Get("properties"))
	names := slices.DeleteFunc(scalars(schema.Get("required")), func(name string) bool { return properties.Get(name) == nil })
	if len(names) == 0 {
		out = without(out, "required")
	} else {
		out.Set("required", value.Strings(names))
	}
	return withChildren(out, tidy)
}

// withChildren replaces each schema that a flattened one holds directly.
func withChildren(schema value.Dict, change func(value.Dict) value.Dict) value.Dict {
	for i, f := range schema {
		switch f.Key {
		case "items", "additionalProperties":
			if child, isSchema := f.Value.(value.Dict); isSchema {
				schema[i].Value = change(child)
			}
		case "anyOf":
			choices := slices.Clone(items(f.Value))
			for j := range choices {
				choices[j] = change(members(choices[j]))
			}
			schema[i].Value = choices
		case "properties":
			properties := slices.Clone(members(f.Value))
			for j := range properties {
				properties[j].Value = change(members(properties[j].Value))
			}
			schema[i].Value = properties
		}
	}
	return schema
}
