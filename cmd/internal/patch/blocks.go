package patch

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/import-infra/import-infra/cmd/internal/patch/document"
	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file adds, as blocks of the root module, the unmanaged objects that no collection can express.

// newBlock is one resource block to write, with the objects that are its instances.
type newBlock struct {
	members []*addition
	file    *document.Document
	// after is the index of the file's item that it follows.
	after int
}

// blockWriter holds what the new blocks of one reading share.
type blockWriter struct {
	*adder
	taken map[addrs.Address]bool
	// names holds the expression for the id of each zone or account, and needs the edits that declare the new ones.
	names  map[[2]string]model.Value
	needs  map[[2]string][]document.Edit
	locals model.Names
	// required is the edit that adds a required_providers block, once one is needed.
	required []document.Edit
}

func (a *adder) addBlocks(open []*addition) {
	if len(open) == 0 {
		return
	}
	w := &blockWriter{
		adder: a, taken: map[addrs.Address]bool{}, names: map[[2]string]model.Value{},
		needs: map[[2]string][]document.Edit{}, locals: model.Names{},
	}
	for name := range a.code.Root.Locals {
		w.locals[name] = true
	}
	blocks := w.place(open)
	goals := make([]*goal, len(blocks))
	for i, block := range blocks {
		goals[i] = w.goalFor(block)
	}
	a.reach(goals, nil)
	for i, block := range blocks {
		for _, added := range block.members {
			added.isPatched = goals[i].accepted != nil
			if !added.isPatched {
				added.refuse(goals[i].why.or(reason{text: "the block that was tried does not give the live object"}))
			}
		}
	}
}

// place gives each object its address and its file, and lets the others refer to it.
func (w *blockWriter) place(open []*addition) []*newBlock {
	var blocks []*newBlock
	collections := map[addrs.Address]*newBlock{}
	lastBlocks := map[kin]*document.Node{}
	for _, added := range open {
		if _, isKnown := lastBlocks[kinOf(added.item)]; !isKnown {
			lastBlocks[kinOf(added.item)] = w.lastBlockOf(added)
		}
		block := &newBlock{members: []*addition{added}}
		sibling := lastBlocks[kinOf(added.item)]
		if sibling != nil {
			block.file = sibling.Document
			block.after = sibling.Index
		} else {
			block.file = w.nativeFile(w.lock.fileName(added.item.Name.File + ".tf"))
			block.after = len(block.file.Root.Items()) - 1
		}
		if why := w.objectionToBlock(added); why != "" {
			added.refuse(reason{text: why})
			continue
		}
		added.address = w.addressFor(added, sibling == nil)
		added.isHome = w.isHome(added.address, block.file.Name, added.item)
		for attribute := range added.item.Exports {
			w.linker(w.code.root).export(added.item, attribute, added.address, addrs.Root)
		}
		if collection := collections[added.address.Block()]; collection != nil {
			collection.members = append(collection.members, added)
			continue
		}
		collections[added.address.Block()] = block
		blocks = append(blocks, block)
	}
	return blocks
}

// nativeFile returns a file for new blocks. It has another name if a .tofu file hides it, or it cannot be edited.
func (r *run) nativeFile(name string) *document.Document {
	stem := model.Unused(strings.TrimSuffix(name, ".tf"), "_patch", func(stem string) bool {
		isHidden := slices.Contains(r.code.Root.Files, stem+".tofu")
		inSource := r.code.Root.Dir != "." && slices.Contains(r.code.Root.Files, r.code.Root.Dir+"/"+stem+".tf")
		return isHidden || inSource || r.code.file(stem+".tf") == nil || r.code.obstacle(stem+".tf") != ""
	})
	return r.code.file(stem + ".tf")
}

// lastBlockOf returns the last block of the root module that can be edited and has a sibling of an object, or nil.
func (w *blockWriter) lastBlockOf(added *addition) *document.Node {
	var last *config.Resource
	if own := w.siblings[kinOf(added.item)]; own != nil {
		for _, h := range own.all {
			at := h.instance.Resource.DefRange
			isNative := !strings.HasSuffix(at.Filename, ".json")
			if h.instance.Module.Parent == nil && isNative && w.code.obstacle(at.Filename) == "" &&
				(last == nil || compareRanges(at, last.DefRange) > 0) {
				last = h.instance.Resource
			}
		}
	}
	if last == nil {
		return nil
	}
	return w.code.block(last.Block)
}

