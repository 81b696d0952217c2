package patch

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/import-infra/import-infra/cmd/internal/patch/document"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

// An import block is ignored while the state has its address, and a removed block cannot name an address that
// the code still declares. So the code of an object that was deleted and made anew gets another address: the
// old one is forgotten, and the new one imported.

// reimport gives the code of each such object its successor's id.
func (r *run) reimport() error {
	if !slices.ContainsFunc(r.tasks, func(t *task) bool { return t.successor != nil }) {
		return nil
	}
	w := &reimporter{adder: r.newAdder(), imports: r.importsFile(), taken: map[addrs.Address]bool{}}
	var tasks []*task
	var goals []*goal
	for _, t := range r.tasks {
		if t.successor == nil {
			continue
		}
		instance, why := r.locate(t)
		_, isAwaited := w.awaiting(t.successor.item)
		switch {
		case why.text != "":
			t.refuse(why)
		case instance == nil || isAwaited: // someone has begun to part the two
			t.successor.predecessor = nil
			t.successor = nil
		default:
			tasks = append(tasks, t)
			goals = append(goals, w.goalFor(t, instance))
		}
	}
	r.reach(goals, nil)
	for i, t := range tasks {
		if goals[i].accepted == nil {
			t.refuse(reason{text: whyNotReimported(t, goals[i].why.text), place: goals[i].why.place})
			continue
		}
		t.isPatched = true
		t.successor.isPatched = true
		t.successor.resource = t.resource
		t.successor.address = goals[i].accepted.target
		t.successor.isHome = r.lock.isGenerated(t.id())
	}
	return nil
}

func whyNotReimported(t *task, cause string) string {
	if cause == "" {
		cause = "its address cannot be changed for an import block to take effect"
	}
	address := console.ShellWord(t.address.String())
	return "it was deleted and made anew, but " + cause + "; run `tofu state rm " + address + "` and `tofu import " +
		address + " " + console.ShellWord(t.successor.ID) + "`"
}

type reimporter struct {
	*adder
	imports *importsFile
	taken   map[addrs.Address]bool
}

func (w *reimporter) goalFor(t *task, instance *config.Instance) *goal {
	p := w.newProposer(t, instance)
	successor := t.successor
	w.fit(successor.item, instance.Provider())
	g := &goal{address: t.address, why: reason{text: w.whyNotImportable(successor), place: p.placeOfInstance()}}
	if g.why.text != "" {
		return g
	}
	if instance.Address.Key == addrs.NoKey {
		w.renameBlock(p)
	}
	if isRepeated(instance) {
		w.renameKey(p)
	}
	for _, c := range p.candidates {
		w.taken[c.target] = true
		c.kind = instance.Resource.Address.String()
		// With the old values at the new address, nothing else may differ.
		c.objects = config.State{c.target: t.resource.Attributes}
		c.edits = slices.Concat(c.edits, w.directivesTo(instance, false), w.forgetting(t))
		c.edits = append(c.edits, w.importEdit(w.imports, c.target, successor.item.ImportID, instance.Provider()))
		g.candidates = append(g.candidates, c)
	}
	g.judge = func(tried *trial, c *candidate) (bool, reason) {
		before, after := tried.before.inventory().digests, tried.after.inventory().digests
		if tried.has(t.address) || !tried.has(c.target) || after[c.target] != before[t.address] {
			return false, reason{}
		}
		if at, isRead := tried.after.referenceTo(t.address); isRead {
			return false, reason{text: "the code here refers to its address", place: at}
		}
		tried.claimed[t.address] = true
		tried.claimed[importOf(t.address)] = true
		tried.claim(c.target, successor.item)
		return true, reason{}
	}
	return g
}

// freeAddress returns the one that generate would give, if the old one was generate's, or else the first that
// change makes of a numbered name and that nothing has.
func (w *reimporter) freeAddress(
	t *task, old, generated string, change func(name string) addrs.Address,
) (string, addrs.Address) {
	names := model.Names{old: true}
	name := generated
	if !w.lock.isGenerated(t.id()) || name == "" {
		name = names.Claim(old)
	}
	for {
		address := change(name)
		isOtherBlock := address.Key == addrs.NoKey && t.address.Name != address.Name
		isDeclared := w.code.root.Instance(address) != nil || (isOtherBlock && w.code.Resource(address) != nil)
		if !isDeclared && !w.taken[address] && w.isFree(address, t.successor.item.ID()) {
			return name, address
		}
		name = names.Claim(old)
	}
}

