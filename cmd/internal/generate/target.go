package generate

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/terraform"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

// target is the directory of one root module, as it was before the run.
type target struct {
	// name is its path within the output directory: empty, or ending in a slash.
	name string
	path string
	// lock is empty, not nil, if the directory had none.
	lock *workspace.Lock
	// theirs is the user's own configuration; edited is the generated files that
	// are not as the lock file has them.
	theirs, edited *terraform.Module
	hasTheirFiles  bool
	// takenOver holds the generated blocks that the user moved to files of their own.
	takenOver map[model.Address]bool
	// unlocked holds the files that are marked as generated and have no lock file.
	unlocked map[string]bool
}

func openTarget(out, name string) (*target, error) {
	t := &target{name: name, path: filepath.Join(out, filepath.FromSlash(name)), unlocked: map[string]bool{}}
	lock, err := workspace.ReadLock(t.path)
	if err != nil {
		return nil, err
	}
	if t.lock = lock; lock == nil {
		t.lock = &workspace.Lock{}
	}
	theirs, edited, untouched, err := t.sortFiles()
	if err != nil {
		return nil, err
	}
	t.hasTheirFiles = len(theirs) > 0
	if t.theirs, err = terraform.ReadModule(t.path, theirs); err != nil {
		return nil, err
	}
	t.findTakenOver(slices.Concat(edited, untouched))
	if t.edited, err = terraform.ReadModule(t.path, edited); err != nil {
		// A generated file that was edited until it broke can still be replaced.
		t.edited, err = terraform.ReadModule(t.path, nil)
	}
	return t, err
}

func (t *target) isNew() bool { return t.lock.Platform == "" }

func (t *target) sortFiles() (theirs, edited, untouched []string, err error) {
	names, err := terraform.ConfigFiles(t.path)
	if err != nil {
		return nil, nil, nil, err
	}
	for _, name := range names {
		content, err := workspace.ReadFile(t.path, name)
		if err != nil {
			return nil, nil, nil, err
		}
		switch hash, locked := t.lock.Files[name]; {
		case locked && workspace.Matches(content, hash):
			untouched = append(untouched, name)
		case locked:
			edited = append(edited, name)
		case t.isNew() && isGenerated(content):
			edited, t.unlocked[name] = append(edited, name), true
		default:
			theirs = append(theirs, name)
		}
	}
	return theirs, edited, untouched, nil
}

func isGenerated(content []byte) bool {
	const near = 400
	return bytes.Contains(content[:min(len(content), near)], []byte(emit.Header))
}

// managesAny reports whether the user's configuration may already manage the provider's objects.
func (t *target) managesAny(prefix string) bool {
	for block := range t.theirs.Resources {
		if strings.HasPrefix(block.Type, prefix+"_") {
			return true
		}
	}
	return len(t.theirs.Calls) > 0
}

// fit makes a provider's declaration fit in with the user's own. It returns a
// warning if they require another version.
func (t *target) fit(provider *model.Provider) (warning string) {
	for _, name := range slices.Sorted(maps.Keys(t.theirs.Requirements)) {
		required := t.theirs.Requirements[name]
		if provider.Required || (name != provider.Name && !strings.HasSuffix("/"+strings.ToLower(required.Source), "/"+provider.Source)) {
			continue
		}
		provider.Name, provider.Required = name, true
		if strings.TrimLeft(required.Version, "= ") != provider.Version {
			warning = fmt.Sprintf("the directory requires %s at %q, and this output was made for %s; check it with `import-infra verify`", name, required.Version, provider.Version)
		}
	}
	provider.Override = t.theirs.Requirements != nil
	provider.Configured = t.theirs.Providers[provider.Name+"."+provider.Alias]
	return warning
}

// AsidePrefix begins the name of a generated file whose usual name is one of the user's.
const AsidePrefix = "imported_"

// freeName returns the name for a generated file: the usual one, unless that is
// the user's. A file keeps the name that it was given before.
func (t *target) freeName(name string) string {
	stem, extension, _ := strings.Cut(name, ".")
	if strings.Contains(name, "/") || stem == "" {
		return name
	}
	other := AsidePrefix + stem + "." + extension
	if t.lock.Files[name] != "" || t.unlocked[name] {
		return name
	}
	if content, _ := workspace.ReadFile(t.path, name); t.lock.Files[other] != "" || (content != nil && (!t.isNew() || !isGenerated(content))) {
		return other
	}
	return name
}
