package patch

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/patch/document"
	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file writes new values as generate would: ids as references, and long bodies in files.

// linker finds what the code of one module instance can refer to.
type linker struct {
	*mappings.Linker
	// outputs holds the outputs of the module's calls by their values.
	outputs map[string]model.Path
	// texts holds the value of each reference that the linker may give.
	texts map[model.Reference]string
}

// outputType stands for the type in the address of an object that is referred to through a module's output.
// The name is then the call's, and the key the output's value.
const outputType = "module"

func (r *run) linker(module *config.ModuleInstance) *linker {
	if r.linkers[module.Address] != nil {
		return r.linkers[module.Address]
	}
	if r.linkers == nil {
		r.linkers = map[addrs.Module]*linker{}
	}
	directory := r.catalog.NewDirectory(r.Check.Survey.Inventory.Roots, r.items)
	l := &linker{Linker: directory.NewLinker(), outputs: module.OutputsByValue(), texts: map[model.Reference]string{}}
	if slices.ContainsFunc(r.items, func(item *mappings.Item) bool { return len(item.Exports) > 0 }) {
		r.addExports(l, module)
	}
	r.linkers[module.Address] = l
	return l
}

// addExports tells a module's linker what can be referred to, and which references would close a cycle.
func (r *run) addExports(l *linker, module *config.ModuleInstance) {
	reads := r.code.graph(module.Module).reads
	for _, owner := range slices.Sorted(maps.Keys(reads)) {
		for _, name := range reads[owner] {
			if !strings.Contains(owner, " ") {
				l.Depend(blockAddress(owner), blockAddress(name))
			}
		}
	}
	for _, h := range r.holdings() {
		for attribute, value := range h.item.Exports {
			if h.stored.Text(attribute) == value {
				l.export(h.item, attribute, h.instance.Address, module.Address)
			}
		}
	}
}

func blockAddress(name string) model.Address {
	kind, rest, _ := strings.Cut(name, ".")
	return model.Address{Type: kind, Name: rest}
}

// export lets a module's code refer to an instance that is its own, or whose attribute one of its calls gives out.
func (l *linker) export(item *mappings.Item, attribute string, instance addrs.Address, module addrs.Module) {
	value := item.Exports[attribute]
	key, isKeyed := instance.Key.Text()
	var at model.Address
	switch output := l.outputs[value]; {
	case instance.Module == module && (instance.Key == addrs.NoKey || (isKeyed && key != "")):
		at = model.Address{Type: instance.Type, Name: instance.Name, Key: key}
	case instance.Module != module && output != nil:
		at = model.Address{Type: outputType, Name: output[1].Name, Key: value}
	default:
		return
	}
	l.Export(item, attribute, at)
	l.texts[model.Reference{To: at, Attribute: attribute}] = value
}

// throughOutputs spells the references that go through a module's output.
func (l *linker) throughOutputs(value model.Value) model.Value {
	return model.MapLeaves(value, nil, func(_ model.Path, leaf model.Value) model.Value {
		if reference, isReference := leaf.(model.Reference); isReference && reference.To.Type == outputType {
			return model.Code(l.outputs[reference.To.Key].String())
		}
		return leaf
	})
}

// expressions adds what generate writes in place of each text within a linked value.
func (l *linker) expressions(linked model.Value, found map[model.Value]model.Value) {
	switch linked := linked.(type) {
	case model.Object:
		for _, member := range linked {
			l.expressions(member, found)
		}
	case model.List, model.Blocks:
		for _, element := range elementsOf(linked) {
			l.expressions(element, found)
		}
	case model.Reference, model.Template, model.File, model.Call:
		plain := model.MapLeaves(linked, nil, func(_ model.Path, leaf model.Value) model.Value {
			if reference, isReference := leaf.(model.Reference); isReference {
				return model.String(l.texts[reference])
			}
			return leaf
		})
		if text, isText := literally(plain).(model.String); isText {
			found[text] = l.throughOutputs(linked)
		}
	}
}

