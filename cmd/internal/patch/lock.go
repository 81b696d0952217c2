package patch

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/generate"
	"github.com/import-infra/import-infra/cmd/internal/terraform"
	"github.com/import-infra/import-infra/cmd/internal/textfile"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

func (r *run) readLock() (err error) {
	r.entries, r.reserved = map[mappings.ID]*workspace.Entry{}, map[string]mappings.ID{}
	if r.lock, err = workspace.ReadLock(r.dir); r.lock == nil {
		return err
	}
	for i := range r.lock.Objects {
		entry := &r.lock.Objects[i]
		r.entries[entry.ID()] = entry
		for _, address := range entry.Addresses() {
			r.reserved[address] = entry.ID()
		}
		for _, address := range entry.Name.Addresses(entry.Type) {
			r.reserved[address.String()] = entry.ID()
		}
	}
	return nil
}

// assignNames names the live objects as generate would.
func (r *run) assignNames() error {
	c, err := load(tree{dir: r.dir, parsed: r.parsed})
	if err != nil {
		return err
	}
	r.named = map[mappings.ID]*mappings.Item{}
	reserved, generated := map[model.Address]bool{}, map[model.Address]bool{}
	for id, item := range r.live {
		named := *item
		if r.named[id] = &named; r.entries[id] != nil {
			named.Name = r.entries[id].Name
		}
	}
	for _, resource := range r.resources {
		if t := r.catalog.Type(resource.Type); t != nil {
			if item := r.named[t.IDOf(resource.Attributes)]; item != nil && item.Name == (mappings.Name{}) {
				item.Name = mappings.Name{Label: resource.Name + "_" + mappings.Digest(item.ImportID)}
			}
		}
	}
	for text := range r.reserved {
		if address, err := model.ParseAddress(text); err == nil {
			reserved[address] = true
			generated[address.Block()] = generated[address.Block()] || address.Key != ""
		}
	}
	for block := range c.root.resources {
		reserved[block] = reserved[block] || !generated[block]
	}
	r.catalog.Assign(slices.Collect(maps.Values(r.named)), mappings.Reserved{Addresses: reserved})
	return nil
}

// generatedName returns the name that generate has given one of its files.
func (r *run) generatedName(usual string) string {
	if r.lock != nil {
		return generate.FileName(r.dir, r.lock, usual)
	}
	return usual
}

// amendedLock returns the lock file with its entries as the plans leave the code.
func (p *planner) amendedLock() *workspace.Lock {
	lock, entries := *p.lock, map[mappings.ID]workspace.Entry{}
	for id, entry := range p.entries {
		entries[id] = *entry
	}
	for _, pl := range p.plans {
		id := mappings.ID{Type: pl.Type, ImportID: pl.ID}
		switch entry, known := entries[id]; {
		case pl.operations == nil:
		case pl.Status == drift.Unmanaged:
			entries[id] = pl.newEntry(lock.Options.Layout)
		case known && entry.Status == workspace.Managed && pl.Status == drift.Changed:
			entries[id] = pl.follow(entry)
		case known && entry.Status == workspace.Managed:
			entry.Retire(workspace.Gone)
			entries[id] = entry
		case known && pl.Status == drift.Missing:
			delete(entries, id)
		}
	}
	lock.Objects, lock.Files = slices.Collect(maps.Values(entries)), maps.Clone(lock.Files)
	return &lock
}

func (pl *plan) newEntry(layout mappings.Layout) workspace.Entry {
	item := *pl.item
	if len(pl.at.module.address) == 0 {
		item.Address, _ = pl.at.local()
	}
	if item.Address != item.AddressIn(layout) || !pl.home {
		item.Fixed = item.Address
	}
	if !pl.home {
		item.Skip, item.Name = mappings.Elsewhere.Because(""), mappings.Name{}
	}
	return workspace.NewEntry(&item)
}

// follow gives an entry the live value of each attribute that the code now has.
func (pl *plan) follow(entry workspace.Entry) workspace.Entry {
	live := workspace.NewEntry(pl.item)
	entry.Model, entry.Locals = maps.Clone(entry.Model), maps.Clone(entry.Locals)
	for _, name := range pl.settled() {
		if entry.Model[name] = live.Model[name]; live.Model[name] == nil {
			delete(entry.Model, name)
		}
		if entry.Locals[name] != "" && live.Locals[name] != "" {
			entry.Locals[name] = live.Locals[name]
		}
	}
	if model.Equal(entry.Model, live.Model) {
		entry.Exports, entry.Warnings = live.Exports, live.Warnings
	}
	return entry
}

