package patch

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/generate"
	"github.com/import-infra/import-infra/cmd/internal/patch/document"
	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// lockFile is the lock file of a directory that generate wrote. Its methods take nil, for any other directory.
type lockFile struct {
	*workspace.Lock
	dir          string
	entries      map[mappings.ID]*workspace.Entry
	reservations func() *workspace.Reservations
}

func (r *run) readLock() (*lockFile, error) {
	var lock *workspace.Lock
	var err error
	if locks := r.Check.Baseline.Locks; r.part == "." && len(locks) > 0 {
		lock = locks[0]
	} else {
		lock, err = workspace.ReadLock(r.dir)
	}
	if lock == nil {
		return nil, err
	}
	l := &lockFile{Lock: lock, dir: r.dir, entries: make(map[mappings.ID]*workspace.Entry, len(lock.Objects))}
	l.reservations = sync.OnceValue(func() *workspace.Reservations { return workspace.Reserve(lock) })
	for i := range lock.Objects {
		l.entries[lock.Objects[i].ID()] = &lock.Objects[i]
	}
	return l, nil
}

func (t *task) id() mappings.ID { return mappings.ID{Type: t.Type, ImportID: t.ID} }

func (l *lockFile) entry(id mappings.ID) *workspace.Entry {
	if l == nil {
		return nil
	}
	return l.entries[id]
}

func (l *lockFile) has(id mappings.ID, status workspace.Status) bool {
	return l.entry(id) != nil && l.entry(id).Status == status
}

func (l *lockFile) isGenerated(id mappings.ID) bool { return l.has(id, workspace.Managed) }

// labelOf returns the name that generate has for an object's own block, or "".
func (l *lockFile) labelOf(id mappings.ID) string {
	if !l.isGenerated(id) {
		return ""
	}
	return l.entry(id).Name.Label
}

func (l *lockFile) isFreeFor(address addrs.Address, id mappings.ID) bool {
	return l == nil || l.reservations().IsFreeFor(address.String(), id)
}

// naturalAddress returns the address that generate would give a named item.
func (l *lockFile) naturalAddress(item *mappings.Item) model.Address {
	if l == nil {
		return item.AddressIn(mappings.Flat)
	}
	return item.AddressIn(l.Options.Layout)
}

// fileName returns the name that generate has given one of its files.
func (l *lockFile) fileName(usual string) string {
	if l == nil {
		return usual
	}
	return generate.FileName(l.dir, l.Lock, usual)
}

// nameItems gives each task a copy of its live object, named as generate would. A new object's name
// depends on the others', so with one of those they are all named.
func (r *run) nameItems() {
	hasNew := slices.ContainsFunc(r.tasks, func(t *task) bool { return t.Status == drift.Unmanaged })
	named := map[mappings.ID]*mappings.Item{}
	copyOf := func(item *mappings.Item) *mappings.Item {
		if named[item.ID()] == nil {
			named[item.ID()] = new(*item)
		}
		return named[item.ID()]
	}
	for _, t := range r.tasks {
		if t.Item != nil {
			t.item = copyOf(t.Item)
		}
	}
	reserved := mappings.Reserved{}
	if hasNew {
		for _, item := range r.items {
			copyOf(item)
		}
		reserved.Addresses = r.reservedAddresses()
	}
	for id, item := range named {
		if entry := r.lock.entry(id); entry != nil {
			item.Name = entry.Name
			entry.PassOn(item)
		}
	}
	items := slices.Collect(maps.Values(named))
	if slices.ContainsFunc(items, isUnnamed) {
		r.nameAfterBlocks(named)
	}
	r.catalog.Assign(items, reserved)
}

func isUnnamed(item *mappings.Item) bool { return item.Name == mappings.Name{} }

// nameAfterBlocks names the items that the lock file does not, and that the code has.
func (r *run) nameAfterBlocks(items map[mappings.ID]*mappings.Item) {
	for address, resources := range r.held {
		live := r.managedBy(address.Type, resources[0].Attributes)
		if live != nil && items[live.ID()] != nil && isUnnamed(items[live.ID()]) {
			items[live.ID()].Name = mappings.Name{Label: address.Name + "_" + mappings.Digest(live.ImportID)}
		}
	}
}

func (r *run) reservedAddresses() map[model.Address]bool {
	reservations := workspace.Reserve(nil)
	if r.lock != nil {
		reservations = r.lock.reservations()
	}
	reserved := reservations.Addresses()
	for address := range r.code.Root.Resources {
		if block := (model.Address{Type: address.Type, Name: address.Name}); !reservations.IsCollection(block) {
			reserved[block] = true
		}
	}
	return reserved
}

