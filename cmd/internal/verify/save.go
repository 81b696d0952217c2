package verify

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/workspace"
)

// Module is a root module to plan.
type Module struct {
	Dir string
	// PlanFile is where its plan is to be kept, if anywhere.
	PlanFile string
}

// Modules returns the root modules of a directory: itself or, if its lock file
// says that it is split, its parts. Several parts each put their name into planFile.
func Modules(dir string, lock *workspace.Lock, planFile string) []Module {
	if lock == nil || len(lock.Parts) == 0 {
		return []Module{{dir, planFile}}
	}
	var modules []Module
	for _, part := range slices.Sorted(maps.Values(lock.Parts)) {
		module := Module{filepath.Join(dir, filepath.FromSlash(part)), planFile}
		if extension := filepath.Ext(planFile); planFile != "" && len(lock.Parts) > 1 {
			module.PlanFile = strings.TrimSuffix(planFile, extension) + "." + strings.ReplaceAll(part, "/", "-") + extension
		}
		modules = append(modules, module)
	}
	return modules
}

// CheckPlanFile refuses, ahead of a long plan, a place where it could not be kept.
func CheckPlanFile(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("--save-plan %s is not a regular file; name one, such as import.tfplan", path)
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("--save-plan %s: there is no directory %s; create it first", path, filepath.Dir(path))
	}
	return nil
}

// DiscardPlan removes an earlier plan, which could be taken for this run's. Any other file stays.
func DiscardPlan(path string) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil
	}
	_, err = fs.Stat(archive, "tfplan")
	if _ = archive.Close(); err != nil {
		return nil
	}
	return os.Remove(path)
}

// Save keeps a clean plan, for its owner's eyes only. It does nothing with any
// other plan, or without a path. The session must still be open.
func (r *Result) Save(path string) error {
	if path == "" || !r.Clean() {
		return nil
	}
	if err := copyPrivately(r.file, path); err != nil {
		return fmt.Errorf("the plan is clean, but cannot be saved as %s: %w; check the path, its permissions and free space", path, err)
	}
	r.SavedPlan = path
	return nil
}

func copyPrivately(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	staged, err := os.CreateTemp(filepath.Dir(to), ".import-infra.")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staged.Name())
	_, err = staged.Write(content)
	if err := errors.Join(err, staged.Close()); err != nil {
		return err
	}
	return os.Rename(staged.Name(), to)
}