// dressed returns some edits for a task with their values as the code in each place can have them, and
// with the edits that make the files which those read. module is the innermost that the edits may be in.
func (r *run) dressed(t *task, module *config.ModuleInstance, edits []document.Edit) []document.Edit {
	if t.item == nil {
		return edits
	}
	edits = slices.Clone(edits)
	for i, edit := range edits {
		edits[i].Order = t.item.Style().Order
		owner := module
		for owner != nil && !slices.Contains(owner.Module.Files, edit.Node.Document.Name) {
			owner = owner.Parent
		}
		if owner == nil || !edit.Node.MayCall() || edit.Node.IsPart() || !model.Holds[model.String](edit.Value) {
			continue
		}
		edits[i].Value = r.withExpressions(t, owner, edit)
		edits = append(edits, r.newBodies(owner, edits[i].Value)...)
	}
	return edits
}

func (r *run) withExpressions(t *task, module *config.ModuleInstance, edit document.Edit) model.Value {
	top := edit.Node.Top()
	owner := ownerOf(top.Key, top.Labels)
	if name, _ := pathTo(edit.Node); top.Key == "locals" {
		owner = "local." + name
	}
	l := r.linker(module)
	found := map[model.Value]model.Value{}
	for _, item := range append(r.inlineMembers(t), t.item) {
		l.expressions(l.Resource(item, blockAddress(owner)).Attributes, found)
	}
	// A string stays one: only what is new gets a file, or a call of jsonencode.
	wasText := edit.Node.IsText()
	return model.MapLeaves(edit.Value, nil, func(_ model.Path, leaf model.Value) model.Value {
		_, isText := leaf.(model.String)
		if !isText || found[leaf] == nil {
			return leaf
		}
		_, isCall := found[leaf].(model.Call)
		body, isBody := found[leaf].(model.File)
		if (edit.Replaces() && wasText && (isCall || isBody)) || (isBody && !r.mayWrite(module, body)) {
			return leaf
		}
		return found[leaf]
	})
}

// inlineMembers returns the live objects that are listed under a task's, if its code lists any within itself.
func (r *run) inlineMembers(t *task) []*mappings.Item {
	if !slices.ContainsFunc(t.source().Changes, func(change drift.Change) bool { return change.Member }) {
		return nil
	}
	if r.children == nil {
		r.children = map[listed][]*mappings.Item{}
		for _, item := range r.items {
			parent := listed{item.Type.Parent, item.Root.ID, item.ParentID}
			r.children[parent] = append(r.children[parent], item)
		}
	}
	return slices.Clone(r.children[listed{t.item.Type.Name, t.item.Root.ID, t.item.ObjectID}])
}

// mayWrite reports whether a body's file is free, or holds that body already.
func (r *run) mayWrite(module *config.ModuleInstance, body model.File) bool {
	name := r.bodyName(module, body)
	old, err := workspace.ReadFile(r.dir, name)
	if edited, isEdited := r.code.files[name]; isEdited {
		old = edited
	}
	isFree := err == nil && (old == nil || string(old) == body.Content)
	return isFree && isPlainText([]byte(body.Content)) && r.code.obstacle(name) == ""
}

func (r *run) bodyName(module *config.ModuleInstance, body model.File) string {
	if module.Parent == nil {
		return body.Path
	}
	return path.Join(module.Module.Dir, body.Path)
}

// newBodies returns the edits that make the files which new code reads.
func (r *run) newBodies(module *config.ModuleInstance, value model.Value) []document.Edit {
	var edits []document.Edit
	for body := range model.Find[model.File](value) {
		if name := r.bodyName(module, body); r.code.isAbsent(name) {
			edits = append(edits, r.code.data(name, document.Text).Root.Replace(model.String(body.Content)))
		}
	}
	return edits
}
