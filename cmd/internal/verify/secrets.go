package verify

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/mappings/model"
)

// variableOptions returns the -var and -var-file options that a plan gets from its environment and its arguments.
func variableOptions(env console.Env, args []string) []run.Option {
	unquote := strings.NewReplacer(`"`, "", "'", "")
	inherited := strings.Fields(unquote.Replace(env.Get("TF_CLI_ARGS") + " " + env.Get("TF_CLI_ARGS_plan")))
	return run.VariableOptions(slices.Concat(inherited, args))
}

// variableFiles returns the paths of the variable files that options name. The plan reports one that is missing.
func variableFiles(dir string, options []run.Option) []string {
	var paths []string
	for _, option := range options {
		path := option.Value
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		if option.Name == "var-file" && isRegularFile(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func sensitiveVariables(loaded *config.Config) []string {
	var names []string
	for name, variable := range loaded.Root.Variables {
		if variable.Sensitive {
			names = append(names, name)
		}
	}
	return names
}

// variableSecrets gathers the values of the sensitive variables from wherever
// Terraform would take them. nonsensitive() lets them into errors, and a plan
// that fails early does not say what they were.
func variableSecrets(loaded *config.Config, env console.Env, options []run.Option) report.Secrets {
	known := report.Secrets{}
	for _, name := range sensitiveVariables(loaded) {
		variable := loaded.Root.Variables[name]
		for _, value := range loaded.WrittenValues(variable) {
			known.AddCty(value)
		}
		texts := []string{env.Get("TF_VAR_" + name)}
		for _, option := range options {
			if text, sets := strings.CutPrefix(option.Value, name+"="); sets && option.Name == "var" {
				texts = append(texts, text)
			}
		}
		for _, text := range texts {
			known.Add(text)
			known.AddCty(variable.Parse(text))
		}
	}
	return known
}

// addPlanSecrets adds the values that a plan marks, and those of its sensitive variables.
func addPlanSecrets(known report.Secrets, plan *run.Plan, sensitive []string) {
	for _, name := range sensitive {
		known.AddValue(plan.Variables[name])
	}
	for _, change := range plan.Changes {
		planned := plannedChangeOf(change)
		for _, path := range planned.sensitive {
			known.AddValue(model.List{path.In(planned.before), path.In(planned.after)})
		}
	}
}
