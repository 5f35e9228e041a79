package mcp

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/bindings/internal/arg"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/content"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

type metaArg struct {
	Meta value.Dict `arg:"meta,optional" doc:"its _meta, for hosts and extensions"`
}

type iconsArg struct {
	Icons []value.Value `arg:"icons,optional" doc:"each a URL, an image beside the script, or a dict of that as \"src\" with \"mimeType\", \"sizes\" and \"theme\""`
}

type annotationsArg struct {
	Annotations value.Dict `arg:"annotations,optional" doc:"\"audience\" (\"user\", \"assistant\" or both), \"priority\" from 0 to 1, and \"lastModified\" in ISO 8601"`
}

// detailsOf checks the options of those three names, any of which may be nil.
func detailsOf(c *builtin.Call, meta value.Dict, icons []value.Value, annotations value.Dict) (d backend.Details, err error) {
	if d.Meta, err = encodeMeta(meta); err != nil {
		return d, value.AtKey(err, "meta")
	}
	if d.Icons, err = encodeIcons(c, icons); err != nil {
		return d, value.AtKey(err, "icons")
	}
	if d.Annotations, err = annotationsOf(annotations); err != nil {
		return d, value.AtKey(err, "annotations")
	}
	return d, nil
}

func encodeMeta(meta value.Dict) ([]byte, error) {
	if len(meta) == 0 {
		return nil, nil
	}
	if meta.Get("io.modelcontextprotocol/serverInfo") != nil {
		return nil, errors.New("the key io.modelcontextprotocol/serverInfo is the server's own\nset what it holds with mcp.server")
	}
	return value.AppendJSON(nil, meta)
}

// checkKeys refuses a key that would do nothing.
func checkKeys(d value.Dict, known ...string) error {
	for _, f := range d {
		if !slices.Contains(known, f.Key) {
			return fmt.Errorf("there is no key %q%s\nthe keys are %s", f.Key, suggest.Hint(f.Key, known), strings.Join(known, ", "))
		}
	}
	return nil
}

// oneOrMore reads a string, or a list of them.
func oneOrMore(v value.Value) ([]string, error) {
	if one, err := builtin.AsString(v); err == nil {
		return []string{one}, nil
	}
	return builtin.AsStrings(v)
}

// oneOf reads a string that must be one of choices.
func oneOf(v value.Value, choices ...string) (string, error) {
	text, err := builtin.AsString(v)
	if err == nil && !slices.Contains(choices, text) {
		err = fmt.Errorf(`want "%s", got %.40q`, strings.Join(choices, `" or "`), text)
	}
	return text, err
}

// eachField reads a dict whose keys are all known. A null counts as omitted.
func eachField(d value.Dict, known []string, read func(key string, v value.Value) error) error {
	if err := checkKeys(d, known...); err != nil {
		return err
	}
	for _, f := range d {
		if f.Value.Kind() == value.KindNull {
			continue
		}
		if err := read(f.Key, f.Value); err != nil {
			return value.AtKey(err, f.Key)
		}
	}
	return nil
}

func annotationsOf(given value.Dict) (a backend.Annotations, err error) {
	if len(given) == 0 {
		return a, nil
	}
	err = eachField(given, []string{"audience", "priority", "lastModified"}, func(key string, v value.Value) (err error) {
		switch key {
		case "audience":
			a.Audience, err = oneOrMore(v)
			for i := 0; err == nil && i < len(a.Audience); i++ {
				_, err = oneOf(value.String(a.Audience[i]), "user", "assistant")
			}
		case "priority":
			a.Priority = new(float64)
			if *a.Priority, err = builtin.AsFloat(v); err == nil && (*a.Priority < 0 || *a.Priority > 1 || math.IsNaN(*a.Priority)) {
				err = fmt.Errorf("want 0 to 1, got %v", *a.Priority)
			}
		default:
			a.LastModified, err = timestamp(v)
		}
		return err
	})
	return a, err
}

// timestamp also takes seconds since 1970, which is how scripts get times.
func timestamp(v value.Value) (string, error) {
	const year10000 = 253402300800
	if seconds, err := builtin.AsFloat(v); err == nil && seconds >= 0 && seconds < year10000 {
		return time.Unix(int64(seconds), 0).UTC().Format(time.RFC3339), nil
	}
	text, _ := builtin.AsString(v)
	if _, err := time.Parse(time.RFC3339, text); err != nil {
		return "", errors.New(`want seconds since 1970, or a time with its zone such as "2025-01-12T15:00:58Z"`)
	}
	return text, nil
}

