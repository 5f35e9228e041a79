package search

import (
	"testing"

	"github.com/mcpscript/mcpscript/internal/backend"
)

func TestTheBestToolComesFirst(t *testing.T) {
	index := NewIndex([]backend.Tool{
		{Name: "listPetOwners", Description: "Lists the people who own a pet."},
		{Name: "listPets", Description: "Lists pets."},
		{Name: "createPet", Description: "Adds a pet. It is refused for a closed category."},
		{Name: "get_repository"},
		{Name: "do_it"},
		{Name: "weather", Description: "查询城市天气"},
		{Name: "secret", Description: "Lists pets."},
	})
	for query, want := range map[string]string{
		"show pets":     "listPets",
		"LISTING OWNER": "listPetOwners",
		"new pet":       "createPet",
		"categories":    "createPet",
		"repo":          "get_repository",
		"do_it":         "do_it",
		"天气":            "weather",
		"secret":        "",
		"":              "",
	} {
		got := ""
		if found := index.Find(query, func(tool *backend.Tool) bool { return tool.Name != "secret" }); found != nil {
			got = found[0].Name
		}
		if got != want {
			t.Errorf("%q finds %q, want %q", query, got, want)
		}
	}
}
