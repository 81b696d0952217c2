package cmd

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/import-infra/import-infra/cmd/internal/settings"
)

const (
	configFlag = "config"
	// settable is the annotation of the flags that the environment and the
	// settings file may set. Its value names a group that is set as a whole.
	settable = "settable"
	// rootsGroup holds the flags that say where to read: --zone must not be joined by a file's all_zones.
	rootsGroup = "roots"
)

// allowSettings lets the environment and the settings file stand in for flags.
func allowSettings(flags *pflag.FlagSet, group string, names ...string) {
	for _, name := range names {
		_ = flags.SetAnnotation(name, settable, []string{group}) // the caller has just added the flag
	}
}

// applySettings sets each flag that was not given, from IMPORT_INFRA_<FLAG> or
// else from the settings file.
func (a *app) applySettings(command *cobra.Command, args []string) (err error) {
	a.settings = &settings.File{}
	if command.Flags().Lookup("platform") == nil {
		return nil
	}
	err = fillFlags(command.Flags(), func(flag *pflag.Flag) error {
		name := "IMPORT_INFRA_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		value := a.user.Env.Get(name)
		if value == "" {
			return nil
		}
		if err := command.Flags().Set(flag.Name, value); err != nil {
			return fmt.Errorf("%s does not hold a value for --%s; correct it or unset it", name, flag.Name)
		}
		return nil
	})
	if err != nil {
		return err
	}
	paths, required := settingsPaths(command, args)
	a.settings, err = settings.Load(paths, required, settableNames(command.Root()))
	if err != nil {
		return err
	}
	return fillFlags(command.Flags(), func(flag *pflag.Flag) error {
		setting := a.settings.Flags[flag.Name]
		for _, value := range setting.Values {
			if err := command.Flags().Set(flag.Name, value); err != nil {
				return setting.Errorf("%w", err)
			}
		}
		return nil
	})
}

// fillFlags calls fill for each settable flag that is still unset, and whose group is too.
func fillFlags(flags *pflag.FlagSet, fill func(*pflag.Flag) error) (err error) {
	groupOf := func(flag *pflag.Flag) string { return strings.Join(flag.Annotations[settable], "") }
	given := map[string]bool{}
	flags.Visit(func(flag *pflag.Flag) { given[groupOf(flag)] = groupOf(flag) != "" })
	flags.VisitAll(func(flag *pflag.Flag) {
		if err == nil && flag.Annotations[settable] != nil && !flag.Changed && !given[groupOf(flag)] {
			err = fill(flag)
		}
	})
	return err
}

func settingsPaths(command *cobra.Command, args []string) (paths []string, required bool) {
	if named := command.Flags().Lookup(configFlag); named.Changed {
		return []string{named.Value.String()}, true
	}
	if out := command.Flags().Lookup("out"); out != nil && out.Changed {
		paths = append(paths, filepath.Join(out.Value.String(), settings.FileName))
	} else if len(args) > 0 && command.ArgsLenAtDash() != 0 {
		paths = append(paths, filepath.Join(args[0], settings.FileName))
	}
	return append(paths, settings.FileName), false
}

// settableNames lists the settable flags of all commands, as they share one file.
func settableNames(root *cobra.Command) []string {
	var names []string
	for _, command := range root.Commands() {
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if flag.Annotations[settable] != nil {
				names = append(names, flag.Name)
			}
		})
	}
	slices.Sort(names)
	return slices.Compact(names)
}