func encodeIcons(c *builtin.Call, given []value.Value) ([]byte, error) {
	if len(given) == 0 {
		return nil, nil
	}
	icons := make(value.List, len(given))
	for i, v := range given {
		var err error
		if icons[i], err = iconOf(c, v); err != nil {
			return nil, value.AtIndex(err, i)
		}
	}
	encoded, err := value.Format{MaxBytes: limits.IconBytes}.Append(nil, icons)
	if errors.Is(err, value.ErrTooLarge) || len(encoded) > limits.IconBytes {
		return nil, fmt.Errorf("they take more than %d KiB, and are sent with every list\nuse smaller images, or URLs", limits.IconBytes>>10)
	}
	return encoded, err
}

var iconSize = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(any|\d+x\d+)$`) })

func iconOf(c *builtin.Call, v value.Value) (icon value.Dict, err error) {
	given := value.Dict{value.F("src", v)}
	if v.Kind() != value.KindString {
		if given, err = builtin.AsDict(v); err != nil {
			return nil, builtin.Mismatch("a string or a dict", v)
		}
	}
	err = eachField(given, []string{"src", "mimeType", "sizes", "theme"}, func(key string, v value.Value) error {
		if key == "sizes" {
			sizes, err := oneOrMore(v)
			if i := slices.IndexFunc(sizes, func(size string) bool { return !iconSize().MatchString(size) }); i >= 0 {
				return fmt.Errorf(`want "any" or a size such as "48x48", got %.40q`, sizes[i])
			}
			icon.Set(key, value.Strings(sizes))
			return err
		}
		text, err := builtin.AsString(v)
		if err == nil && key == "src" {
			text, err = iconURL(c, text)
		} else if key == "theme" {
			_, err = oneOf(v, "light", "dark")
		}
		icon.Set(key, value.String(text))
		return err
	})
	if err == nil && icon.Get("src") == nil {
		err = errors.New(`it needs "src"`)
	}
	return icon, err
}

// iconURL makes a file into a data URL.
func iconURL(c *builtin.Call, src string) (string, error) {
	if strings.HasPrefix(src, "data:") {
		return src, nil
	}
	if strings.Contains(src, "://") {
		return src, checkWebURL(src)
	}
	if !c.Loading() {
		return "", fmt.Errorf("want a URL, got %.100q\na file can be an icon only at the top level", src)
	}
	data, err := c.Script.ReadAsset(src)
	if err != nil {
		return "", err
	}
	mimeType := content.Sniff(string(data))
	if !strings.HasPrefix(mimeType, "image/") {
		return "", fmt.Errorf("%s looks like %s, not an image", src, mimeType)
	}
	return "data:" + mimeType + ";base64," + base64.StdEncoding.EncodeToString(data), nil
}

func checkWebURL(text string) error {
	if u, err := url.Parse(text); err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Host == "" || strings.Contains(text, " ") {
		return fmt.Errorf("want an https or http URL, with no spaces, got %.100q", text)
	}
	return nil
}

func ttlOf(seconds float64) (time.Duration, error) {
	if valid := seconds >= 0 && seconds <= limits.CacheLife.Seconds(); !valid {
		return 0, fmt.Errorf("ttl: want seconds, from 0 to %.0f, got %v", limits.CacheLife.Seconds(), seconds)
	}
	return arg.Duration(seconds), nil
}

func checkSize(size *int) error {
	if size != nil && *size < 0 {
		return fmt.Errorf("size: want a number of bytes, got %d", *size)
	}
	return nil
}

type aboutArgs struct {
	Title       string `arg:"title,optional" doc:"a name for people to read"`
	Description string `arg:"description,optional" doc:"what it is for, for people to read"`
	WebsiteURL  string `arg:"website_url,optional" doc:"its home page"`
	iconsArg
	metaArg
	TTL float64 `arg:"ttl,optional" doc:"seconds that a client may keep its lists without asking again"`
}

func (a aboutArgs) about(c *builtin.Call) (about backend.About, err error) {
	about = backend.About{Title: a.Title, Description: a.Description, WebsiteURL: a.WebsiteURL}
	if a.WebsiteURL != "" {
		if err := checkWebURL(a.WebsiteURL); err != nil {
			return about, value.AtKey(err, "website_url")
		}
	}
	var ttlErr error
	about.ListTTL, ttlErr = ttlOf(a.TTL)
	about.Details, err = detailsOf(c, a.Meta, a.Icons, nil)
	return about, cmp.Or(err, ttlErr)
}
