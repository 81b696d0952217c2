package verify

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
)

// outline tells what a root module's files hold where, to explain a plan's errors.
// It keeps none of the syntax, which can be large.
type outline struct {
	// imports are the instances of import blocks whose address is known.
	imports []importedObject
	// spans has each attribute ahead of its block.
	spans []span
	// objects counts the managed instances, in all modules, that are known without a plan.
	objects int
}

type importedObject struct{ Address, Type, ID string }

// span is a stretch of a file that belongs to a resource, or to one of its attributes.
type span struct {
	hcl.Range
	address, attribute string
}

func outlineOf(loaded *config.Config) *outline {
	o := &outline{}
	root := loaded.Evaluate(nil)
	for _, imported := range root.Imports() {
		o.addImport(imported)
	}
	for _, instance := range root.Instances() {
		if instance.Address.Mode == addrs.Managed {
			o.objects++
		}
	}
	for address, resource := range loaded.Root.Resources {
		if address.Mode != addrs.Managed {
			continue
		}
		for name, attribute := range resource.Attributes {
			o.spans = append(o.spans, span{attribute.Range, address.String(), name})
		}
		for _, block := range append([]*config.Block{resource.Block}, resource.Overrides...) {
			o.spans = append(o.spans, span{Range: block.Range, address: address.String()})
		}
	}
	return o
}

func (o *outline) addImport(imported config.Import) {
	if imported.Unknown {
		return
	}
	object := importedObject{Address: imported.To.String(), Type: imported.To.Type}
	if imported.ID.IsKnown() && !imported.ID.IsNull() {
		object.ID = imported.ID.AsString()
	}
	o.imports = append(o.imports, object)
	if imported.Block.Expr("for_each") == nil { // otherwise a place does not tell which instance is meant
		o.spans = append(o.spans, span{Range: imported.Block.Range, address: object.Address})
	}
}

// locate returns the resource whose block, or whose import block, holds an error, and the
// attribute if it lies in one. Both may be empty. It goes by line and column, since
// Terraform's byte offsets count a byte-order mark.
func (o *outline) locate(d run.Diagnostic) (address, attribute string) {
	if d.Range == nil {
		return "", ""
	}
	compareWith := func(pos hcl.Pos) int {
		return cmp.Or(cmp.Compare(d.Range.Start.Line, pos.Line), cmp.Compare(d.Range.Start.Column, pos.Column))
	}
	for _, s := range o.spans {
		if s.Filename == d.Range.Filename && compareWith(s.Start) >= 0 && compareWith(s.End) < 0 {
			return s.address, s.attribute
		}
	}
	return "", ""
}
