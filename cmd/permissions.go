package cmd

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/import-infra/import-infra/cmd/internal/survey"
)

func (a *app) permissionsCommand() *cobra.Command {
	var format string
	command := &cobra.Command{
		Use:   "permissions",
		Short: "Print the least read permissions for a scope and a set of types",
		Long: `Print the least read permissions for a scope and a set of types.

It asks the platform nothing, and needs no credentials.`,
		Example: "  import-infra permissions --zone example.com --type dns_record,ruleset",
		Args:    cobra.NoArgs,
	}
	scope := a.addScopeFlags(command.Flags())
	addChoice(command.Flags(), &format, "format", "the form of the list", "text", "json")
	command.RunE = func(command *cobra.Command, _ []string) error {
		s, err := survey.Prepare(command.Context(), a.user, scope.request())
		if err != nil {
			return err
		}
		defer s.Close()
		selection, err := s.Selection.Within(s.Request.Scope)
		if err != nil {
			return err
		}
		needed := s.Catalog.Permissions(selection.Types, survey.RootKinds(s.Platform, s.Request.Scope))
		if s.Platform.Policy != nil {
			return writeJSON(a.user.Out, s.Platform.Policy(needed))
		}
		if format == "json" {
			return writeJSON(a.user.Out, append([]string{}, needed...))
		}
		for _, permission := range needed {
			fmt.Fprintln(a.user.Out, permission)
		}
		return nil
	}
	return command
}
