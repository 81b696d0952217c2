package patch

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/patch/document"
	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/emit"
)

// importsFile is the file that new import blocks go to.
type importsFile struct {
	*document.Document
	// blocks are those that it has, in the order in which they are written.
	blocks   []placedImport
	isSorted bool
}

type placedImport struct {
	address string
	block   *config.Block
}

// importsFile returns the file with the most import blocks, or else one of their own.
func (r *run) importsFile() *importsFile {
	byFile := map[string][]placedImport{}
	for address, block := range r.code.imports() {
		name := block.DefRange.Filename
		byFile[name] = append(byFile[name], placedImport{address.String(), block.Block})
	}
	best := ""
	for _, name := range r.code.Root.Files {
		hasMore := len(byFile[name]) > len(byFile[best])
		if hasMore && r.code.obstacle(name) == "" && r.code.file(name).Format == document.HCL {
			best = name
		}
	}
	if best == "" {
		return &importsFile{Document: r.nativeFile(r.lock.fileName(emit.ImportsFile + ".tf"))}
	}
	f := &importsFile{Document: r.code.file(best), blocks: byFile[best]}
	slices.SortFunc(f.blocks, func(a, b placedImport) int { return compareRanges(a.block.DefRange, b.block.DefRange) })
	f.isSorted = slices.IsSortedFunc(f.blocks, func(a, b placedImport) int { return cmp.Compare(a.address, b.address) })
	return f
}

// importEdit adds an import block: in order if the file's are in order, and else last.
func (r *run) importEdit(f *importsFile, address addrs.Address, id string, provider *config.Provider) document.Edit {
	block := emit.ImportBlockTo(address.String(), id)
	if address.Module == addrs.Root {
		block = block.Through(r.providerOf(provider))
	}
	after := len(f.Root.Items()) - 1
	next, _ := slices.BinarySearchFunc(f.blocks, address.String(), func(known placedImport, address string) int {
		return cmp.Compare(known.address, address)
	})
	if f.isSorted && next > 0 {
		after = r.code.block(f.blocks[next-1].block).Index
	}
	return f.Root.AddBlocks(after, "~"+address.String(), block)
}

// addImports adds an import block for each object that has come into the code, unless a block with for_each has that.
func (r *run) addImports(all []*addition) error {
	var edits []document.Edit
	var f *importsFile
	for _, added := range all {
		if _, isImported := r.code.imports()[added.address]; !added.isPatched || isImported {
			continue
		}
		if f == nil {
			f = r.importsFile()
		}
		provider := r.code.root.Instance(added.address).Provider()
		edits = append(edits, r.importEdit(f, added.address, added.item.ImportID, provider))
	}
	if len(edits) == 0 {
		return nil
	}
	next, err := r.code.edited(edits, nil)
	if err == nil && r.secrets.ShownBy(r.original.Raw(f.Name), next.files[f.Name]) {
		err = errSecretNearby(f.Name)
	}
	if err != nil {
		return fmt.Errorf("cannot add import blocks to %s, so nothing was changed: %w", f.Name, err)
	}
	r.advance(next)
	return nil
}

// directivesTo returns the edits that remove the import blocks, and if asked the moved blocks, that end at an instance.
// A block that speaks of more than that instance stays.
func (r *run) directivesTo(instance *config.Instance, movesToo bool) []document.Edit {
	var blocks []*config.Block
	if block, isImported := r.code.imports()[instance.Address]; isImported && block.Expr("for_each") == nil {
		blocks = append(blocks, block.Block)
	}
	if movesToo {
		blocks = append(blocks, r.code.movesTo(instance.Address)...)
	}
	var edits []document.Edit
	for _, block := range blocks {
		if node := r.code.block(block); node != nil {
			edits = append(edits, node.Remove())
		}
	}
	return edits
}

// movesTo returns the moved blocks of the root module whose chain ends at an address.
func (r *reading) movesTo(address addrs.Address) []*config.Block {
	if r.moves == nil {
		r.moves = map[addrs.Address][]*config.Block{}
		for _, move := range r.Root.Moved {
			r.moves[r.Moved(move.To)] = append(r.moves[r.Moved(move.To)], move.Block)
		}
	}
	return r.moves[address]
}
