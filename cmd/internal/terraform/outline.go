package terraform

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/tf/run"
)

// Outline tells what a root module's files hold where, to explain a plan's errors.
type Outline struct {
	// Imports are the import blocks whose address and id are literal.
	Imports []Import
	// Sensitive holds the default of each sensitive variable, which may be null.
	Sensitive map[string]cty.Value
	spans     []span
}

// Import is an import block.
type Import struct{ Address, Type, ID string }

// span is a stretch of a file that belongs to a resource, or to one of its attributes.
type span struct {
	hcl.Range
	address, attribute string
}

// ReadOutline reads a directory. What is malformed is left for Terraform to report.
func ReadOutline(dir string) *Outline {
	o := &Outline{Sensitive: map[string]cty.Value{}}
	names, _ := ConfigFiles(dir)
	for _, name := range names {
		// Terraform counts the bytes of the file as it is, so it is not decoded first.
		text, _ := os.ReadFile(filepath.Join(dir, name))
		for _, block := range blocksOf(ParseLeniently(text, name), []hcl.BlockHeaderSchema{
			{Type: "resource", LabelNames: []string{"type", "name"}}, {Type: "variable", LabelNames: []string{"name"}}, {Type: "import"},
		}) {
			o.add(block)
		}
	}
	return o
}

// ParseLeniently returns as much of a file, in the syntax that its name implies, as can be parsed.
func ParseLeniently(text []byte, name string) hcl.Body {
	body, _ := Parse(text, name)
	return body
}

func (o *Outline) add(block *hcl.Block) {
	switch block.Type {
	case "variable":
		if flag, _ := Argument(block.Body, "sensitive").Value(nil); flag.RawEquals(cty.True) || flag.RawEquals(cty.StringVal("true")) {
			o.Sensitive[block.Labels[0]], _ = Argument(block.Body, "default").Value(nil)
		}
	case "import":
		to := Argument(block.Body, "to")
		if address := AddressIn(to).String(); address != "" {
			o.Imports = append(o.Imports, Import{Address: address, Type: typeIn(to), ID: LiteralText(Argument(block.Body, "id"))})
			o.spans = append(o.spans, span{Range: extent(block), address: address})
		}
	case "resource":
		address := block.Labels[0] + "." + block.Labels[1]
		attributes, _ := block.Body.JustAttributes()
		for name, attribute := range attributes {
			o.spans = append(o.spans, span{attribute.Range, address, name})
		}
		o.spans = append(o.spans, span{Range: extent(block), address: address})
	}
}

// Locate returns the resource whose block, or whose import block, holds an
// error, and the attribute if it lies in one. Both may be empty.
func (o *Outline) Locate(d run.Diagnostic) (address, attribute string) {
	for _, s := range o.spans {
		if s.Filename == d.Range.Filename && s.ContainsOffset(d.Range.Start.Byte) {
			return s.address, s.attribute
		}
	}
	return "", ""
}

func extent(block *hcl.Block) hcl.Range {
	if body, native := block.Body.(*hclsyntax.Body); native {
		return hcl.RangeBetween(block.DefRange, body.SrcRange)
	}
	return hcl.RangeBetween(block.DefRange, block.Body.MissingItemRange()) // in JSON, the closing brace
}

// VariableFiles returns the names of the variable files that a plan loads unasked.
func VariableFiles(dir string) (names []string) {
	entries, _ := os.ReadDir(dir) // a plan of a directory that cannot be read fails by itself
	for _, entry := range entries {
		if name := strings.TrimSuffix(entry.Name(), ".json"); name == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars") {
			names = append(names, entry.Name())
		}
	}
	return names
}
