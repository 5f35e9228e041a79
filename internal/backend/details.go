package backend

import (
	"cmp"
	"encoding/json"
	"time"
)

// Details are the optional members that the server, its declarations and
// content blocks have in common.
type Details struct {
	Meta        json.RawMessage `json:"_meta,omitempty"` // a compact object, under the name that has its keys masked too
	Icons       json.RawMessage `json:",omitempty"`      // a compact array
	Annotations Annotations     `json:",omitzero"`       // of a resource or a block
}

// Annotations tell a client how to use a resource or a block.
type Annotations struct {
	Audience     []string `json:"audience,omitempty"`
	Priority     *float64 `json:"priority,omitempty"`
	LastModified string   `json:"lastModified,omitempty"`
}

// AppendTo adds the members that a revision has to an open JSON object that is not empty.
func (d *Details) AppendTo(dst []byte, revision Features) []byte {
	a := d.Annotations
	if !revision.Has(Metadata) {
		a.LastModified = ""
	}
	if len(a.Audience) > 0 || a.Priority != nil || a.LastModified != "" {
		encoded, _ := json.Marshal(a) // its number is finite
		dst = append(append(dst, `,"annotations":`...), encoded...)
	}
	if len(d.Icons) > 0 && revision.Has(Icons) {
		dst = append(append(dst, `,"icons":`...), d.Icons...)
	}
	if len(d.Meta) > 0 && revision.Has(Metadata) {
		dst = append(append(dst, `,"_meta":`...), d.Meta...)
	}
	return dst
}

// Cache says how long a result may be kept, and by whom.
type Cache struct {
	TTL    time.Duration
	Public bool // it is the same for every caller
}

// About is what a server says of itself, besides its name and version.
type About struct {
	Title, Description, WebsiteURL string
	Details
	ListTTL time.Duration // how long its lists may be kept
}

// Or fills in from other whatever a lacks.
func (a About) Or(other About) About {
	a.Title, a.Description = cmp.Or(a.Title, other.Title), cmp.Or(a.Description, other.Description)
	a.WebsiteURL, a.ListTTL = cmp.Or(a.WebsiteURL, other.WebsiteURL), cmp.Or(a.ListTTL, other.ListTTL)
	if a.Meta == nil {
		a.Meta = other.Meta
	}
	if a.Icons == nil {
		a.Icons = other.Icons
	}
	return a
}
