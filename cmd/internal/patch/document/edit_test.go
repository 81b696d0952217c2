package document_test

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/import-infra/import-infra/cmd/internal/patch/document"
	"github.com/import-infra/import-infra/mappings/model"
)

func parse(format document.Format, text string) (*document.Document, error) {
	if format != document.HCL {
		return document.Parse("file", text, format)
	}
	file, diags := hclsyntax.ParseConfig([]byte(text), "file", hcl.InitialPos)
	if diags.HasErrors() {
		return nil, diags
	}
	body, _ := file.Body.(*hclsyntax.Body)
	return document.FromHCL("file", text, body), nil
}

// pathOf reads names and indexes with dots between them.
func pathOf(dotted string) model.Path {
	var path model.Path
	for name := range strings.FieldsSeq(strings.ReplaceAll(dotted, ".", " ")) {
		if index, err := strconv.Atoi(name); err == nil {
			path = path.Index(index)
		} else {
			path = path.Attribute(name)
		}
	}
	return path
}

// change makes an edit of a node.
type change func(*document.Node) document.Edit

func replace(text string) change {
	return func(n *document.Node) document.Edit { return n.Replace(model.String(text)) }
}

func add(key string, value model.Value) change {
	return func(n *document.Node) document.Edit { return n.AddEntry(key, value) }
}

func appending(value model.Value) change {
	return func(n *document.Node) document.Edit { return n.Append(value) }
}

func moveToFront(n *document.Node) document.Edit { return n.MoveAfter(document.First, 0) }

var remove change = (*document.Node).Remove

var host = model.Object{"ip": model.String("192.0.2.9"), "ttl": model.Int(60)}

var editTests = map[string]struct {
	format       document.Format
	before, path string
	change       change
	after        string
}{
	"a comment stays": {
		document.HCL, "a = \"x\" # why\n", "a", replace("y"), "a = \"y\" # why\n",
	},
	"text is no template": {
		document.HCL, "a = \"x\"\n", "a", replace("${y}"), "a = \"$${y}\"\n",
	},
	"an entry goes in order, and is aligned": {
		document.HCL, "m = {\n  a = 1\n  c = 3\n}\n", "m", add("bb", model.Int(2)),
		"m = {\n  a  = 1\n  bb = 2\n  c  = 3\n}\n",
	},
	"a comment moves with its element": {
		document.HCL, "l = [\n  1,\n  # two\n  2,\n]\n", "l.1", moveToFront, "l = [\n  # two\n  2,\n  1,\n]\n",
	},
	"YAML's no stays text": {
		document.YAML, "a: maybe # why\n", "a", replace("no"), "a: \"no\" # why\n",
	},
	"YAML's 1.10 stays text": {
		document.YAML, "a: v1\n", "a", replace("1.10"), "a: \"1.10\"\n",
	},
	"single quotes stay": {
		document.YAML, "a: 'x'\n", "a", replace("it's"), "a: 'it''s'\n",
	},
	"a block scalar stays one": {
		document.YAML, "a: |\n  x\nb: 1\n", "a", replace("y\nz\n"), "a: |\n  y\n  z\nb: 1\n",
	},
	"an element is indented as its siblings are": {
		document.YAML, "l:\n- ip: a\n  ttl: 1\n", "l", appending(host),
		"l:\n- ip: a\n  ttl: 1\n- ip: 192.0.2.9\n  ttl: 60\n",
	},
	"a list without its last element is not null": {
		document.YAML, "l:\n  - a\nb: 1\n", "l.0", remove, "l: []\nb: 1\n",
	},
	"the last member takes its comma along": {
		document.JSON, "{\n  \"a\": 1,\n  \"b\": 2\n}\n", "b", remove, "{\n  \"a\": 1\n}\n",
	},
	"a list on one line stays on it": {
		document.JSON, "{\"l\": [1, 2]}\n", "l", appending(model.Int(3)), "{\"l\": [1, 2, 3]}\n",
	},
	"text in JSON configuration is no template": {
		document.JSONConfig, "{\"a\": \"x\"}\n", "a", replace("${y}"), "{\"a\": \"$${y}\"}\n",
	},
	"a comma is quoted": {
		document.CSV, "ip,ttl\na,1\n", "0.ip", replace(`b, "c"`), "ip,ttl\n\"b, \"\"c\"\"\",1\n",
	},
	"a row follows the header": {
		document.CSV, "ttl,ip\n1,a\n", "", appending(host), "ttl,ip\n1,a\n60,192.0.2.9\n",
	},
}

func TestAnEditKeepsTheLayout(t *testing.T) {
	savings := map[string]func(string) string{
		"LF":                func(text string) string { return text },
		"CRLF":              func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"no final line end": func(text string) string { return strings.TrimSuffix(text, "\n") },
	}
	for name, test := range editTests {
		for saving, saved := range savings {
			t.Run(name+", "+saving, func(t *testing.T) {
				d, err := parse(test.format, saved(test.before))
				if err != nil {
					t.Fatal(err)
				}
				texts, err := document.Apply([]document.Edit{test.change(d.Root.Find(pathOf(test.path)))})
				if diff := cmp.Diff(saved(test.after), texts["file"]); diff != "" || err != nil {
					t.Errorf("error %v (-want +got):\n%s", err, diff)
				}
			})
		}
	}
}

// The line ends within a heredoc are part of its value, so they do not follow the file's.
func TestAHeredocStaysOne(t *testing.T) {
	for before, want := range map[string]string{
		"a = <<-EOT\n  x\nEOT\n":       "a = <<-EOT\n  y\n  z\nEOT\n",
		"a = <<-EOT\r\n  x\r\nEOT\r\n": "a = <<-EOT\r\n  y\n  z\nEOT\r\n",
	} {
		d, err := parse(document.HCL, before)
		if err != nil {
			t.Fatal(err)
		}
		texts, err := document.Apply([]document.Edit{replace("y\nz\n")(d.Root.Member("a"))})
		if texts["file"] != want || err != nil {
			t.Errorf("got %q and %v, want %q", texts["file"], err, want)
		}
	}
}

func TestWhatCannotBeWrittenIsAnError(t *testing.T) {
	d, err := parse(document.CSV, "ip\na\n")
	if err != nil {
		t.Fatal(err)
	}
	field := d.Root.Find(pathOf("0.ip"))
	for want, edits := range map[error][]document.Edit{
		document.ErrOverlap: {replace("b")(field), replace("c")(field)},
		document.ErrValue:   {d.Root.Append(host)},
		document.ErrLayout:  {d.Root.Remove()},
	} {
		if _, err := document.Apply(edits); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestAnEditWithinAStringIsEscapedForIt(t *testing.T) {
	d, err := parse(document.HCL, `policy = "{\"Effect\": \"Deny\"}"`)
	if err != nil {
		t.Fatal(err)
	}
	policy, err := d.Root.Member("policy").Nested(document.JSON)
	if err != nil {
		t.Fatal(err)
	}
	texts, err := document.Apply([]document.Edit{replace("Allow")(policy.Root.Member("Effect"))})
	if want := `policy = "{\"Effect\": \"Allow\"}"`; texts["file"] != want || err != nil {
		t.Errorf("got %s and %v, want %s", texts["file"], err, want)
	}
}
