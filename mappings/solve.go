package mappings

import (
	"context"
	"iter"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/internal/infer"
	"github.com/import-infra/import-infra/mappings/internal/solve"
	"github.com/import-infra/import-infra/mappings/model"
)

type (
	// Imported is an object that a running provider has read, and can validate and plan.
	Imported = solve.Object
	// Plan is what a provider would make of a configuration.
	Plan = solve.Plan
	// Diagnostic is an error that a provider reports.
	Diagnostic = solve.Diagnostic
	// Node is an object that InferReferences may link from or to.
	Node = infer.Node
)

// ErrNoConfiguration marks the Err of a Solution that has Values, and for which no call failed.
var ErrNoConfiguration = solve.ErrNoConfiguration

// Solution is what asking a provider gives for one object, in place of the table's two steps.
type Solution struct {
	// Err says why the object has no configuration. Like the warnings, it may quote one of the Secrets.
	Err     error
	Secrets []string

	Values        model.Object
	Configuration Configuration
	// Replaces says that a hold forces a replacement.
	Replaces bool
}

// Solve finds the configuration of each object, by asking its provider. It starts on each as it
// comes, works on several side by side, and calls done, from any goroutine, after each.
func Solve(ctx context.Context, objects iter.Seq[Imported], done func()) []Solution {
	const parallelism = 8
	var solutions []Solution
	types := map[*tfjson.Schema]*ProviderType{}
	for _, solved := range solve.All(ctx, objects, parallelism, done) {
		described := solved.Object.Schema()
		if types[described] == nil {
			types[described] = NewProviderType(described)
		}
		solutions = append(solutions, solutionOf(solved, types[described].fields))
	}
	return solutions
}

// SolvedSteps returns the steps that take each object's values and configuration from its solution.
func SolvedSteps(solutionOf func(*discover.Object) *Solution) Steps {
	return Steps{
		Decode: func(object *discover.Object, _ model.Object) (model.Object, error) {
			return solutionOf(object).Values, nil
		},
		Configure: func(object *discover.Object, _ model.Object) (Configuration, error) {
			return solutionOf(object).Configuration, solutionOf(object).Err
		},
	}
}

func solutionOf(solved *solve.Solution, all fields.List) Solution {
	solution := Solution{Err: solved.Err}
	solution.Values, _ = model.FromCty(solved.Object.State()).(model.Object)
	hidden := infer.Secrets(solution.Values, all)
	for variable := range model.Find[model.Variable](hidden) {
		solution.Secrets = append(solution.Secrets, variable.Secret)
	}
	slices.Sort(solution.Secrets)
	solution.Configuration = Configuration{
		Attributes: infer.Secrets(solved.Attributes, all),
		Ignored:    solved.Ignored,
		Warnings:   solved.Warnings,
	}
	for _, change := range solved.Changes {
		solution.Configuration.Holds = append(solution.Configuration.Holds, holdOf(change, change.Path.In(hidden)))
		solution.Replaces = solution.Replaces || change.Replaces
	}
	return solution
}

// holdOf describes a change. from is the imported value, with variables for its secrets.
func holdOf(change solve.Change, from model.Value) Hold {
	hold := Hold{Attribute: change.Path.Dotted(), From: Describe(from), To: Describe(change.To)}
	switch {
	case change.To == model.Value(model.Unknown):
		hold.To = string(model.Unknown)
	case model.IsZero(change.To):
	case change.Sensitive || model.Holds[model.Variable](from):
		hold.To = Describe(model.Variable{})
	}
	if change.Replaces {
		hold.To += ", which forces a replacement"
	}
	return hold
}

// InferReferences turns ids, ARNs and names into references between the objects of one module, where no
// declaration says which attributes hold them. dependencies are the blocks that each block refers to already.
func InferReferences(nodes []Node, dependencies map[model.Address]map[model.Address]bool) {
	infer.References(nodes, dependencies)
}
