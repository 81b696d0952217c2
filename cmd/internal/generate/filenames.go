package generate

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// asidePrefix begins the name of a generated file whose usual name is not free.
const asidePrefix = "imported_"

// longestFileName is the limit, in bytes, of the common file systems.
const longestFileName = 255

// FileName returns the name that a generated file has, or would get, in a directory
// with a lock file. usual is the name that it has in a directory of its own.
func FileName(dir string, lock *workspace.Lock, usual string) string {
	return (&target{path: dir, lock: lock}).fileName(usual)
}

// fileName keeps the name that a file was given before, unless a file of the user's
// has come to hide it. Otherwise it gives the first name that is neither theirs nor hidden.
func (t *target) fileName(usual string) string {
	switch {
	case strings.HasPrefix(usual, emit.ReviewDir):
		return emit.ReviewDir + fitName(path.Base(usual))
	case strings.Contains(usual, "/"), strings.HasPrefix(usual, "."):
		return usual
	}
	const mostPrefixes = 8
	for count := range mostPrefixes {
		name := fitName(strings.Repeat(asidePrefix, count) + usual)
		if t.wrote(name) && !t.isHidden(name) {
			return name
		}
	}
	prefix := model.Unused("", asidePrefix, func(prefix string) bool {
		name := fitName(prefix + usual)
		return t.exists(name) || t.isHidden(name)
	})
	return fitName(prefix + usual)
}

// wrote reports whether an earlier run wrote a file.
func (t *target) wrote(name string) bool {
	if !t.isNew() {
		return t.lock.Files[name] != ""
	}
	content, _ := workspace.ReadFile(t.path, name) // what cannot be read is not ours
	return isGenerated(content)
}

// isHidden reports whether OpenTofu would load a .tofu file in place of a .tf file.
func (t *target) isHidden(name string) bool {
	for _, syntax := range []string{"", ".json"} {
		if stem, found := strings.CutSuffix(name, ".tf"+syntax); found {
			return t.exists(stem + ".tofu" + syntax)
		}
	}
	return false
}

func (t *target) exists(name string) bool {
	_, err := os.Lstat(filepath.Join(t.path, name))
	return err == nil
}

// fitName cuts a name that is too long for a file, and keeps it apart from others by a digest.
func fitName(name string) string {
	if len(name) <= longestFileName {
		return name
	}
	const kept = 200
	extension := name[strings.LastIndex(strings.TrimSuffix(name, ".json"), "."):]
	return name[:kept] + "_" + mappings.Digest(strings.TrimSuffix(name, extension)) + extension
}

// isFile reports whether name is that of a file such as emit.ImportsFile, in any syntax, set aside or not.
func isFile(name, usualStem string) bool {
	stem, _, _ := strings.Cut(name, ".")
	return strings.ReplaceAll(stem, asidePrefix, "") == usualStem
}

// isDisposable reports whether the user may delete a file without that being an edit.
func isDisposable(name string) bool {
	return isFile(name, emit.ImportsFile) || isFile(name, emit.MovedFile) || isFile(name, "README") ||
		strings.HasPrefix(name, emit.ReviewDir)
}

// secretsFile steps aside if the user has a file of the usual name.
func (t *target) secretsFile() string {
	const aside = asidePrefix + workspace.SecretsFile
	usual, _ := workspace.ReadFile(t.path, workspace.SecretsFile) // an error recurs when it is written
	if t.exists(aside) || (t.hasTheirFiles() && usual != nil && !workspace.IsSecretsFile(usual)) {
		return aside
	}
	return workspace.SecretsFile
}
