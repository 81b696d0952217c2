package cmd

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/discover"
)

func (a *app) snapshotCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "snapshot --output FILE",
		Short: "Save what discovery sees, with secrets removed",
		Long: `Save what discovery sees, with secrets removed.

generate --snapshot FILE gives the same configuration from it, offline. It holds
names, addresses, rules and scripts: read it before you share it.`,
		Example: "  import-infra snapshot --zone example.com --output example.json",
		Args:    cobra.NoArgs,
	}
	output := command.Flags().StringP("output", "o", "", "the file to write, or - for stdout")
	scope := a.addScopeFlags(command.Flags()).withSources(command.Flags())
	strict := command.Flags().Bool("strict", false, "exit 3 if any type was not read, or is seen and not supported")
	command.RunE = func(command *cobra.Command, _ []string) error {
		return a.snapshot(command.Context(), scope.request(), *output, *strict)
	}
	return command
}

func (a *app) snapshot(ctx context.Context, request survey.Request, output string, strict bool) error {
	switch {
	case output == "":
		return errors.New("say where to write: --output FILE, or - for stdout")
	case request.Match != nil:
		a.user.Warn("a snapshot holds whole listings; pass --match to the command that reads it")
	}
	s, err := survey.Take(ctx, a.user, request)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := a.omitExcluded(s); err != nil {
		return err
	}
	if err := s.Catalog.Redact(s.Inventory); err != nil {
		return err
	}
	content, err := s.Inventory.Snapshot()
	if err == nil {
		err = a.writeResult(output, content)
	}
	if err != nil {
		return err
	}
	a.user.Note(fmt.Sprintf("Saved %s.", console.Count(len(s.Inventory.Objects), "object")))
	for _, gap := range s.Gaps() {
		a.user.Warn(fmt.Sprintf("not read: %s in %s: %s", gap.Type, s.Inventory.Root(gap.Root).Name, gap.Reason))
	}
	if remainder := s.Remainder(s.Inventory.Roots); remainder.Count() > 0 {
		a.user.Warn("seen but not supported: " + strings.Join(remainder.Counts(), ", "))
	}
	if s.Incomplete(func(gap discover.Gap) bool { return strict && !gap.Guessed }) || (strict && s.HasRemainder()) {
		return exitIncomplete
	}
	return nil
}

func (a *app) omitExcluded(s *survey.Survey) error {
	if len(s.Matchers()) == 0 {
		return nil
	}
	keys, err := keyTemplates(s.Catalog, a.settings.Keys)
	if err != nil {
		return err
	}
	return s.OmitExcluded(keys)
}

// writeResult writes to a file, whole or not at all, or to stdout for "" or "-".
func (a *app) writeResult(path string, content []byte) error {
	if path == "" || path == "-" {
		_, err := a.user.Out.Write(content)
		return err
	}
	return workspace.WriteFile(path, content)
}
