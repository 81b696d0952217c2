package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/mappings/model"
)

// Kind says what an Origin has to do with its value. All but Literal are clues: they say
// what else could be edited to change the value.
type Kind uint8

const (
	// Literal is where the value, or a part of it, is written.
	Literal Kind = iota
	// Reference is the expression Expr, which read the value from a resource or a module.
	Reference
	// Missing says that the value is a fallback, as the collection Value has nothing at Path.
	Missing
	// Condition says that the origin Of chose the value over another, which is Value if it is known.
	Condition
	// Encoded says that jsonencode made the value of Value.
	Encoded
)

// EachOrigin visits the origins of every leaf in a value, of all kinds, in no order and with repeats.
func EachOrigin(value cty.Value, visit func(*Origin)) {
	eachOrigin(value, func(origin *Origin) bool {
		visit(origin)
		return true
	})
}

func (s scope) marksMissing() bool { return s.hasOrigins() && !s.sparesClues }

func missing(collection cty.Value, path model.Path) *Origin {
	return &Origin{Kind: Missing, Value: collection, Path: path}
}

// withClues adds origins to a leaf. A collection is returned as it is.
func withClues(value cty.Value, clues ...*Origin) cty.Value {
	if !isLeaf(value) {
		return value
	}
	for _, clue := range clues {
		value = value.Mark(clue)
	}
	return value
}

// conditions returns the clues of a value that chose one branch over another.
func conditions(condition, other cty.Value) []*Origin {
	var clues []*Origin
	origins := Origins(condition, Literal, Missing)
	for _, origin := range origins[:min(len(origins), fewOrigins)] {
		clues = append(clues, &Origin{Kind: Condition, Of: origin, Value: other})
	}
	return clues
}

// markCall gives a function's result the clues that only its arguments have.
func (s scope) markCall(value cty.Value, function string, args []cty.Value) cty.Value {
	switch {
	case !s.hasOrigins():
	case function == "jsonencode" && len(args) == 1:
		return withClues(value, &Origin{Kind: Encoded, Value: args[0]})
	case function == "coalesce":
		for _, arg := range args {
			if text, isText := asString(arg); !arg.IsNull() && (!isText || text != "") {
				break
			}
			value = withClues(value, conditions(arg, cty.DynamicVal)...)
		}
	}
	return value
}

// namesObject reports whether a reference that starts with a name reads a resource or a module.
func (s scope) namesObject(root string) bool {
	if !s.marksLiterals() || s.module.terragrunt != nil {
		return false
	}
	_, isBound := s.bound(root)
	return !isBound && !slices.Contains([]string{"var", "local", "path", "terraform", "tofu"}, root)
}

func (s scope) markReference(value cty.Value, expr hcl.Expression) cty.Value {
	origin := s.module.references[expr]
	if origin == nil {
		origin = &Origin{Kind: Reference, File: expr.Range().Filename, Expr: expr}
		s.module.references[expr] = origin
	}
	return withClues(value, origin)
}
