package generate

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/terraform"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file deals with generated files that the user renamed, took apart or deleted.

// findTakenOver notes the generated blocks that now stand in the user's own
// files, and in no generated one. An override file alone takes nothing over.
func (t *target) findTakenOver(generated []string) {
	t.takenOver = map[model.Address]bool{}
	if len(t.theirs.Resources) == 0 {
		return
	}
	for _, entry := range t.lock.Objects {
		if address, err := model.ParseAddress(entry.Address); err == nil && entry.Status == workspace.Managed && t.theirs.Resources[address.Block()] {
			t.takenOver[address.Block()] = true
		}
	}
	if len(t.takenOver) > 0 {
		ours, err := terraform.ReadModule(t.path, generated)
		maps.DeleteFunc(t.takenOver, func(block model.Address, _ bool) bool { return err != nil || ours.Resources[block] })
	}
}

// pinTakenOver fixes an entry at its address if its block is now the user's, and reports whether it is.
func (m *module) pinTakenOver(entry *workspace.Entry) bool {
	if len(m.takenOver) == 0 || entry.Status != workspace.Managed {
		return false
	}
	address, err := model.ParseAddress(entry.Address)
	if err != nil || !m.takenOver[address.Block()] {
		return false
	}
	entry.Fixed = true
	m.report.warn(address.Block().String() + " is now in a file of your own, which generate does not update; `import-infra patch` does")
	return true
}

// noticeMissing warns of each deleted file that the configuration needs. Moves
// that the state may still need are written again: without them it plans a destroy.
func (m *module) noticeMissing(files map[string][]byte) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if _, err := os.Stat(filepath.Join(m.path, name)); !os.IsNotExist(err) || m.lock.Files[name] == "" {
			continue
		}
		switch {
		case strings.HasPrefix(strings.TrimPrefix(name, AsidePrefix), emit.MovedFile+".") && m.movesArePending():
			delete(m.lock.Files, name)
		case !m.job.Force && !isDisposable(name) && name != backendFile && !strings.HasPrefix(filepath.Base(name), "."):
			m.report.warn(fmt.Sprintf("%s was deleted, so a plan may fail, or destroy what it held; restore it, or pass --force to write it again", filepath.Join(m.path, name)))
		}
	}
}

func (m *module) movesArePending() bool {
	left := map[string]bool{}
	for _, entry := range m.next.Objects {
		for _, address := range entry.Former {
			left[address] = true
		}
		left[entry.Address] = entry.Status == workspace.Forgotten
	}
	return m.stateIsUnknown() || slices.ContainsFunc(m.ownInstances, func(instance run.Instance) bool { return left[instance.Address] })
}
