package generate

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// modules returns the root modules of the run: the directory itself or, when it
// is split, a subdirectory for each root.
func (j *Job) modules(top *target, report *Report) ([]*module, error) {
	named := make([]*state, len(j.States))
	for i, read := range j.States {
		named[i] = newState(j.Survey.Catalog, read)
	}
	if j.Options.Split == "" {
		return []*module{newModule(j, top, j.statesOf(top, named), j.newLock())}, nil
	}
	parts, err := j.partNames(top, report)
	if err != nil {
		return nil, err
	}
	var modules []*module
	for _, root := range j.Survey.Inventory.Roots {
		if parts[root.ID] == "" {
			continue
		}
		t, err := j.openTarget(parts[root.ID] + "/")
		if err != nil {
			return nil, err
		}
		modules = append(modules, newModule(j, t, j.statesOf(t, named), j.partLock(root)))
	}
	return modules, nil
}

// partNames returns the subdirectory of each root by id. A root that is back under a new id
// gets none while its subdirectory holds the old one.
func (j *Job) partNames(top *target, report *Report) (map[string]string, error) {
	read := rootsByID(j.Survey.Inventory.Roots)
	parts := map[string]string{}
	taken := map[string]bool{}
	for id, name := range top.lock.Parts {
		_, taken[name] = read[id]
		parts[id] = name
	}
	for _, root := range j.Survey.Inventory.Roots {
		if parts[root.ID] != "" {
			continue
		}
		name := model.Unused(j.partName(root), "-"+mappings.Digest(root.ID), func(name string) bool {
			return taken[name]
		})
		dir := filepath.Join(top.path, name)
		held, err := rootsIn(dir)
		switch {
		case err != nil:
			return nil, err
		case len(held) == 0 || held[0].ID == root.ID:
		case held[0].Name == root.Name:
			report.noticeNewID(held[0], root.ID, "delete "+dir+" and run again")
			continue
		default:
			name += "-" + mappings.Digest(root.ID)
		}
		parts[root.ID] = name
		taken[name] = true
	}
	return parts, nil
}

var safeDirName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,200}$`)

func (j *Job) partName(root discover.Root) string {
	switch {
	case root.Kind != j.Options.Split:
		return root.Kind
	case safeDirName.MatchString(root.Name):
		return root.Kind + "s/" + root.Name
	}
	return root.Kind + "s/" + mappings.Digest(root.Name)
}

// partLock makes a part a directory in its own right, which every command can work on alone.
func (j *Job) partLock(root discover.Root) *workspace.Lock {
	platform := j.Survey.Platform
	lock := j.newLock()
	lock.Options.Split = ""
	lock.Roots = []discover.Root{root}
	maps.DeleteFunc(lock.Scope, func(flag string, values []string) bool {
		return len(survey.RootKinds(platform, discover.Scope{flag: values})) > 0
	})
	maps.Copy(lock.Scope, platform.ScopeOf(lock.Roots))
	return lock
}

// renderIndex writes the top of a split directory. The parts of roots that this
// run did not read stay listed, and untouched.
func (j *Job) renderIndex(top *target, modules []*module, report *Report) ([]workspace.Change, error) {
	rootOf := map[string]string{}
	for id, name := range top.lock.Parts {
		rootOf[name] = id
	}
	for _, m := range modules {
		rootOf[strings.TrimSuffix(m.name, "/")] = m.next.Roots[0].ID
	}
	lock := j.newLock()
	lock.Parts = map[string]string{}
	for name, id := range rootOf {
		lock.Parts[id] = name
	}
	index, err := report.indexReadme(slices.Sorted(maps.Keys(rootOf)))
	if err != nil {
		return nil, err
	}
	return top.changes(map[string][]byte{top.fileName(readmeFile): index}, lock, j.Force)
}
