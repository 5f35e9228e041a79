package openapi

import (
	"slices"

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
	out := make(value.Dict, 0, len(schema))
	for _, f := range schema {
		switch f.Key {
		case "required":
			properties := members(schema.Get("properties"))
			names := slices.DeleteFunc(scalars(f.Value), func(name string) bool { return properties.Get(name) == nil })
			if f.Value = value.Strings(names); len(names) == 0 {
				continue
			}
		case "readOnly":
			continue
		case "items", "additionalProperties":
			f.Value = tidy(members(f.Value))
		case "anyOf":
			choices := slices.Clone(items(f.Value))
			for i := range choices {
				choices[i] = tidy(members(choices[i]))
			}
			f.Value = choices
		case "properties":
			properties := slices.Clone(members(f.Value))
			for i := range properties {
				properties[i].Value = tidy(members(properties[i].Value))
			}
			f.Value = properties
		}
		out = append(out, f)
	}
	return out
}
