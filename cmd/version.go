package cmd

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// The linker sets these in a release build. Otherwise Go's own record of the build speaks.
var release, commit string

func version() string {
	name, revision := release, commit
	if info, ok := debug.ReadBuildInfo(); ok {
		name = cmp.Or(name, info.Main.Version)
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				revision = cmp.Or(revision, setting.Value)
			}
		}
	}
	if revision != "" {
		revision = fmt.Sprintf("commit %.12s, ", revision)
	}
	return fmt.Sprintf("%s (%s%s, %s/%s)",
		cmp.Or(name, "(devel)"), revision, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version and the build",
		Args:  cobra.NoArgs,
		Run:   func(command *cobra.Command, _ []string) { command.Println("import-infra " + version()) },
	}
}