func compareRanges(a, b hcl.Range) int {
	return cmp.Or(cmp.Compare(a.Filename, b.Filename), cmp.Compare(a.Start.Byte, b.Start.Byte))
}

func (w *blockWriter) objectionToBlock(added *addition) string {
	if provider := w.providerFor(added.item); provider.Module.Parent != nil {
		return "no collection can express it, and its provider is configured in " + string(provider.Module.Address) +
			", which a block of the root module cannot use"
	}
	for body := range model.Find[model.File](added.item.Attributes) {
		if !w.mayWrite(w.code.root, body) {
			return "it needs the file " + body.Path + ", which cannot be written or holds something else"
		}
	}
	return ""
}

// addressFor returns the address that generate would give, or else a plain one that is free.
func (w *blockWriter) addressFor(added *addition, isFirstOfKin bool) addrs.Address {
	isTaken := func(address addrs.Address) bool {
		return w.taken[address] || w.code.Root.Resources[address.Block()] != nil || !w.isFree(address, added.item.ID())
	}
	address := addrs.FromModel(w.lock.naturalAddress(added.item))
	address.Type = added.typeName
	if address.Key == addrs.NoKey || !isFirstOfKin || isTaken(address) {
		address = addrs.Address{Type: added.typeName}
		suffix := "_" + mappings.Digest(added.item.ImportID)
		address.Name = model.Unused(added.item.Name.Label, suffix, func(name string) bool {
			return isTaken(addrs.Address{Type: added.typeName, Name: name})
		})
	}
	w.taken[address] = true
	return address
}

// isHome reports whether generate would take a new instance of a block in some file for one of its own.
func (a *adder) isHome(address addrs.Address, file string, item *mappings.Item) bool {
	isInRoot := address.Module == addrs.Root
	if a.lock == nil || !isInRoot || address.Key == addrs.IntKey(0) || address.Type != item.Type.Name {
		return false
	}
	own := a.siblings[kinOf(item)]
	isBesideGenerated := own != nil && slices.ContainsFunc(own.all, func(h holding) bool {
		return h.instance.Resource.DefRange.Filename == file && a.lock.isGenerated(h.item.ID())
	})
	return a.original.Source(file) == nil || a.lock.Files[file] != "" || isBesideGenerated
}

// providerOf names a provider configuration as a resource of the root module does.
func (r *run) providerOf(provider *config.Provider) model.Provider {
	return model.Provider{Prefix: r.catalog.Prefix, Name: provider.Ref.Name, Alias: provider.Ref.Alias}
}

func (w *blockWriter) goalFor(block *newBlock) *goal {
	first := block.members[0]
	c := candidate{objects: config.State{}, kind: first.typeName}
	var resources []*model.Resource
	var referred []addrs.Address
	for _, added := range block.members {
		resource, edits := w.resourceOf(added, block)
		resources = append(resources, resource)
		c.edits = append(c.edits, edits...)
		c.objects[added.address] = added.item.Values
		for reference := range model.Find[model.Reference](resource.Attributes) {
			referred = append(referred, addrs.FromModel(reference.To))
		}
	}
	provider := w.providerOf(w.providerFor(first.item))
	blocks := []emit.Block{emit.ResourceBlock(resources[0], provider)}
	if first.address.Key != addrs.NoKey {
		blocks = emit.ForEachBlocks(resources, provider, w.locals)
	}
	own := block.file.Root.AddBlocks(block.after, first.address.Block().String(), blocks...)
	c.edits = slices.Concat([]document.Edit{own}, c.edits, w.requirement(provider, block))
	g := &goal{address: first.address, candidates: []candidate{c}}
	g.judge = func(t *trial, _ *candidate) (bool, reason) {
		if i := slices.IndexFunc(referred, func(address addrs.Address) bool { return !t.has(address) }); i >= 0 {
			return false, reason{text: "it refers to " + referred[i].String() + ", which is not added"}
		}
		for _, added := range block.members {
			instance := t.after.root.Instance(added.address)
			if instance == nil || !w.declares(added, instance, added.item.Values) {
				return false, reason{}
			}
			t.claim(added.address, added.item)
		}
		return true, reason{}
	}
	return g
}

