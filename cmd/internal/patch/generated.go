package patch

import (
	"bytes"
	"maps"
	"slices"
	"sync"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/generate"
	"github.com/import-infra/import-infra/cmd/internal/textfile"
	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings/model"
)

// generate leaves a file alone while what it would write has the hash in the lock file, and takes a file with
// that hash to be unedited. So each hash follows what generate would write for the patched objects, and an
// unedited file becomes just that, if it means the same as the patched one.

// regeneration is what generate would write after a patch.
type regeneration struct {
	*run
	after contents
	// before is what it would have written without the patch. It is seldom needed.
	before func() contents
}

// withLockFile returns the patched files, with the lock file and what generate would change beside them.
func (r *run) withLockFile() (contents, error) {
	patched := maps.Clone(r.code.files)
	maps.DeleteFunc(patched, func(name string, content []byte) bool { return bytes.Equal(content, r.onDisk(name)) })
	if r.lock == nil || len(patched) == 0 {
		return patched, nil
	}
	after, lock, err := generate.FromLock(r.Check.Survey, r.original.Config, r.amendedLock(), r.items)
	if err != nil {
		return nil, err
	}
	g := &regeneration{run: r, after: after, before: sync.OnceValue(func() contents {
		old := *r.lock.Lock
		old.Objects = slices.Clone(old.Objects)
		// This cannot fail, as it has just taken these entries.
		files, _, _ := generate.FromLock(r.Check.Survey, r.original.Config, &old, r.items)
		return files
	})}
	hashes := maps.Clone(lock.Files)
	if regenerated := g.regenerated(patched, hashes); g.meansTheSame(regenerated) {
		patched = regenerated
		lock.Files = hashes
	} else {
		g.followHashes(patched, lock.Files)
	}
	g.hashPatched(patched, lock.Files)
	return patched, r.encodeLock(lock, patched)
}

// isFaithful reports whether the lock file alone gives what generate last wrote of a file, or that it wrote none.
func (g *regeneration) isFaithful(name string) bool {
	if g.differsOnlyByPatch(name) {
		return true
	}
	content, exists := g.before()[name]
	if content == nil {
		return exists == (g.lock.Files[name] != "")
	}
	return workspace.Hash(content) == g.lock.Files[name]
}

// differsOnlyByPatch reports whether generate's new text of a file, with the patched lines put back, is what it last
// wrote. That is so after most changes of values, and spares a second regeneration.
func (g *regeneration) differsOnlyByPatch(name string) bool {
	oldLines := slices.Collect(bytes.Lines(g.onDisk(name)))
	newLines := slices.Collect(bytes.Lines(g.code.files[name]))
	if len(newLines) != len(oldLines) || g.after[name] == nil {
		return false
	}
	was := map[string][]byte{}
	for i, line := range newLines {
		if !bytes.Equal(line, oldLines[i]) {
			was[string(line)] = oldLines[i]
		}
	}
	var undone []byte
	for line := range bytes.Lines(g.after[name]) {
		if old, isPatched := was[string(line)]; isPatched {
			line = old
		}
		undone = append(undone, line...)
	}
	return workspace.Hash(undone) == g.lock.Files[name]
}

func (g *regeneration) isUnedited(name string) bool {
	old := g.onDisk(name)
	return workspace.Matches(old, g.lock.Files[name]) || (old == nil && g.lock.Files[name] == "")
}

// regenerated returns the patched files with generate's own text in the unedited ones, and sets the hashes to match.
func (g *regeneration) regenerated(patched contents, hashes map[string]string) contents {
	files := contents{}
	maps.Copy(files, patched)
	names := slices.Concat(slices.Collect(maps.Keys(g.after)), slices.Collect(maps.Keys(g.lock.Files)))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		content, isWritten := g.after[name]
		old := g.onDisk(name)
		isCurrent := isWritten && (content == nil || workspace.Hash(content) == g.lock.Files[name])
		isAsPatched := isWritten && patched[name] != nil && bytes.Equal(savedLike(content, old), patched[name])
		if isCurrent || (!isAsPatched && !g.isFaithful(name)) {
			continue
		}
		delete(hashes, name)
		if isWritten {
			hashes[name] = workspace.Hash(content)
			content = savedLike(content, old)
		}
		if g.isUnedited(name) && isPlainText(old) && g.code.obstacle(name) == "" && !g.secrets.ShownBy(old, content) {
			files[name] = content
		}
	}
	return files
}

// followHashes sets the hashes of edited files when generate's own text cannot be used.
func (g *regeneration) followHashes(patched contents, hashes map[string]string) {
	for name := range patched {
		if g.after[name] != nil && g.isFaithful(name) && !g.isUnedited(name) {
			hashes[name] = workspace.Hash(g.after[name])
		}
	}
}

// hashPatched keeps unedited what was unedited.
func (g *regeneration) hashPatched(patched contents, hashes map[string]string) {
	for name, content := range patched {
		if _, isGenerated := g.after[name]; !isGenerated || content == nil || !g.isUnedited(name) {
			continue
		}
		if config.IsConfigFile(name) || g.after[name] != nil {
			content, _ = textfile.Decode(content) // it is plain text
		}
		hashes[name] = workspace.Hash(content)
	}
}

// meansTheSame reports whether other files declare what the patched ones do, and are no further from what is live.
func (g *regeneration) meansTheSame(files contents) bool {
	differs := false
	for name, content := range files {
		differs = differs || (config.IsConfigFile(name) && !bytes.Equal(content, g.code.files[name])) || content == nil
	}
	if !differs {
		return true
	}
	loaded, err := g.code.With(files)
	if err != nil {
		return false
	}
	t := compareReadings(g.code, newTrialReading(loaded, files, g.code.state))
	if t.breakage() != "" || len(t.gone)+len(t.fresh) > 0 {
		return false
	}
	if !maps.Equal(directivesOf(t.before), directivesOf(t.after)) {
		return false
	}
	patched := map[addrs.Address]*task{}
	for _, own := range g.tasks {
		if own.isPatched && own.item != nil {
			patched[own.address] = own
		}
	}
	return !slices.ContainsFunc(t.changed, func(address addrs.Address) bool { return !g.isAsNear(t, patched[address]) })
}

// isAsNear reports whether a trial leaves the code of a patched object, which may be nil, as near to what is live.
func (g *regeneration) isAsNear(t *trial, patched *task) bool {
	if patched == nil {
		return false
	}
	for _, o := range g.objects {
		if o.address == patched.address {
			was, is := o.compare(t.before).signatures(), o.compare(t.after).signatures()
			return maps.Equal(was, is)
		}
	}
	added := &addition{task: patched}
	added.wanted, _ = literally(patched.item.Attributes).(model.Object)
	return patched.Status == drift.Unmanaged &&
		g.declares(added, t.after.root.Instance(patched.address), patched.item.Values)
}

// directivesOf counts what a root module imports, moves, forgets and declares twice.
func directivesOf(r *reading) map[string]int {
	counts := map[string]int{"duplicates": len(r.Root.Duplicates)}
	for address, block := range r.imports() {
		counts["import "+address.String()+" "+block.id]++
	}
	for _, move := range r.Root.Moved {
		counts["move "+move.From.String()+" "+move.To.String()]++
	}
	for _, removal := range r.Root.Removed {
		counts["forget "+removal.From.String()]++
	}
	return counts
}
