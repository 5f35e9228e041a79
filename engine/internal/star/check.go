package star

import (
	"slices"

	"github.com/mcpscript/mcpscript/engine/internal/script"
	"github.com/mcpscript/mcpscript/engine/internal/star/lower"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

func check(source script.File, modules []*builtin.Module, _ ...script.File) []*builtin.Error {
	names := newScope(modules, nil)
	f, uses, errs := compile(source, names)
	for _, use := range uses {
		errs = append(errs, f.checkMember(use, names)...)
	}
	return inOrder(errs)
}

// checkMember finds a module.name that the module lacks, and each option that the builtin does not take.
func (f *file) checkMember(use lower.Member, names *scope) (errs []*builtin.Error) {
	name, ours := use.Name.Name, names.module(use.Module)
	var members []string
	isPythons := false
	if use.Imported {
		members, isPythons = lower.PythonMembers(use.Module)
	}
	if slices.Contains(members, name) || ours == nil && !isPythons || name == "__name__" {
		return nil
	}
	if ours != nil {
		members = append(members, (&module{Module: ours}).AttrNames()...)
	}
	if !slices.Contains(members, name) {
		return append(errs, f.errorAt(use.Name.NamePos, noModuleMember(use.Module, name, members).Error(), ""))
	}
	if fn := builtin.FindFunc(names.modules, use.Module, name); fn != nil {
		for _, option := range use.Options {
			if err := fn.CheckOption(option); err != nil {
				errs = append(errs, f.errorAt(use.Call, use.Module+"."+name+": "+err.Error(), ""))
			}
		}
	}
	return errs
}
