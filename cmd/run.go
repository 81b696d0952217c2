// Package cmd is the command line: one file for each command.
package cmd

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/settings"
)

// exitCode is an error that has already been explained, and only sets the status.
type exitCode int

const (
	exitError      exitCode = 1
	exitFindings   exitCode = 2
	exitIncomplete exitCode = 3
)

func (code exitCode) Error() string { return fmt.Sprintf("exit status %d", int(code)) }

// app is what the commands of one run share.
type app struct {
	user     *console.Console
	settings *settings.File
}

// Run runs the program and returns its exit code: 0 for done, 1 for an error,
// 2 for findings, 3 for incomplete. args leaves out the program's name, and env
// has the form of os.Environ.
func Run(ctx context.Context, args, env []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{user: &console.Console{Env: env, In: stdin, Out: stdout, Err: stderr}}
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if code, explained := errors.AsType[exitCode](err); explained || err == nil {
		return int(code)
	}
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	a.user.Fail(err)
	return int(exitError)
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "import-infra",
		Short: "Turn live infrastructure into Terraform or OpenTofu code whose first plan is imports only",
		Example: `  import-infra generate --demo --out demo
  import-infra generate --zone example.com --out infra`,
		Version:           version(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: a.applySettings,
	}
	flags := root.PersistentFlags()
	flags.BoolVarP(&a.user.Quiet, "quiet", "q", false, "print only results, warnings and errors")
	flags.BoolVarP(&a.user.Verbose, "verbose", "v", false, "print each request, without credentials")
	flags.String(configFlag, "",
		"the settings file (default: "+settings.FileName+" in the directory worked on, or in this one)")
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, command.CommandPath())
	})
	a.groupFlagsInHelp(root)
	root.AddCommand(
		a.generateCommand(),
		a.verifyCommand(),
		a.driftCommand(),
		a.patchCommand(),
		a.moduleCommand(),
		a.fillCommand(),
		a.snapshotCommand(),
		a.typesCommand(),
		a.permissionsCommand(),
		versionCommand(),
	)
	return root
}
