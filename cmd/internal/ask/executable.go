package ask

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/sumdb/dirhash"
)

// executable returns the provider that init installed for a source, at the version in the
// dependency lock file. Like Terraform, it runs nothing that the lock file's checksums do not cover.
func (s *Session) executable(source string) (string, error) {
	if found := s.executables[source]; found != "" {
		return found, nil
	}
	if isBuiltIn(source) {
		return "", errors.New("it is built into Terraform, and cannot be asked")
	}
	lock, locked := s.Config.Locks[source]
	if !locked {
		return "", fmt.Errorf("%s is not in the dependency lock file; name it in required_providers", source)
	}
	platform := runtime.GOOS + "_" + runtime.GOARCH
	dir, err := filepath.Abs(filepath.Join(s.Config.DataDir, "providers", lock.Source, lock.Version, platform))
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir) // a link leads into the plugin cache, or a mirror
	}
	entries, _ := os.ReadDir(dir)
	i := slices.IndexFunc(entries, func(entry os.DirEntry) bool {
		return !entry.IsDir() && strings.HasPrefix(entry.Name(), "terraform-provider-"+path.Base(source))
	})
	if err != nil || i < 0 {
		return "", fmt.Errorf("%s %s is not installed for %s; run init", source, lock.Version, platform)
	}
	if slices.ContainsFunc(lock.Hashes, func(hash string) bool { return strings.HasPrefix(hash, "h1:") }) {
		hash, err := dirhash.HashDir(dir, "", dirhash.Hash1)
		if err != nil {
			return "", err
		}
		if !slices.Contains(lock.Hashes, hash) {
			return "", fmt.Errorf("%s matches no checksum in the dependency lock file; delete it and run init", dir)
		}
	}
	s.executables[source] = filepath.Join(dir, entries[i].Name())
	return s.executables[source], nil
}
