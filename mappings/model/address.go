package model

import (
	"cmp"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Address names a resource in a root module: a plain block, or with a Key one
// instance of a for_each block.
type Address struct {
	Type, Name, Key string
}

// Block is the address of the block that declares a.
func (a Address) Block() Address { return Address{Type: a.Type, Name: a.Name} }

// String spells the address as Terraform does.
func (a Address) String() string {
	if a.Key == "" {
		return a.Type + "." + a.Name
	}
	return a.Type + "." + a.Name + "[" + Quote(a.Key) + "]"
}

// Compare orders addresses by type, name and key.
func (a Address) Compare(b Address) int {
	return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Key, b.Key))
}

// ParseAddress reads what String writes. It refuses an address inside a module
// and an instance of count, which an Address cannot hold.
func ParseAddress(text string) (Address, error) {
	steps, diags := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	if !diags.HasErrors() && (len(steps) == 2 || len(steps) == 3) && steps.RootName() != "module" {
		name, named := steps[1].(hcl.TraverseAttr)
		address := Address{Type: steps.RootName(), Name: name.Name}
		if index, ok := steps[len(steps)-1].(hcl.TraverseIndex); ok && index.Key.Type() == cty.String {
			address.Key = index.Key.AsString()
		}
		if named && (len(steps) == 2 || address.Key != "") {
			return address, nil
		}
	}
	return Address{}, fmt.Errorf("%q is not the address of a resource in a root module", text)
}

// MarshalText writes the address as String does.
func (a Address) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads the address as ParseAddress does.
func (a *Address) UnmarshalText(text []byte) (err error) {
	*a, err = ParseAddress(string(text))
	return err
}
