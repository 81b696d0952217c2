// Package risk has the words in which a type declares the findings that are of high severity.
package risk

import (
	"slices"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// Rule gives the reason why a transition is a risk, or "".
type Rule = func(mappings.Transition) string

// Test holds for some attributes. It is never given those of an object that does not exist.
type Test = func(model.Object) bool

// Members lists what some attributes allow or protect, each as a text of its own.
type Members = func(model.Object) []string

// FirstOf tries several rules in turn.
func FirstOf(rules ...Rule) Rule {
	return func(t mappings.Transition) string {
		for _, rule := range rules {
			if reason := rule(t); reason != "" {
				return reason
			}
		}
		return ""
	}
}

// When is the rule for any test of a transition.
func When(reason string, holds func(mappings.Transition) bool) Rule {
	return func(t mappings.Transition) string {
		if holds(t) {
			return reason
		}
		return ""
	}
}

// Within applies a rule only to the objects for which a test holds, before or after.
func Within(test Test, rule Rule) Rule {
	return func(t mappings.Transition) string {
		if holds(test, t.Before) || holds(test, t.After) {
			return rule(t)
		}
		return ""
	}
}

// Existing applies a rule only to an object that is there both before and after.
func Existing(rule Rule) Rule {
	return func(t mappings.Transition) string {
		if t.Before != nil && t.After != nil {
			return rule(t)
		}
		return ""
	}
}

// Always holds for any transition.
func Always(reason string) Rule {
	return func(mappings.Transition) string { return reason }
}

// New holds for an object that did not exist.
func New(reason string) Rule {
	return When(reason, func(t mappings.Transition) bool { return t.Before == nil })
}

// Gone holds for an object that was deleted.
func Gone(reason string) Rule {
	return When(reason, func(t mappings.Transition) bool { return t.After == nil })
}

// Becomes holds where a test has come to hold, as it may of a new object.
func Becomes(reason string, test Test) Rule {
	return When(reason, func(t mappings.Transition) bool { return holds(test, t.After) && !holds(test, t.Before) })
}

// Ceases holds where a test has stopped holding, as it has of a deleted object.
func Ceases(reason string, test Test) Rule {
	return When(reason, func(t mappings.Transition) bool { return holds(test, t.Before) && !holds(test, t.After) })
}

// Gains holds where there is a member that was not there before.
func Gains(reason string, members Members) Rule {
	return When(reason, func(t mappings.Transition) bool { return hasMore(members, t.After, t.Before) })
}

// Loses holds where a member is not there any more.
func Loses(reason string, members Members) Rule {
	return When(reason, func(t mappings.Transition) bool { return hasMore(members, t.Before, t.After) })
}

// Falls holds where an attribute has moved towards the first of some values.
func Falls(reason, attribute string, weakestFirst ...string) Rule {
	return When(reason, func(t mappings.Transition) bool {
		after := slices.Index(weakestFirst, t.After.Text(attribute))
		return after >= 0 && after < slices.Index(weakestFirst, t.Before.Text(attribute))
	})
}

// Is tests whether a dotted attribute has one of some values.
func Is(attribute string, values ...string) Test {
	return func(attributes model.Object) bool { return slices.Contains(values, attributes.Text(attribute)) }
}

// Elements lists the elements of some dotted attributes, by what is set in them.
func Elements(attributes ...string) Members {
	return func(object model.Object) []string {
		var members []string
		for _, attribute := range attributes {
			for _, element := range object.List(attribute) {
				members = append(members, attribute+" "+model.JSON(model.WithoutNulls(element)))
			}
		}
		return members
	}
}

func holds(test Test, attributes model.Object) bool { return attributes != nil && test(attributes) }

func hasMore(members Members, one, other model.Object) bool {
	if one == nil {
		return false
	}
	known := map[string]bool{}
	if other != nil {
		for _, member := range members(other) {
			known[member] = true
		}
	}
	return slices.ContainsFunc(members(one), func(member string) bool { return !known[member] })
}