// amendedLock returns the lock file with its entries as the tasks leave the code.
func (r *run) amendedLock() *workspace.Lock {
	amended := map[mappings.ID]*workspace.Entry{}
	for _, t := range r.tasks {
		if entry, isAmended := r.amendedEntry(t); t.isPatched && isAmended {
			amended[t.id()] = entry
		}
	}
	lock := *r.lock.Lock
	lock.Files = maps.Clone(lock.Files)
	lock.Objects = slices.DeleteFunc(slices.Clone(lock.Objects), func(entry workspace.Entry) bool {
		_, isAmended := amended[entry.ID()]
		return isAmended
	})
	for _, entry := range amended {
		if entry != nil {
			lock.Objects = append(lock.Objects, *entry)
		}
	}
	return &lock
}

// amendedEntry returns a patched object's entry, or nil if it is to have none. It returns false if nothing changes.
func (r *run) amendedEntry(t *task) (*workspace.Entry, bool) {
	old := r.lock.entry(t.id())
	switch {
	case !t.isPatched:
		return nil, false
	case t.Status == drift.Unmanaged:
		return new(r.newEntry(t)), true
	case old == nil || old.Status != workspace.Managed:
		return nil, old != nil && t.Status == drift.Missing
	case t.Status == drift.Changed:
		return new(t.follow(*old)), true
	}
	entry := *old
	if t.successor == nil {
		entry.Retire(workspace.Gone)
	} else {
		entry.Forget()
	}
	return &entry, true
}

func (r *run) newEntry(t *task) workspace.Entry {
	item := *t.item
	key, isKeyed := t.address.Key.Text()
	if t.address.Module == addrs.Root && (isKeyed || t.address.Key == addrs.NoKey) {
		item.Address = model.Address{Type: t.address.Type, Name: t.address.Name, Key: key}
	}
	if item.Address != r.lock.naturalAddress(&item) || !t.isHome {
		item.Fixed = item.Address
	}
	if !t.isHome {
		item.Skip = mappings.Elsewhere.Because("")
		item.Name = mappings.Name{}
	}
	return workspace.NewEntry(&item)
}

// follow gives an entry the live value of each attribute that the code now says in full.
func (t *task) follow(entry workspace.Entry) workspace.Entry {
	live := workspace.NewEntry(t.item)
	entry.Model = maps.Clone(entry.Model)
	entry.Locals = maps.Clone(entry.Locals)
	for _, path := range t.settled {
		name := path[0].Name
		if slices.ContainsFunc(t.left, path[:1].Overlaps) {
			continue
		}
		entry.Model[name] = live.Model[name]
		if live.Model[name] == nil {
			delete(entry.Model, name)
		}
		if entry.Locals[name] != "" && live.Locals[name] != "" {
			entry.Locals[name] = live.Locals[name]
		}
	}
	if model.Equal(entry.Model, live.Model) {
		entry.Exports = live.Exports
		entry.Warnings = live.Warnings
	}
	return entry
}

func (r *run) encodeLock(lock *workspace.Lock, files contents) error {
	content, err := lock.Encode()
	switch old := r.onDisk(workspace.LockFile); {
	case err != nil || bytes.Equal(content, old):
	case !isPlainText(old):
		return fmt.Errorf("%s is not UTF-8, so a diff cannot hold its change; save it as UTF-8",
			filepath.Join(r.dir, workspace.LockFile))
	case !bytes.Equal(savedLike(content, old), old):
		files[workspace.LockFile] = savedLike(content, old)
	}
	return err
}

// onDisk returns a file as it is. One that cannot be read counts as deleted, which is an edit.
func (r *run) onDisk(name string) []byte {
	if raw := r.original.Raw(name); raw != nil {
		return raw
	}
	content, _ := workspace.ReadFile(r.dir, name)
	return content
}

// savedLike gives text the line ends, the byte-order mark and the ending of a file's content.
func savedLike(content, like []byte) []byte {
	isCut := len(like) > 0 && !bytes.HasSuffix(like, []byte("\n"))
	hasMark := bytes.HasPrefix(like, []byte(byteOrderMark))
	if !isCut && !hasMark && !bytes.Contains(like, []byte("\r\n")) {
		return content
	}
	text := document.WithLineEnd(string(content), document.LineEnd(string(like)))
	if isCut {
		text = strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
	}
	if hasMark {
		text = byteOrderMark + text
	}
	return []byte(text)
}
