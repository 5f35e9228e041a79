// Package port writes a Go module that serves what scripts declare, forwarding
// to the scripts whatever has not been rewritten in Go.
package port

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/sys/samepath"
)

// Options say where the module goes, and how it serves the scripts.
type Options struct {
	Dir                string
	Paths, Flags, Args []string // as `mcpscript serve` takes them, here
}

// A Change is one thing that Write did or found.
type Change struct {
	Verb   string // Added, Updated, Kept or Removed
	File   string
	Detail string
}

// The verbs of a Change.
const (
	Added   = "added"
	Updated = "updated" // the file had no edits
	Kept    = "kept"    // the file has edits, and should follow a change
	Removed = "removed" // from the script; the file stays
)

// Write writes the module, or brings it up to date without overwriting an edit.
// It returns what it did even when it fails.
func Write(catalog *backend.Catalog, options Options) ([]Change, error) {
	p, err := open(options.Dir)
	if err != nil {
		return nil, err
	}
	p.Module = cmp.Or(p.Module, moduleName(catalog.Name))
	p.module = module{
		catalog: catalog, name: p.Module, importPath: cmp.Or(p.importPath(), p.Module),
		flags: flagsFromModule(p.dir, options.Flags), args: options.Args,
	}
	for _, path := range options.Paths {
		p.module.paths = append(p.module.paths, fromModule(p.dir, path))
	}
	if err = p.writeModule(); err == nil {
		err = p.writeHandlers(handlersOf(catalog))
	}
	return p.changes, errors.Join(err, p.save(p.dir))
}

// A porter is one run of Write.
type porter struct {
	folder
	*record
	module  module
	changes []Change
}

func open(dir string) (p *porter, err error) {
	p = &porter{}
	if p.record, err = readRecord(dir); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	if dir, err = samepath.Abs(dir); err != nil {
		return nil, err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	p.folder, err = readFolder(dir)
	return p, err
}

func (p *porter) writeModule() error {
	files, err := p.module.files()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err != nil {
			break
		}
		e := p.entryFor(entry{File: name}, func(e *entry) bool { return e.Kind == "" && e.File == name })
		err = p.put(e, files[name], "")
	}
	return err
}

func (p *porter) writeHandlers(handlers []handler) error {
	current := map[*entry]bool{}
	for _, h := range handlers {
		name := string([]rune(h.name)) // as JSON keeps it
		e := p.entryFor(entry{Kind: h.kind, Name: name}, func(e *entry) bool { return e.Kind == h.kind && e.Name == name && !current[e] })
		if err := p.writeHandler(h, e); err != nil {
			return err
		}
		current[e] = true
	}
	p.Entries = slices.DeleteFunc(p.Entries, func(e *entry) bool {
		if e.Kind == "" || current[e] {
			return false
		}
		if p.locate(e); p.has(e.File) {
			p.report(Removed, e, fmt.Sprintf("the script no longer has the %s %q; delete the file, unless Go is to serve it", e.Kind, e.Name))
		}
		return !p.has(e.File)
	})
	return nil
}

// locate follows a handler whose file has been renamed.
func (p *porter) locate(e *entry) {
	if !p.has(e.File) {
		e.File = cmp.Or(p.owners[e.Function], e.File)
	}
}

func (p *porter) writeHandler(h handler, e *entry) error {
	if e.File == "" {
		e.File, e.Function = p.newFile(h), "handle"+cmp.Or(camel(h.label), "Unnamed")
		if h.kind != "tool" {
			e.Function += camel(h.kind)
		}
	} else {
		p.locate(e)
	}
	s := &scope{file: e.File, owners: p.owners, claimed: map[string]bool{}}
	e.Function = s.claim(e.Function)
	text, err := h.file(s, e.Function, p.module.importPath)
	if err != nil {
		return err
	}
	parts := map[string]string{}
	for name, part := range h.parts {
		parts[name] = digest(part)
	}
	detail := fmt.Sprintf("%s %q", e.Kind, e.Name)
	if changed := differences(e.Parts, parts); changed != "" && e.Parts != nil {
		detail += ": " + changed
	}
	// A change that could not be handed over is still news the next time.
	if err = p.put(e, text, detail); e.Digest == p.fingerprint(text) {
		e.Parts = parts
	}
	return err
}

// fingerprint is a file's digest, whatever the module is called now.
func (p *porter) fingerprint(text string) string {
	return digest(strings.ReplaceAll(text, `"`+p.module.importPath+"/internal/", `"`))
}

// put makes text the content of e's file, unless that would lose an edit.
func (p *porter) put(e *entry, text, detail string) (err error) {
	wanted, onDisk := p.fingerprint(text), p.fingerprint(p.read(e.File))
	switch {
	case !p.has(e.File):
		err = p.replace(Added, e, text, detail)
	case onDisk == wanted:
	case onDisk == e.Digest:
		err = p.replace(Updated, e, text, detail)
	case wanted != e.Digest:
		return p.offer(e, text, detail)
	case p.has(e.File + ".new"):
		p.report(Kept, e, "merge "+e.File+".new into it, then delete that")
	}
	if err == nil {
		e.Digest = wanted
	}
	return err
}

func (p *porter) replace(verb string, e *entry, text, detail string) error {
	err := replaceFile(p.path(e.File), text)
	if err == nil {
		p.report(verb, e, detail)
	}
	return err
}

// offer puts text beside a file that has edits.
func (p *porter) offer(e *entry, text, detail string) error {
	name := e.File + ".new"
	if detail != "" {
		detail += "; "
	}
	if p.has(name) && p.fingerprint(p.read(name)) != e.Offered {
		p.report(Kept, e, detail+name+" has edits too: move it away and port again")
		return nil
	}
	if err := replaceFile(p.path(name), text); err != nil {
		return err
	}
	e.Digest, e.Offered = p.fingerprint(text), p.fingerprint(text)
	p.report(Kept, e, detail+"it has edits, so the new text is in "+name)
	return nil
}

func (p *porter) report(verb string, e *entry, detail string) {
	p.changes = append(p.changes, Change{verb, e.File, detail})
}
