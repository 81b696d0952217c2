package verify

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/terraform"
	"github.com/import-infra/import-infra/cmd/internal/textfile"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/mappings/model"
)

// addPlanSecrets adds the values that a plan marks, and those of its sensitive variables.
func addPlanSecrets(known report.Secrets, plan *run.Plan, outline *terraform.Outline) {
	for name := range outline.Sensitive {
		known.AddValue(plan.Variables.Object(name)["value"])
	}
	for _, change := range plan.Changes {
		planned := plannedChangeOf(change)
		for _, path := range planned.sensitive {
			known.AddValue(model.List{path.In(planned.before), path.In(planned.after)})
		}
	}
}

// variableSecrets gathers the values of the sensitive variables from wherever
// Terraform would take them. nonsensitive() lets them into errors, and a plan
// that fails early does not say what they were.
func variableSecrets(dir string, outline *terraform.Outline, env console.Env, args []string) report.Secrets {
	s := report.Secrets{}
	for name, byDefault := range outline.Sensitive {
		s.AddCty(byDefault)
		addTyped(s, env.Get("TF_VAR_"+name))
	}
	for _, field := range strings.Fields(env.Get("TF_CLI_ARGS") + " " + env.Get("TF_CLI_ARGS_plan")) {
		args = append(slices.Clip(args), strings.NewReplacer(`"`, "", "'", "").Replace(field))
	}
	for _, assignment := range optionValues(args, "var") {
		name, value, _ := strings.Cut(assignment, "=")
		if _, sensitive := outline.Sensitive[name]; sensitive {
			addTyped(s, value)
		}
	}
	for _, path := range variableFiles(dir, args) {
		text, _ := textfile.Read(path) // Terraform reports a file that cannot be read
		attributes, _ := terraform.ParseLeniently(text, path).JustAttributes()
		for name, attribute := range attributes {
			if _, sensitive := outline.Sensitive[name]; sensitive {
				value, _ := attribute.Expr.Value(nil)
				s.AddCty(value)
			}
		}
	}
	return s
}

func variableFiles(dir string, args []string) (paths []string) {
	for _, name := range append(optionValues(args, "var-file"), terraform.VariableFiles(dir)...) {
		if !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
		paths = append(paths, name)
	}
	return paths
}

// optionValues finds both -name=value and -name value.
func optionValues(args []string, option string) (values []string) {
	for i, arg := range args {
		if name, value := splitOption(arg); name == option {
			if value == "" && i+1 < len(args) {
				value = args[i+1]
			}
			values = append(values, value)
		}
	}
	return values
}

// addTyped adds a value from a command line or the environment, which is a string or else HCL.
func addTyped(s report.Secrets, text string) {
	s.Add(text)
	if expr, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos); !diags.HasErrors() {
		value, _ := expr.Value(nil)
		s.AddCty(value)
	}
}
