package verify

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/textfile"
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
		if planFile != "" && len(lock.Parts) > 1 {
			extension := filepath.Ext(planFile)
			name := strings.ReplaceAll(part, "/", "-")
			module.PlanFile = strings.TrimSuffix(planFile, extension) + "." + name + extension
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
	if isRegularFile(path) && (isPlainPlan(path) || isEncryptedPlan(path)) {
		return os.Remove(path)
	}
	return nil
}

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func isPlainPlan(path string) bool {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return false
	}
	defer archive.Close()
	_, err = fs.Stat(archive, "tfplan")
	return err == nil
}

// isEncryptedPlan knows OpenTofu's envelope. An encrypted state has the same one, but with its
// serial and lineage in the clear, and must never be removed.
func isEncryptedPlan(path string) bool {
	content, err := textfile.ReadBytes(path, textfile.MaxSize)
	var members map[string]json.RawMessage
	if err != nil || json.Unmarshal(content, &members) != nil {
		return false
	}
	isEncrypted := members["encrypted_data"] != nil && members["encryption_version"] != nil
	return isEncrypted && members["serial"] == nil && members["lineage"] == nil
}

// Save keeps a clean plan, for its owner's eyes only. It does nothing with any
// other plan, or without a path. The session must still be open.
func (r *Result) Save(path string) error {
	if path == "" || !r.Clean() {
		return nil
	}
	if err := copyPrivately(r.file, path); err != nil {
		return fmt.Errorf("the plan is clean, but cannot be saved as %s: %w; "+
			"check the path, its permissions and free space", path, err)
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