// renameBlock proposes another name for a block that has no other instance, and for each reference to it.
func (w *reimporter) renameBlock(p *proposer) {
	resource := p.instance.Resource
	block := w.code.block(resource.Block)
	hasSeveral := len(w.code.inventory().instances[resource.Block]) > 1
	if block == nil || block.Kind != document.Body || len(resource.Overrides) > 0 || hasSeveral {
		return
	}
	generated := p.task.successor.item.Name.Label
	name, target := w.freeAddress(p.task, resource.Address.Name, generated, func(name string) addrs.Address {
		return addrs.Address{Module: p.instance.Address.Module, Type: resource.Address.Type, Name: name}
	})
	edits := []document.Edit{block.Rename(name)}
	old := resource.Address.String()
	for _, use := range w.code.graph(p.instance.Module.Module).uses[old] {
		node := w.code.nodeAt(use.SourceRange())
		if rest, isReference := strings.CutPrefix(node.Source(), old); isReference {
			edits = append(edits, node.Replace(model.Code(resource.Address.Type+"."+name+rest)))
		}
	}
	p.propose(nil, edits...).target = target
}

// renameKey proposes another key for the instance, where its key is written for no other purpose.
func (w *reimporter) renameKey(p *proposer) {
	address := p.instance.Address
	key, isOwnKey := address.Key.Text()
	if !isOwnKey {
		key, _ = p.instance.Module.Key.Text()
	}
	rename := func(old string, edit func(name string) document.Edit) {
		if old == "" || !strings.Contains(key, old) {
			return
		}
		generated := p.task.successor.item.Name.Key
		name, target := w.freeAddress(p.task, old, generated, func(name string) addrs.Address {
			renamed := address
			fresh := addrs.StringKey(strings.Replace(key, old, name, 1))
			if module := p.instance.Module; isOwnKey {
				renamed.Key = fresh
			} else {
				renamed.Module = module.Parent.Address.Child(module.Call.Name, fresh)
			}
			return renamed
		})
		edits := append([]document.Edit{edit(name)}, w.rekeyReferences(p, target)...)
		p.propose(nil, edits...).target = target
	}
	for _, entry := range p.entries() {
		if entry.Parent.Kind == document.Object && p.childModuleOf(entry) == nil {
			rename(entry.Key, entry.Rename)
		}
	}
	for _, s := range p.literalSites(p.instance.Each) {
		if text, isText := s.node.Value().(model.String); isText && s.readers == 0 && !s.node.IsInLoop() {
			rename(string(text), func(name string) document.Edit { return s.node.Replace(model.String(name)) })
		}
	}
}

// rekeyReferences returns the edits of the references in the root module that spell out the instance's key.
func (w *reimporter) rekeyReferences(p *proposer, target addrs.Address) []document.Edit {
	var edits []document.Edit
	old := p.instance.Address
	for _, use := range w.code.graph(w.code.Root).uses[old.Block().String()] {
		node := w.code.nodeAt(use.SourceRange())
		if rest, isReference := strings.CutPrefix(node.Source(), old.String()); isReference {
			edits = append(edits, node.Replace(model.Code(target.String()+rest)))
		}
	}
	return edits
}

// forgetting returns the edit by which Terraform forgets the old object. A removed block cannot name an
// instance, so an instance is first moved to a plain address.
func (w *reimporter) forgetting(t *task) []document.Edit {
	var blocks []emit.Block
	plain := t.address
	if plain != plain.Config() {
		plain = addrs.Address{Type: t.address.Type}
		plain.Name = w.lock.labelOf(t.id())
		if plain.Name == "" {
			plain.Name = model.Unused(t.successor.item.Name.Label+"_replaced", "_2", func(name string) bool {
				address := addrs.Address{Type: plain.Type, Name: name}
				return w.code.Root.Resources[address] != nil || !w.isFree(address, t.id())
			})
		}
		blocks = append(blocks, emit.MovedBlock(t.address.String(), plain.String()))
	}
	forget := emit.RemovedBlock(plain.String())
	forget.Comments = []string{"Deleted or replaced: forget it, and destroy nothing."}
	file := w.imports.Document
	if w.lock.isGenerated(t.id()) {
		file = w.nativeFile(w.lock.fileName(emit.MovedFile + ".tf"))
	}
	return []document.Edit{file.Root.AddBlocks(len(file.Root.Items())-1, t.address.String(), append(blocks, forget)...)}
}

func compareTraversals(a, b hcl.Traversal) int {
	return compareRanges(a.SourceRange(), b.SourceRange())
}
