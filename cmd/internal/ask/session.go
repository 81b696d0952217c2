// Package ask runs the user's own providers: those that their directory has installed, configured
// by their provider blocks. It downloads nothing itself, and can only read and plan.
package ask

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/providers"
)

// Parallelism is how many objects to read at a time, as Terraform does by default.
const Parallelism = 10

// Options name a root module, and say how to read it.
type Options struct {
	Dir string
	// Binary and VarFiles are the values of --terraform-binary and --var-file.
	Binary   string
	VarFiles []string
	// Timeout is the deadline of each call to a provider. Zero means the default.
	Timeout time.Duration
}

// Session is a root module and its running providers. It is not for concurrent use, though they are.
type Session struct {
	Config *config.Config
	// Root is evaluated with the state once Prepare has read that.
	Root  *config.ModuleInstance
	State []run.Instance
	// Secrets starts with the values of the sensitive variables. A provider's errors may quote them.
	Secrets report.Secrets

	user    *console.Console
	options Options
	// executables holds the providers that were found and checked, by source.
	executables map[string]string
	plugins     map[*config.Provider]started
}

type started struct {
	plugin *providers.Plugin
	err    error
}

// Open reads a root module, and runs nothing. The caller must Close it.
func Open(user *console.Console, options Options) (*Session, error) {
	if info, err := os.Stat(options.Dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a directory; name the one that holds the .tf files", options.Dir)
	}
	if options.Timeout < 0 {
		return nil, errors.New("--provider-timeout must be more than zero, as in 5m")
	}
	s := &Session{
		Secrets: report.Secrets{}, user: user, options: options,
		executables: map[string]string{}, plugins: map[*config.Provider]started{},
	}
	return s, s.load()
}

// Close ends the providers.
func (s *Session) Close() {
	for _, running := range s.plugins {
		if running.plugin != nil {
			running.plugin.Close()
		}
	}
}

func (s *Session) load() error {
	options := config.Options{Env: s.user.Env, Binary: s.options.Binary, VarFiles: s.options.VarFiles}
	loaded, err := config.Load(s.options.Dir, options)
	if err != nil {
		return err
	}
	s.Config = loaded
	s.Root = loaded.Evaluate(nil)
	return nil
}

// Prepare runs the user's init unless the backend, the modules and the providers from
// the sources are all in place. It then reads the state, and evaluates Root anew with it.
func (s *Session) Prepare(ctx context.Context, sources []string) error {
	binary, err := run.Find(s.options.Binary, s.options.Dir, s.user.Env)
	if err != nil {
		return err
	}
	if !s.initialised(sources) {
		s.user.Note("Running " + binary.Name() + " init in " + s.options.Dir + ".")
		if _, err := binary.Run(ctx, s.options.Dir, "init", "-no-color", "-input=false"); err != nil {
			const remedy = "%s; run `%s init` in %s, and mend what it reports"
			return fmt.Errorf(remedy, firstError(binary, err), binary.Name(), s.options.Dir)
		}
		if err := s.load(); err != nil {
			return err
		}
	}
	var state run.State
	if run.HasBackend(s.options.Dir, s.user.Env) || exists(filepath.Join(s.options.Dir, run.LocalState)) {
		state, err = run.StateReader{User: s.user, Binary: s.options.Binary}.ReadSelected(ctx, s.options.Dir)
		if err != nil {
			return err
		}
	}
	s.State = state.Instances
	s.Root = s.Config.Evaluate(run.Values(state))
	for name, variable := range s.Config.Root.Variables {
		if variable.Sensitive {
			s.Secrets.AddCty(s.Root.Variable(name))
		}
	}
	return nil
}

func (s *Session) initialised(sources []string) bool {
	if s.Config.Root.Backend != nil && !exists(filepath.Join(s.Config.DataDir, run.LocalState)) {
		return false
	}
	for _, source := range sources {
		if _, err := s.executable(source); err != nil {
			return false
		}
	}
	return modulesInstalled(s.Config.Root)
}

func modulesInstalled(module *config.Module) bool {
	for _, call := range module.Calls {
		if call.Module == nil || !modulesInstalled(call.Module) {
			return false
		}
	}
	return true
}

var reported = regexp.MustCompile(`(?s)Error: (.*?)\n\s*\n(.*?)(?:\nError: |$)`)

// firstError puts the first error that init printed on one line.
func firstError(binary *run.Binary, err error) string {
	const longest = 400
	text := err.Error()
	if match := reported.FindStringSubmatch(text); match != nil {
		text = binary.Name() + " init failed: " + match[1] + ": " + match[2]
	}
	return strings.TrimSuffix(console.Shortened(strings.Join(strings.Fields(text), " "), longest), ".")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Plugin returns the running provider for a configuration, and starts it the first time.
// The error is one line, with the remedy and without secrets.
func (s *Session) Plugin(ctx context.Context, provider *config.Provider) (*providers.Plugin, error) {
	if _, tried := s.plugins[provider]; !tried {
		plugin, err := s.start(ctx, provider)
		if err != nil {
			err = errors.New(s.Secrets.Mask("provider " + nameOf(provider) + ": " + err.Error()))
		}
		s.plugins[provider] = started{plugin, err}
	}
	return s.plugins[provider].plugin, s.plugins[provider].err
}

func nameOf(provider *config.Provider) string {
	if provider.Body.Block == nil {
		return provider.Ref.String()
	}
	place := provider.Body.Block.DefRange
	return fmt.Sprintf("%s (%s:%d)", provider.Ref, place.Filename, place.Start.Line)
}

func (s *Session) start(ctx context.Context, provider *config.Provider) (*providers.Plugin, error) {
	if provider.Ref.Alias != "" && provider.Body.Block == nil {
		return nil, errors.New("no provider block has this alias; add one, or correct the name")
	}
	path, err := s.executable(provider.Source)
	if err != nil {
		return nil, err
	}
	s.user.Trace("Starting " + path)
	options := providers.PluginOptions{Path: path, Dir: s.options.Dir, Env: s.user.Env, Timeout: s.options.Timeout}
	plugin, err := providers.StartPlugin(ctx, options)
	if err != nil {
		return nil, err
	}
	arguments, _ := provider.Body.Value().UnmarkDeep()
	err = plugin.Configure(ctx, arguments)
	if err == nil {
		return plugin, nil
	}
	plugin.Close()
	if unknown, ok := errors.AsType[providers.UnknownArgument](err); ok {
		return nil, fmt.Errorf("%s needs a value that is not known; set its variable with --var-file or TF_VAR_, "+
			"or first apply what it refers to", unknown.Path)
	}
	return nil, errors.New(strings.ReplaceAll(err.Error(), "\n", "; "))
}
