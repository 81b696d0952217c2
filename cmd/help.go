package cmd

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/providers"
)

// flagGroup is a heading of the help, and the flags under it.
type flagGroup struct {
	heading string
	names   []string
	// usages replaces the text of a flag that platforms share.
	usages map[string]string
}

// flagGroups returns the groups of the commands that read a platform. A flag in none is the command's own.
func flagGroups() []flagGroup {
	groups := []flagGroup{{heading: "What to read", names: []string{"platform", "snapshot", "demo", "resume"}}}
	for _, platform := range providers.All() {
		group := flagGroup{heading: "Scope on " + platform.Title, usages: map[string]string{}}
		for _, flag := range platform.Flags {
			group.names = append(group.names, flag.Name)
			group.usages[flag.Name] = flag.Usage
		}
		groups = append(groups, group)
	}
	return append(groups,
		flagGroup{heading: "What to take", names: []string{
			"type", "exclude-type", "match", "exclude", "include-owned", "include-review", "interactive",
		}},
		flagGroup{heading: "Form of the code", names: []string{
			"layout", "syntax", "split", "no-secrets", "provider-alias", "provider-source", "provider-version",
		}},
		flagGroup{heading: "Existing Terraform", names: []string{"state", "no-state", "var-file", "forget"}},
		flagGroup{heading: "Running Terraform", names: []string{"verify", "save-plan", "no-cache", "terraform-binary"}},
	)
}

// groupFlagsInHelp makes every command's help list its flags by purpose and platform, as wide as the terminal.
func (a *app) groupFlagsInHelp(root *cobra.Command) {
	root.SetUsageFunc(func(command *cobra.Command) error {
		command.Print(a.usage(command))
		return nil
	})
}

func (a *app) usage(command *cobra.Command) string {
	width := a.user.Width(a.user.Out)
	sections := []string{"Usage:\n  " + command.UseLine() + "\n"}
	if command.HasAvailableSubCommands() {
		sections[0] = "Usage:\n  " + command.CommandPath() + " [command]\n"
	}
	if command.HasExample() {
		sections = append(sections, "Examples:\n"+command.Example+"\n")
	}
	if command.HasAvailableSubCommands() {
		sections = append(sections, "Available Commands:\n"+console.Wrapped(commandList(command), width))
	}
	sections = append(sections, flagSections(command.LocalFlags(), width)...)
	if command.HasAvailableInheritedFlags() {
		sections = append(sections, "Global Flags:\n"+command.InheritedFlags().FlagUsagesWrapped(width))
	}
	if command.HasAvailableSubCommands() {
		sections = append(sections, `Use "`+command.CommandPath()+` [command] --help" for more about a command.`+"\n")
	}
	return strings.Join(sections, "\n")
}

func commandList(parent *cobra.Command) string {
	var list strings.Builder
	for _, command := range parent.Commands() {
		if command.IsAvailableCommand() || command.Name() == "help" {
			padding := strings.Repeat(" ", command.NamePadding()-len(command.Name())+1)
			list.WriteString("  " + command.Name() + padding + command.Short + "\n")
		}
	}
	return list.String()
}

func flagSections(flags *pflag.FlagSet, width int) (sections []string) {
	var groups []flagGroup
	if flags.Lookup("exclude") != nil {
		groups = flagGroups()
	}
	own := flagGroup{heading: "Flags"}
	flags.VisitAll(func(flag *pflag.Flag) {
		if !slices.ContainsFunc(groups, func(g flagGroup) bool { return slices.Contains(g.names, flag.Name) }) {
			own.names = append(own.names, flag.Name)
		}
	})
	for _, group := range slices.Insert(groups, 0, own) {
		shown := &pflag.FlagSet{}
		for _, name := range group.names {
			if flag := flags.Lookup(name); flag != nil {
				copied := *flag
				copied.Usage = cmp.Or(group.usages[name], flag.Usage)
				shown.AddFlag(&copied)
			}
		}
		if shown.HasFlags() {
			sections = append(sections, group.heading+":\n"+shown.FlagUsagesWrapped(width))
		}
	}
	return sections
}
