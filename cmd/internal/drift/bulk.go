package drift

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

// bulkSize is the size from which a file is worth not parsing. Parsing takes a hundred times a file's size in memory.
const bulkSize = 2 << 20

const importsFile = emit.ImportsFile + ".tf"

// bulk is the large files of a directory that are still as generate wrote them.
// All that a check needs of them is their ignore_changes, which the lock file has.
type bulk struct {
	files map[string]bool
	// ignored holds the entries of ignore_changes by address.
	ignored map[string][]model.Path
}

// bulkIn returns nil if a directory has no such file, or has one that may override it.
// For a caller that goes on to edit the code, only the file of import blocks counts.
func (b *Baseline) bulkIn(dir string) *bulk {
	names, _ := config.Files(dir) // loading the directory reports the error
	mayOverride := func(name string) bool { return strings.Contains(name, "override") }
	if slices.ContainsFunc(names, mayOverride) {
		return nil
	}
	if !b.ReportOnly {
		names = slices.DeleteFunc(names, func(name string) bool { return name != importsFile })
	}
	found := &bulk{files: map[string]bool{}, ignored: map[string][]model.Path{}}
	for _, name := range names {
		for _, lock := range b.Locks {
			if isLargeAndUnchanged(filepath.Join(dir, name), lock.Files[name]) {
				found.files[name] = true
				if name != importsFile {
					found.addIgnored(lock)
				}
			}
		}
	}
	if len(found.files) == 0 {
		return nil
	}
	return found
}

func isLargeAndUnchanged(path, hash string) bool {
	info, err := os.Stat(path)
	if err != nil || hash == "" || info.Size() < bulkSize {
		return false
	}
	content, err := os.ReadFile(path)
	return err == nil && workspace.Matches(content, hash)
}

func (b *bulk) addIgnored(lock *workspace.Lock) {
	for _, entry := range lock.Objects {
		var paths []model.Path
		for _, ignored := range entry.Lifecycle.Ignored {
			paths = append(paths, ignored.Path)
		}
		b.ignored[entry.Address] = paths
	}
}

// outline is a state whose long lists are still being read. The rest is enough to know what to ask the platform.
type outline struct {
	source string
	// first is the position of its first instance among the resources.
	first int
	whole func() (run.State, error)
}

// Complete gives the resources of each outline all their attributes. A report needs no more of the data sources
// and the deposed objects than an outline has.
func (b *Baseline) Complete() error {
	for _, o := range b.outlines {
		state, err := o.whole()
		if err != nil {
			return fmt.Errorf("cannot read the state %s: %w", o.source, err)
		}
		for i, instance := range state.Instances {
			b.Resources[o.first+i].Instance = instance
		}
		b.expected = nil
	}
	b.outlines = nil
	return nil
}
