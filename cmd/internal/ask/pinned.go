package ask

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

// MissingBinary is the error for a provider that is not installed, where nothing can install it.
type MissingBinary struct{ error }

// Pinned returns the executable of the release of a provider that generated code requires: the one that
// options.Dir has installed, or else the one that the user's init installs for a versions.tf in their cache.
func Pinned(ctx context.Context, user *console.Console, options Options, provider model.Provider) (string, error) {
	if path := installedIn(user.Env, options, provider); path != "" {
		return path, nil
	}
	binary, err := run.Find(options.Binary, options.Dir, user.Env)
	if err != nil {
		return "", MissingBinary{err}
	}
	cache := user.Env.CacheDir()
	if cache == "" {
		return "", errors.New("there is no cache directory to install it in; set HOME or XDG_CACHE_HOME")
	}
	// These variables are meant for the user's own directory.
	env := user.Env.With(map[string]string{"TF_DATA_DIR": "", "TF_CLI_ARGS_init": "", "TF_WORKSPACE": ""})
	binary.Env = env
	release := provider.Name + "-" + provider.Version
	cached := Options{Dir: filepath.Join(cache, "providers", binary.Name(), release), Binary: options.Binary}
	if err := os.MkdirAll(cached.Dir, 0o700); err != nil {
		return "", err
	}
	turn := flock.New(cached.Dir + ".lock") // several runs may share the cache
	if _, err := turn.TryLockContext(ctx, time.Second); err != nil {
		return "", err
	}
	defer turn.Close()
	if path := installedIn(env, cached, provider); path != "" {
		return path, nil
	}
	user.Note(fmt.Sprintf("Running %s init for %s %s, in %s.", binary.Name(), provider.Source, provider.Version,
		cached.Dir))
	if err := install(ctx, binary, cached.Dir, provider); err != nil {
		return "", err
	}
	if path := installedIn(env, cached, provider); path != "" {
		return path, nil
	}
	return "", fmt.Errorf("%s init did not install %s in %s; delete that directory", binary.Name(), release, cached.Dir)
}

func install(ctx context.Context, binary *run.Binary, dir string, provider model.Provider) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	versions := emit.HCL.Document(emit.Header, emit.VersionsBlocks(provider))
	if err := os.WriteFile(filepath.Join(dir, emit.VersionsFile+emit.HCL.Extension()), versions, 0o600); err != nil {
		return err
	}
	if _, err := binary.Run(ctx, dir, "init", "-no-color", "-input=false"); err != nil {
		return fmt.Errorf("%s; mend that, and run again", firstError(binary, err))
	}
	return nil
}

// installedIn returns the executable of a release if a directory has it, and otherwise "".
func installedIn(env console.Env, options Options, provider model.Provider) string {
	if options.Dir == "" {
		return ""
	}
	s, err := Open(&console.Console{Env: env}, options)
	if err != nil {
		return ""
	}
	for source, lock := range s.Config.Locks {
		if strings.HasSuffix("/"+source, "/"+provider.Source) && lock.Version == provider.Version {
			path, _ := s.executable(source) // one that cannot be used is installed anew
			return path
		}
	}
	return ""
}
