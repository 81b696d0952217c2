package cmd

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/providers"
)

func (a *app) typesCommand() *cobra.Command {
	var name, format string
	command := &cobra.Command{
		Use:   "types",
		Short: "List the provider's resource types, and which are supported",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			rows, err := supportOf(name)
			if err != nil {
				return err
			}
			return writeTypes(a.user.Out, rows, format)
		},
	}
	addPlatformFlag(command.Flags(), &name)
	addChoice(command.Flags(), &format, "format", "the form of the list", "text", "json", "markdown")
	return command
}

func supportOf(platformName string) ([]mappings.Support, error) {
	platform, err := providers.Named(platformName)
	if err != nil {
		return nil, err
	}
	catalog, err := platform.Catalog()
	if err != nil {
		return nil, err
	}
	return catalog.Support()
}

func writeTypes(out io.Writer, rows []mappings.Support, format string) error {
	switch format {
	case "json":
		return writeJSON(out, rows)
	case "markdown":
		fmt.Fprint(out, "| Type | Scope | Support | Permissions |\n| --- | --- | --- | --- |\n")
		for _, row := range rows {
			permissions := strings.Join(row.Permissions, ", ")
			fmt.Fprintf(out, "| `%s` | %s | %s | %s |\n", row.Type, scopeOf(row), statusOf(row), permissions)
		}
		return nil
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TYPE\tSCOPE\tSUPPORT")
	for _, row := range rows {
		fmt.Fprintf(table, "%s\t%s\t%s\n", row.Type, scopeOf(row), statusOf(row))
	}
	return table.Flush()
}

func scopeOf(row mappings.Support) string { return strings.ReplaceAll(row.Scope, "_", " ") }

func statusOf(row mappings.Support) string {
	switch {
	case row.Listed:
		return "listed as skipped: " + row.Reason
	case !row.Supported:
		return "no: " + row.Reason
	case row.OptIn:
		return "yes, when --type names it"
	}
	return "yes"
}

func writeJSON(out io.Writer, document any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}
