package generate

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
)

// modules returns the root modules of the run: the directory itself or, when it
// is split, a subdirectory for each root.
func (j *Job) modules(top *target) ([]*module, error) {
	if j.Options.Split == "" {
		return []*module{newModule(j, top, j.newLock())}, nil
	}
	var modules []*module
	taken := slices.Collect(maps.Values(top.lock.Parts))
	for _, root := range j.Survey.Inventory.Roots {
		name := top.lock.Parts[root.ID]
		if name == "" {
			if name = j.partName(root); slices.Contains(taken, name) {
				name += "-" + mappings.Digest(root.ID)
			}
			taken = append(taken, name)
		}
		t, err := openTarget(j.Out, name+"/")
		if err != nil {
			return nil, err
		}
		modules = append(modules, newModule(j, t, j.partLock(root)))
	}
	return modules, nil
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
	lock, platform := j.newLock(), j.Survey.Platform
	lock.Options.Split, lock.Roots = "", []discover.Root{root}
	maps.DeleteFunc(lock.Scope, func(flag string, values []string) bool {
		return len(survey.RootKinds(platform, discover.Scope{flag: values})) > 0
	})
	maps.Copy(lock.Scope, platform.ScopeOf(lock.Roots))
	return lock
}

// renderIndex writes the top of a split directory. The parts of roots that this
// run did not read stay listed, and untouched.
func (j *Job) renderIndex(top *target, modules []*module, report *Report) ([]workspace.Change, error) {
	lock := j.newLock()
	lock.Parts = map[string]string{}
	maps.Copy(lock.Parts, top.lock.Parts)
	for _, m := range modules {
		lock.Parts[m.next.Roots[0].ID] = strings.TrimSuffix(m.name, "/")
	}
	files := map[string][]byte{top.freeName(readmeFile): indexReadme(report, slices.Sorted(maps.Values(lock.Parts)))}
	return top.changes(files, lock, j.Force)
}
