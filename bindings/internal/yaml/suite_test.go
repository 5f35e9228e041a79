package yaml

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

// YAML_TEST_SUITE names a checkout of the branch "data" of github.com/yaml/yaml-test-suite.
func TestOfficialSuite(t *testing.T) {
	dir := os.Getenv("YAML_TEST_SUITE")
	if dir == "" {
		t.Skip("YAML_TEST_SUITE is not set")
	}
	single, _ := filepath.Glob(filepath.Join(dir, "[0-9A-Z]???", "in.json"))
	grouped, _ := filepath.Glob(filepath.Join(dir, "[0-9A-Z]???", "*", "in.json"))
	right, refused := 0, 0
	for _, path := range append(single, grouped...) {
		folder := filepath.Dir(path)
		if _, err := os.Stat(filepath.Join(folder, "error")); err == nil {
			continue
		}
		read, err := documents(t.Context(), testkit.ReadFile(t, filepath.Join(folder, "in.yaml")), true)
		if err != nil {
			refused++
			t.Logf("%s: %v", folder, err)
			continue
		}
		var ours []byte
		for _, v := range read {
			ours, err = value.AppendJSON(append(ours, ' '), v)
			testkit.Must(t, err)
		}
		want := testkit.ReadFile(t, path)
		if strings.Contains(testkit.ReadFile(t, filepath.Join(folder, "in.yaml")), "!!binary") {
			want = strings.ReplaceAll(want, `\n`, "") // bytes come back as base64 on one line
		}
		if reflect.DeepEqual(decoded(t, ours), decoded(t, []byte(want))) {
			right++
		} else {
			t.Errorf("%s: got %s, want %s", folder, ours, want)
		}
	}
	if t.Logf("%d right, %d refused", right, refused); right < 260 {
		t.Error("want at least 260 right")
	}
}

// decoded decodes a series of JSON values, without empty documents and the
// {"!tag": value} that stands for an application's tag.
func decoded(t *testing.T, text []byte) (all []any) {
	for decoder := json.NewDecoder(bytes.NewReader(text)); decoder.More(); {
		var v any
		testkit.Must(t, decoder.Decode(&v))
		if v != nil {
			all = append(all, withoutTags(v))
		}
	}
	return all
}

func withoutTags(v any) any {
	switch v := v.(type) {
	case []any:
		for i := range v {
			v[i] = withoutTags(v[i])
		}
	case map[string]any:
		for key := range v {
			if v[key] = withoutTags(v[key]); len(v) == 1 && (strings.HasPrefix(key, "!") || strings.HasPrefix(key, "tag:")) {
				return v[key]
			}
		}
	}
	return v
}
