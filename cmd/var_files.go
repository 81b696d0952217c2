package cmd

import "github.com/spf13/pflag"

// addVarFileFlag adds the flag whose values are config.Options.VarFiles.
func addVarFileFlag(flags *pflag.FlagSet, files *[]string) {
	flags.StringArrayVar(files, "var-file", nil,
		"a `file` of variables that you pass to plan with -var-file (repeatable)")
}
