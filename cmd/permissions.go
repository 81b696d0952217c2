package cmd

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/providers"
)

func (a *app) permissionsCommand() *cobra.Command {
	var format string
	command := &cobra.Command{
		Use:   "permissions",
		Short: "Print the least read permissions for a scope and a set of types",
		Long: `Print the least read permissions for a scope and a set of types.

It asks the platform nothing, and needs no credentials. For Cloudflare it also
prints a link that opens the dashboard's form for a token, partly filled in.`,
		Example: "  import-infra permissions --zone example.com --type dns_record,ruleset",
		Args:    cobra.NoArgs,
	}
	scope := a.addScopeFlags(command.Flags())
	addChoice(command.Flags(), &format, "format", "the form of the list; json-groups has the groups and the links",
		"text", "json", "json-groups")
	command.RunE = func(command *cobra.Command, _ []string) error {
		s, err := survey.Prepare(command.Context(), a.user, scope.request())
		if err != nil {
			return err
		}
		defer s.Close()
		s.Selection, err = s.Selection.Within(s.Request.Scope)
		if err != nil {
			return err
		}
		return a.writePermissions(s, format)
	}
	return command
}

func (a *app) writePermissions(s *survey.Survey, format string) error {
	needed := s.Catalog.Permissions(s.Selection.Types, survey.RootKinds(s.Platform, s.Request.Scope))
	needed = s.WithCensusPermissions(needed)
	switch {
	case format == "json-groups" && s.Platform.TokenForm == nil:
		return fmt.Errorf("%s has no groups of permissions; use --format json", s.Platform.Title)
	case format == "json-groups":
		return writeJSON(a.user.Out, s.TokenForm())
	case s.Platform.Policy != nil:
		return a.writePolicy(s.Platform, needed)
	case format == "json":
		return writeJSON(a.user.Out, append([]string{}, needed...))
	case s.Platform.TokenForm != nil:
		a.writeTokenForm(s.TokenForm())
		return nil
	}
	for _, permission := range needed {
		fmt.Fprintln(a.user.Out, permission)
	}
	return nil
}

func (a *app) writePolicy(platform *providers.Platform, needed []string) error {
	policy := platform.Policy(needed)
	if platform.PolicyLimit > 0 && len(policy) > platform.PolicyLimit {
		a.user.Note(fmt.Sprintf("This is over the %d characters that %s takes in one policy: "+
			"divide the actions between two, or narrow them with --type.", platform.PolicyLimit, platform.Title))
	}
	return writeJSON(a.user.Out, policy)
}

func (a *app) writeTokenForm(form providers.TokenForm) {
	var text strings.Builder
	byHand := 0
	for _, group := range form.Groups {
		text.WriteString(a.user.Paint(a.user.Out, console.Bold, group.Name) + "\n")
		for _, permission := range group.Permissions {
			mark := "[x]"
			if !permission.InLink {
				mark = "[ ]"
				byHand++
			}
			text.WriteString("  " + mark + " " + permission.Name)
			if permission.Label != "" {
				text.WriteString(" (in the form: " + permission.Label + ")")
			}
			text.WriteString("\n")
		}
		text.WriteString("\n")
	}
	if byHand == 0 {
		text.WriteString("These links fill in all of them.\n")
	} else {
		fmt.Fprintf(&text, "These links fill in those marked [x]. Tick the %d marked [ ] by hand.\n", byHand)
	}
	fmt.Fprintf(&text, "\nA token of your own:\n%s\n", form.UserLink)
	fmt.Fprintf(&text, "\nA token of the account, which some products refuse:\n%s\n", form.AccountLink)
	fmt.Fprint(a.user.Out, a.user.Wrap(a.user.Out, text.String()))
}
