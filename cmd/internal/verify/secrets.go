package verify

import (
	"cmp"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/terraform"
	"github.com/import-infra/import-infra/cmd/internal/textfile"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/mappings/model"
)

const (
	masked = "(sensitive)"
	// A secret shorter than this is hidden only where it stands alone, or in quotes.
	shortestFragment = 4
)

// secrets is the set of texts that must not be shown, in each spelling that an error may give them.
type secrets map[string]bool

func (s secrets) add(text string) {
	for _, quoted := range []string{strconv.Quote(text), model.JSON(model.String(text))} {
		s[quoted[1:len(quoted)-1]] = true
	}
	s[text], s[strings.TrimSpace(text)], s[url.QueryEscape(text)], s[url.PathEscape(text)] = true, true, true, true
	delete(s, "")
}

// within reports whether a value is, or holds, a secret.
func (s secrets) within(text string) bool {
	for secret := range s {
		if text == secret || (len(secret) >= shortestFragment && strings.Contains(text, secret)) {
			return true
		}
	}
	return false
}

func (s secrets) mask(text string) string {
	var pairs []string
	for _, secret := range slices.SortedFunc(maps.Keys(s), func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b)) }) {
		if len(secret) < shortestFragment {
			secret = `"` + secret + `"`
		}
		pairs = append(pairs, secret, masked)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// addPlan adds the values that a plan marks, and those of its sensitive variables.
func (s secrets) addPlan(plan *run.Plan, outline *terraform.Outline) {
	var values model.List
	for name := range outline.Sensitive {
		values = append(values, plan.Variables.Object(name)["value"])
	}
	for _, change := range plan.Changes {
		rootOf(change).walk(func(n node) bool {
			if n.isMarked() {
				values = append(values, n.before, n.after)
			}
			return !n.isMarked() && !model.IsZero(model.List{n.beforeSensitive, n.afterSensitive})
		})
	}
	for text := range model.Find[model.String](values) {
		s.add(string(text))
	}
	for number := range model.Find[model.Number](values) {
		s.add(string(number))
	}
}

// variableSecrets gathers the values of the sensitive variables from wherever
// Terraform would take them. nonsensitive() lets them into errors, and a plan
// that fails early does not say what they were.
func variableSecrets(dir string, outline *terraform.Outline, env console.Env, args []string) secrets {
	s := secrets{}
	for name, fallback := range outline.Sensitive {
		s.addValue(fallback)
		s.addTyped(env.Get("TF_VAR_" + name))
	}
	for _, field := range strings.Fields(env.Get("TF_CLI_ARGS") + " " + env.Get("TF_CLI_ARGS_plan")) {
		args = append(slices.Clip(args), strings.NewReplacer(`"`, "", "'", "").Replace(field))
	}
	for _, assignment := range optionValues(args, "var") {
		name, value, _ := strings.Cut(assignment, "=")
		if _, sensitive := outline.Sensitive[name]; sensitive {
			s.addTyped(value)
		}
	}
	for _, path := range variableFiles(dir, args) {
		text, _ := textfile.Read(path) // Terraform reports a file that cannot be read
		attributes, _ := terraform.ParseLeniently(text, path).JustAttributes()
		for name, attribute := range attributes {
			if _, sensitive := outline.Sensitive[name]; sensitive {
				value, _ := attribute.Expr.Value(nil)
				s.addValue(value)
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
func (s secrets) addTyped(text string) {
	s.add(text)
	if expr, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos); !diags.HasErrors() {
		value, _ := expr.Value(nil)
		s.addValue(value)
	}
}

func (s secrets) addValue(value cty.Value) {
	for _, leaf := range cty.DeepValues(value) {
		switch {
		case !leaf.IsKnown() || leaf.IsNull():
		case leaf.Type() == cty.String:
			s.add(leaf.AsString())
		case leaf.Type() == cty.Number:
			s.add(leaf.AsBigFloat().Text('f', -1))
		}
	}
}
