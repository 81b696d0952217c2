package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/choose"
	"github.com/import-infra/import-infra/cmd/internal/settings"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/textfile"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
)

// choose lets the user leave objects out. The choice is saved before anything else
// is written, so that it outlives a run that is refused.
func (g *generation) choose(ctx context.Context) error {
	s := g.job.Survey
	locks, err := g.job.Locks()
	if err != nil {
		return err
	}
	s.LockedKey = workspace.LockedKeys(locks...)
	tree, err := choose.NewTree(s, g.job.Options.Keys)
	if err != nil {
		return err
	}
	err = choose.Run(ctx, g.user, tree)
	if errors.Is(err, choose.ErrCancelled) {
		return errors.New("cancelled; nothing was written")
	}
	excludes := tree.Excludes()
	switch {
	case err != nil || slices.Equal(excludes, s.Request.Excludes):
		return err
	case g.dryRun:
		g.user.Note("A dry run does not save the choice.")
	default:
		if err := g.saveExcludes(excludes); err != nil {
			return fmt.Errorf("cannot save the choice: %w", err)
		}
	}
	return s.SetExcludes(excludes)
}

// saveExcludes edits the settings file that the run has read, or else starts one in the output directory.
func (g *generation) saveExcludes(excludes []survey.Exclusion) (err error) {
	path := cmp.Or(g.settings.Path, filepath.Join(g.job.Out, settings.FileName))
	text := settings.New(g.job.Options.Keys) // a file without the lock file's templates would undo them
	if g.settings.Path == "" {
		err = os.MkdirAll(g.job.Out, 0o755)
	} else {
		text, err = textfile.Read(path)
	}
	if err != nil {
		return err
	}
	text, err = settings.WithExcludes(text, path, excludes)
	if err != nil {
		return err
	}
	if err := workspace.WriteFile(path, text); err != nil {
		return err
	}
	g.user.Note("Saved the choice as excludes in " + path + ".")
	return nil
}