// keepLockTrue adds the lock file to the patched files. generate leaves a file
// alone while what it would write has the hash in the lock file, and takes a
// file with that hash to be unedited. So each hash follows what generate would
// now write, and an unedited file becomes just that, if it means the same as
// the patched one.
func (p *planner) keepLockTrue(patched contents, checked *planner, known secrets) (contents, error) {
	if p.lock == nil || len(patched) == 0 {
		return patched, nil
	}
	old := *p.lock
	old.Objects = slices.Clone(old.Objects)
	before, _, err := generate.FromLock(p.Check.Survey, p.dir, &old, p.items)
	if err != nil {
		return nil, err
	}
	after, lock, err := generate.FromLock(p.Check.Survey, p.dir, p.amendedLock(), p.items)
	if err != nil {
		return nil, err
	}
	hashes := maps.Clone(lock.Files)
	if redrawn := p.redrawn(patched, before, after, hashes, known); p.meansTheSame(redrawn, checked) {
		patched, lock.Files = redrawn, hashes
	} else {
		p.followHashes(patched, before, after, lock.Files)
	}
	p.hashPatched(patched, after, lock.Files)
	return patched, p.encodeLock(lock, patched)
}

func (r *run) encodeLock(lock *workspace.Lock, patched contents) error {
	content, err := lock.Encode()
	switch old := r.onDisk(workspace.LockFile); {
	case err != nil || workspace.Matches(old, workspace.Hash(content)):
	case !isPlainText(old):
		return fmt.Errorf("%s is not UTF-8, so a diff cannot hold its change; save it as UTF-8", filepath.Join(r.dir, workspace.LockFile))
	default:
		patched[workspace.LockFile] = encodeLike(withLineEnds(string(content), old), old)
	}
	return err
}

// onDisk returns a file as it is. One that cannot be read counts as deleted, which is an edit.
func (r *run) onDisk(name string) []byte {
	content, _ := workspace.ReadFile(r.dir, name)
	return content
}

// isFaithful reports whether a drawing of a file is what generate last wrote, or that it wrote none.
func (r *run) isFaithful(drawn contents, name string) bool {
	if _, exists := drawn[name]; !exists || drawn[name] == nil {
		return exists == (r.lock.Files[name] != "")
	}
	return workspace.Hash(drawn[name]) == r.lock.Files[name]
}

func (r *run) isUnedited(name string) bool {
	old := r.onDisk(name)
	return workspace.Matches(old, r.lock.Files[name]) || (old == nil && r.lock.Files[name] == "")
}

// redrawn returns the patched files with generate's own text in those that are unedited, and sets the hashes to match.
func (p *planner) redrawn(patched, before, after contents, hashes map[string]string, known secrets) contents {
	files, names := maps.Clone(patched), maps.Clone(before)
	maps.Copy(names, after)
	for name := range names {
		_, had := before[name]
		content, has := after[name]
		if !p.isFaithful(before, name) || (has && (content == nil || (had && bytes.Equal(before[name], content)))) {
			continue
		}
		old := p.onDisk(name)
		if has {
			hashes[name], content = workspace.Hash(content), encodeLike(withLineEnds(string(content), old), old)
		} else {
			delete(hashes, name)
		}
		if p.isUnedited(name) && p.config.obstacleTo(name, old) == "" && !known.shownBy(old, content) {
			files[name] = content
		}
	}
	return files
}

// followHashes sets the hashes of edited files when generate's own text cannot be used.
func (p *planner) followHashes(patched, before, after contents, hashes map[string]string) {
	for name := range patched {
		if after[name] != nil && p.isFaithful(before, name) && !p.isUnedited(name) {
			hashes[name] = workspace.Hash(after[name])
		}
	}
}

// hashPatched keeps unedited what was unedited.
func (p *planner) hashPatched(patched, after contents, hashes map[string]string) {
	for name, content := range patched {
		if _, generated := after[name]; !generated || content == nil || !p.isUnedited(name) {
			continue
		}
		if terraform.IsConfigFile(name) || after[name] != nil {
			content, _ = textfile.Decode(content) // it is plain text
		}
		hashes[name] = workspace.Hash(content)
	}
}

// meansTheSame reports whether other files say what the checked ones do.
func (p *planner) meansTheSame(files contents, checked *planner) bool {
	vetoes := p.vetoes
	p.vetoes = maps.Clone(vetoes) // a trial vetoes nothing
	other, err := p.plan(files)
	p.vetoes = vetoes
	return err == nil && len(p.notSettledIn(other)) == 0 && maps.Equal(other.config.outline(), checked.config.outline())
}

// outline holds what a configuration declares, imports, moves and takes from variables, and the local values that it lacks.
func (c *config) outline() map[string]int {
	counts := map[string]int{}
	for _, r := range c.root.resources {
		for _, at := range r.declared() {
			counts[at.String()+r.obstacle]++
		}
	}
	for _, d := range c.imports {
		counts["import "+d.address]++
	}
	for from, d := range c.moves {
		counts["move "+from+" "+d.to.String()]++
	}
	for key := range c.root.uses {
		root, name, _ := strings.Cut(key, ".")
		switch local := c.root.locals[name]; {
		case root == "var", root == "local" && (local == nil || local.obstacle != ""):
			counts[key]++
		case strings.Contains(root, "_") && c.root.resources[model.Address{Type: root, Name: name}] == nil:
			counts[key]++
		}
	}
	return counts
}