// resourceOf returns an object as a resource, with the edits that make the files and the local values which it reads.
func (w *blockWriter) resourceOf(added *addition, block *newBlock) (*model.Resource, []document.Edit) {
	key, _ := added.address.Key.Text()
	l := w.linker(w.code.root)
	resource := l.Resource(added.item, model.Address{Type: added.typeName, Name: added.address.Name, Key: key})
	resource.Locals = nil
	resource.Attributes, _ = l.throughOutputs(resource.Attributes).(model.Object)
	if added.isEarlier {
		linked := resource.Attributes
		resource.Attributes = maps.Clone(added.wanted)
		maps.Copy(resource.Attributes, linked.Pick(added.item.Style().Shared...))
	}
	edits := w.newBodies(w.code.root, resource.Attributes)
	for _, name := range added.item.Style().Shared {
		id, isLiteral := resource.Attributes[name].(model.String)
		if !isLiteral {
			continue
		}
		request := [2]string{name, string(id)}
		if w.names[request] == nil {
			w.names[request], w.needs[request] = w.nameFor(added, name, block)
		}
		resource.Attributes[name] = w.names[request]
		edits = append(edits, w.needs[request]...)
	}
	return resource, edits
}

// nameFor returns an expression for the id of an object's zone or account, with the edit that declares it if it is new.
func (w *blockWriter) nameFor(added *addition, attribute string, block *newBlock) (model.Value, []document.Edit) {
	id := added.item.Attributes.Text(attribute)
	if code := w.neighbourCode(added, attribute); code != "" {
		return model.Code(code), nil
	}
	if added.isHome || !strings.HasSuffix(attribute, "_id") { // as generate writes it
		return model.String(id), nil
	}
	root := w.code.root
	if output := w.linker(root).outputs[id]; output != nil {
		return model.Code(output.String()), nil
	}
	for _, name := range slices.Sorted(maps.Keys(root.Module.Locals)) {
		if value := root.Local(name); isLeaf(value) && plainValue(value) == model.String(id) {
			return emit.Compose("local._1", model.Keyword(name)), nil
		}
	}
	name := w.locals.Claim(w.catalog.LocalFor(added.item.Root, attribute))
	locals := emit.Block{Type: "locals", Groups: [][]emit.Argument{{{Name: name, Value: model.String(id)}}}}
	declaration := block.file.Root.AddBlocks(block.after, " "+name, locals)
	return emit.Compose("local._1", model.Keyword(name)), []document.Edit{declaration}
}

// neighbourCode returns the expression by which a block of the root module names the same zone or account, or "".
func (w *blockWriter) neighbourCode(added *addition, attribute string) string {
	near := w.inRoot[added.Root.ID]
	if own := w.siblings[kinOf(added.item)]; own != nil {
		near = slices.Concat(near, own.all)
	}
	seen := map[*config.Resource]bool{}
	for _, h := range slices.Backward(near) {
		expr := h.instance.Resource.Expr(attribute)
		if seen[h.instance.Resource] || h.instance.Module.Parent != nil || expr == nil {
			continue
		}
		seen[h.instance.Resource] = true
		isPerInstance := slices.ContainsFunc(expr.Variables(), func(name hcl.Traversal) bool {
			return name.RootName() == "each" || name.RootName() == "count"
		})
		node := w.code.nodeAt(expr.Range())
		isUsable := len(expr.Variables()) > 0 && !isPerInstance && node.Document.Format == document.HCL
		if isUsable && isSame(h.stored[attribute], added.item.Values[attribute]) {
			return node.Source()
		}
	}
	return ""
}

// requirement returns the edit by which the root module requires a provider that only its modules do so far.
func (w *blockWriter) requirement(provider model.Provider, block *newBlock) []document.Edit {
	root := w.code.Root
	source := w.catalog.Table.Source
	isRequired := root.ProviderSource(provider.Name) == source || root.RequiredProviders[provider.Name].Source != ""
	if isRequired || len(root.Calls) == 0 {
		return nil
	}
	entry := model.Object{"source": model.String(source)}
	for _, name := range root.Files {
		for _, settings := range w.code.file(name).Root.Items() {
			for _, required := range settings.Items() {
				if settings.Key == "terraform" && required.Key == "required_providers" {
					return []document.Edit{required.Set(provider.Name, entry)}
				}
			}
		}
	}
	if w.required == nil {
		arguments := []emit.Argument{{Name: provider.Name, Value: entry}}
		required := emit.Block{Type: "required_providers", Groups: [][]emit.Argument{arguments}}
		settings := emit.Block{Type: "terraform", Blocks: []emit.Block{required}}
		w.required = []document.Edit{block.file.Root.AddBlocks(block.after, "", settings)}
	}
	return w.required
}
