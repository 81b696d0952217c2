package document_test

import (
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/import-infra/import-infra/cmd/internal/patch/document"
	"github.com/import-infra/import-infra/mappings/model"
)

var formats = []document.Format{document.HCL, document.JSON, document.JSONConfig, document.YAML, document.CSV}

func nodesOf(n *document.Node) []*document.Node {
	all := []*document.Node{n}
	for _, item := range n.Items() {
		all = append(all, nodesOf(item)...)
	}
	return all
}

// editsOf returns an edit of each kind that the node takes.
func editsOf(n *document.Node, text string) []document.Edit {
	var edits []document.Edit
	if n.Kind != document.Body {
		edits = append(edits, replace(text)(n), n.Replace(host), n.Replace(nil))
	}
	if n.IsKeyed() {
		edits = append(edits, n.Set("added", model.String(text)), n.AddEntry(text, host))
	}
	if n.Kind == document.List {
		edits = append(edits, n.Append(host), n.InsertAfter(document.First, 0, "", model.String(text)))
	}
	if n.Parent != nil && (n.Parent.IsKeyed() || n.Parent.Kind == document.List) {
		edits = append(edits, n.Remove(), n.Rename(text), moveToFront(n))
	}
	return edits
}

// FuzzEdit demands that no edit of any text crashes, and that an edit of JSON leaves JSON.
// Whether the result means what it should is for the package's caller to evaluate.
func FuzzEdit(f *testing.F) {
	for _, test := range editTests {
		f.Add(uint8(slices.Index(formats, test.format)), test.before, "a: \"b\"\n")
	}
	f.Add(uint8(0), "a = <<-EOT\n  x\nEOT\n", "y\n")
	f.Add(uint8(3), "base: &b {a: 1}\nother:\n  <<: *b\n  c: !!str 2\n? k\n: [x: y]\n", "no")
	f.Add(uint8(0), "r \"a\" {\n  b = [for x in y : \"${x}-z\"] /* c */\n  d { e = f(1, {}) }\n}\n", "%{")
	f.Fuzz(func(t *testing.T, choice uint8, source, text string) {
		const longest = 400
		format := formats[int(choice)%len(formats)]
		if len(source) > longest || !utf8.ValidString(source) || !utf8.ValidString(text) {
			t.Skip()
		}
		d, err := parse(format, source)
		if err != nil {
			return
		}
		for _, n := range nodesOf(d.Root) {
			n.Value()
			for _, edit := range editsOf(n, text) {
				texts, err := document.Apply([]document.Edit{edit})
				if err != nil || format != document.JSON {
					continue
				}
				if _, err := parse(format, texts["file"]); err != nil {
					t.Fatalf("an edit of %q makes %q of %q: %v", n.Source(), texts["file"], source, err)
				}
			}
		}
	})
}
