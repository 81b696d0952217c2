package addrs

import (
	"fmt"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Parse reads the address of a resource, an instance or a module.
func Parse(text string) (Address, error) {
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	address, ok := FromTraversal(traversal)
	if diags.HasErrors() || !ok || !utf8.ValidString(text) { // HCL lets an overlong encoding pass
		return Address{}, fmt.Errorf("%q is not the address of a resource or a module", text)
	}
	return address, nil
}

// FromTraversal returns the address that a traversal spells, and false if it spells none.
func FromTraversal(traversal hcl.Traversal) (Address, bool) {
	steps, ok := namesOf(traversal)
	if !ok || len(steps) == 0 {
		return Address{}, false
	}
	var address Address
	calls, steps := cutCalls(steps)
	for _, call := range calls {
		address.Module = address.Module.Child(call.Name, call.Key)
	}
	if len(steps) == 0 {
		return address, true
	}
	if steps[0] == (Step{Name: "data"}) || (len(steps) == 3 && steps[0] == Step{Name: "ephemeral"}) {
		address.Mode = Mode(steps[0].Name + ".")
		steps = steps[1:]
	}
	if len(steps) != 2 || steps[0].Key != NoKey {
		return Address{}, false
	}
	address.Type = steps[0].Name
	address.Name = steps[1].Name
	address.Key = steps[1].Key
	return address, true
}

// namesOf returns each name of a traversal with the key that follows it.
func namesOf(traversal hcl.Traversal) ([]Step, bool) {
	var steps []Step
	for _, traverser := range traversal {
		switch traverser := traverser.(type) {
		case hcl.TraverseRoot:
			steps = append(steps, Step{Name: traverser.Name})
		case hcl.TraverseAttr:
			steps = append(steps, Step{Name: traverser.Name})
		case hcl.TraverseIndex:
			key, ok := KeyOf(traverser.Key)
			if !ok || len(steps) == 0 || steps[len(steps)-1].Key != NoKey {
				return nil, false
			}
			steps[len(steps)-1].Key = key
		default:
			return nil, false
		}
	}
	return steps, true
}

func cutCalls(steps []Step) (calls, rest []Step) {
	for len(steps) >= 2 && steps[0] == (Step{Name: "module"}) {
		calls = append(calls, steps[1])
		steps = steps[2:]
	}
	return calls, steps
}
