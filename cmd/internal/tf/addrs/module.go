package addrs

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Module is the address of a module instance as Terraform spells it, such as
// module.zone["a"].module.records. Make one with Child or Parse.
type Module string

// Root is the root module.
const Root Module = ""

// Step is one call on the way to a module instance.
type Step struct {
	Name string
	Key  Key
}

// Child returns the address of an instance of one of m's calls.
func (m Module) Child(name string, key Key) Module {
	return Module(m.prefix() + "module." + name + key.String())
}

// Steps returns the calls that lead from the root module to m.
func (m Module) Steps() []Step {
	if m == Root {
		return nil
	}
	traversal, _ := hclsyntax.ParseTraversalAbs([]byte(m), "", hcl.InitialPos) // m is well formed
	steps, _ := namesOf(traversal)
	calls, _ := cutCalls(steps)
	return calls
}

// Config returns m without its instance keys.
func (m Module) Config() Module {
	if !strings.Contains(string(m), "[") {
		return m
	}
	config := Root
	for _, step := range m.Steps() {
		config = config.Child(step.Name, NoKey)
	}
	return config
}

// Resolve returns the absolute form of an address that is written in m.
func (m Module) Resolve(relative Address) Address {
	if relative.Module == Root {
		relative.Module = m
	} else {
		relative.Module = Module(m.prefix()) + relative.Module
	}
	return relative
}

// prefix is what stands before the address of anything in m.
func (m Module) prefix() string {
	if m == Root {
		return ""
	}
	return string(m) + "."
}

// cut returns what follows outer in m: nothing, or text that starts with a dot or a key.
func (m Module) cut(outer Module) (rest string, found bool) {
	rest, found = strings.CutPrefix(string(m), string(outer))
	return rest, found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

func (m Module) hasKey() bool { return strings.HasSuffix(string(m), "]") }
