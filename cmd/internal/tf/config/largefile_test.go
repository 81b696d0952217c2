package config

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// largeFiles holds texts by how many collections are to be read apart.
var largeFiles = map[string]int{
	`a = { "k/1" = { name = "www", ttl = 300, proxied = true, tags = ["5%", "", {}], null = null } }`: 1,
	"a = {\r\n  # Büro\r\n  b = \"e\u0301\", // x\r\n\tc-d = [\r\n1,\r\n2 # y\r\n,]\r\n}\r\n":         1,
	"a = {\n  b = { c = 1 }\n  d = { e = \"${f}\" }\n  g = [1]\n}\n":                                  2,
	"a = [\n  { b = 1, b = 2 },\n  { c = local.d },\n]\n":                                             1,
	"locals {\n  a = merge({ b = 1 }, ({ c = 2 }))\n}\n":                                              2,
	"a = <<E\n  b = { c = 1 }\nE\n# d = [1]\ne = \"f = [1]\"\ng = []\n":                               1,
	"a \"b\" {\n  c = d\n}\n\n# e\nf {\r\n  g = [1]\r\n}\r\nh = i":                                    1,
	"a = (b == [] ?\n[1] :\n[2])\nc = { d = 1 }[e]\n":                                                 4,
	"a = \"${jsonencode({ b = 1 })}\"\n":                                                              1,
	"a = [for b in [1, 2] : b]\nc = { for d in e : d => 1 }\n":                                        0,
	"a = { b = 1.5 }\nc = [-1]\nd = [1e3]\ne = [\"\\n\"]\nf = [g]\nh = [\"$${\"]\n":                   0,
}

func TestParseLargeReadsPlainDataApart(t *testing.T) {
	for text, want := range largeFiles {
		if got := len(plainCollections([]byte(text), "f.tf")); got != want {
			t.Errorf("%q has %d plain collections, want %d", text, got, want)
		}
		if !checkParseLarge(t, []byte(text)) {
			t.Errorf("%q would be parsed whole", text)
		}
	}
}

func TestParseLargeLeavesToHCLWhatItMistakes(t *testing.T) {
	for mistake, text := range map[string]string{
		"an index for a list":                  "a = (b\n[0])\n",
		"a heredoc's line for a block's end":   "a = <<E\n}\nE\n",
		"a comment's line for a block's end":   "/*\n}\n*/\n",
		"a second attribute for the first one": "a = {\n}\na = 1\n",
		"a stray mark for the file's own":      "a {\n}\n\ufeffb {\n}\n",
	} {
		if checkParseLarge(t, []byte(text)) {
			t.Errorf("it takes %s", mistake)
		}
	}
}

func largeLocal(lastEntry string) map[string][]byte {
	var text strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&text, "    k%d = { ttl = %[1]d }\n", i)
	}
	return map[string][]byte{"f.tf": fmt.Appendf(nil, "locals {\n  a = {\n%s    %s\n  }\n}\n", &text, lastEntry)}
}

func TestAValueInALargeFileKnowsWhereItWasWritten(t *testing.T) {
	loaded, err := NewLoader(t.TempDir(), Options{Origins: true}).Load(largeLocal(`last = { name = "www" }`))
	if err != nil {
		t.Fatal(err)
	}
	if _, isPlain := loaded.Root.Locals["a"].Expr.(*plainData); !isPlain {
		t.Fatal("the file was parsed whole")
	}
	origins := Origins(loaded.Evaluate(nil).Local("a").GetAttr("last"))
	if len(origins) != 1 {
		t.Fatalf("there are %d origins, want 1", len(origins))
	}
	at := origins[0].Expr.Range()
	if text := string(at.SliceBytes(loaded.Source("f.tf"))); text != `"www"` || at.String() != "f.tf:10003,21-26" {
		t.Errorf("the origin is %s at %s", text, at)
	}
}

func TestAnErrorInALargeFileHasItsPlace(t *testing.T) {
	_, err := NewLoader(t.TempDir(), Options{}).Load(largeLocal("last = = 1"))
	if err == nil || !strings.Contains(err.Error(), "f.tf:10003,12-13") {
		t.Errorf("the error is %v, want one at the second sign", err)
	}
}

func TestParseLargeAgreesWithHCLOnDamagedFiles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	insertions := strings.Split("{|}|[|]|(|)|,|=|:|\n|\r|\t| |\"|#|//|/*|*/|.|-|$|%|\\|é|1|a|for|true|<<E\n|\nE\n", "|")
	parsed := 0
	for _, text := range slices.Sorted(maps.Keys(largeFiles)) {
		for range 1000 {
			at := random.IntN(len(text))
			damaged := text[:at] + insertions[random.IntN(len(insertions))] + text[at+random.IntN(2):]
			if checkParseLarge(t, []byte(damaged)) {
				parsed++
			}
		}
	}
	if parsed < 1000 {
		t.Errorf("only %d of the files still parse, which is too few to compare", parsed)
	}
}

func FuzzParseLarge(f *testing.F) {
	for text := range largeFiles {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		checkParseLarge(t, text)
	})
}

// checkParseLarge reports whether parseLarge gives a body, which must then say what HCL's own does.
func checkParseLarge(t *testing.T, text []byte) bool {
	t.Helper()
	body := parseLarge(text, "f.tf", 1)
	if body == nil {
		return false
	}
	whole, diags := hclsyntax.ParseConfig(text, "f.tf", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%q was parsed, but HCL says %v", text, diags)
	}
	wholeBody, _ := whole.Body.(*hclsyntax.Body)
	if got, want := outline(body), outline(wholeBody); !slices.Equal(got, want) {
		t.Fatalf("%q holds\n%s\nwant\n%s", text, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	return true
}

// outline lists the place and the value of each expression in a node, and of each key that is not computed.
func outline(root hclsyntax.Node) []string {
	var lines []string
	add := func(expr hclsyntax.Expression) {
		from, to := expr.Range().Start, expr.Range().End
		lines = append(lines, fmt.Sprintf("%d:%d-%d:%d %#v", from.Line, from.Byte, to.Line, to.Byte, constant(expr)))
	}
	var keys []hcl.Range
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		isIn := func(key hcl.Range) bool { return key.ContainsOffset(node.Range().End.Byte - 1) }
		expr, isExpression := node.(hclsyntax.Expression)
		if !isExpression || slices.ContainsFunc(keys, isIn) {
			return nil
		}
		if data, isPlain := expr.(*plainData); isPlain {
			unwrapped, _ := data.UnwrapExpression().(hclsyntax.Expression)
			lines = append(lines, outline(unwrapped)...)
			if constant(data).RawEquals(constant(unwrapped)) {
				return nil
			}
		}
		add(expr)
		if object, isObject := expr.(*hclsyntax.ObjectConsExpr); isObject {
			for _, item := range object.Items {
				add(item.KeyExpr)
				keys = append(keys, item.KeyExpr.Range())
			}
		}
		return nil
	})
	slices.Sort(lines)
	return lines
}
