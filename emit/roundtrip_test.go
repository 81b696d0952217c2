package emit_test

import (
	"bytes"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "1000")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// anyText favours what means something to HCL. Terraform holds all text in NFC.
func anyText() *rapid.Generator[string] {
	piece := rapid.OneOf(
		rapid.SampledFrom([]string{
			"$", "%", "{", "}", "${", "%{", "$${", `"`, `\`, "\n", "\r", "\t", "\x00", "~", "for", "null", "//", "#",
			"\ufeff", " ", "é", "😀", "<<EOT",
		}),
		rapid.StringN(0, 4, -1),
	)
	return rapid.Map(rapid.SliceOfN(piece, 0, 6), func(pieces []string) string {
		return norm.NFC.String(strings.Join(pieces, ""))
	})
}

func anyValue(depth int) *rapid.Generator[model.Value] {
	return rapid.Custom(func(t *rapid.T) model.Value {
		switch rapid.IntRange(0, 3+2*min(depth, 1)).Draw(t, "kind") {
		case 0:
			return model.String(anyText().Draw(t, "text"))
		case 1:
			const number = `-?(0|[1-9][0-9]{0,30})(\.[0-9]{1,20})?([eE][-+]?[0-9]{1,2})?`
			return model.Number(rapid.StringMatching(number).Draw(t, "number"))
		case 2:
			return model.Bool(rapid.Bool().Draw(t, "bool"))
		case 3:
			return nil
		case 4:
			return model.List(rapid.SliceOfN(anyValue(depth-1), 0, 5).Draw(t, "list"))
		}
		return model.Object(rapid.MapOfN(anyText(), anyValue(depth-1), 0, 5).Draw(t, "object"))
	})
}

func toCty(v model.Value) cty.Value {
	switch v := v.(type) {
	case model.String:
		return cty.StringVal(string(v))
	case model.Number:
		return cty.MustParseNumberVal(string(v))
	case model.Bool:
		return cty.BoolVal(bool(v))
	case model.List:
		elements := make([]cty.Value, len(v))
		for i, element := range v {
			elements[i] = toCty(element)
		}
		return cty.TupleVal(elements)
	case model.Object:
		members := map[string]cty.Value{}
		for key, member := range v {
			members[key] = toCty(member)
		}
		return cty.ObjectVal(members)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// fataler is what a property and a fuzz target have in common.
type fataler interface {
	Fatalf(format string, arguments ...any)
}

// wantEvaluation writes an argument in both syntaxes, and checks what Terraform would read.
func wantEvaluation(t fataler, argument emit.Argument, want cty.Value) {
	argument.Name = "x"
	for _, syntax := range []emit.Syntax{emit.HCL, emit.JSON} {
		text := syntax.Document("", []emit.Block{{Type: "locals", Groups: [][]emit.Argument{{argument}}}})
		file, diags := hcljson.Parse(text, "test.tf.json")
		if syntax == emit.HCL {
			file, diags = hclsyntax.ParseConfig(text, "test.tf", hcl.InitialPos)
			if !diags.HasErrors() && !bytes.Equal(hclwrite.Format(text), text) {
				t.Fatalf("fmt would change:\n%s\nto:\n%s", text, hclwrite.Format(text))
			}
		}
		if diags.HasErrors() {
			t.Fatalf("%v\n%s", diags, text)
		}
		content, _ := file.Body.Content(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "locals"}}})
		attributes, _ := content.Blocks[0].Body.JustAttributes()
		got, diags := attributes["x"].Expr.Value(&hcl.EvalContext{
			Variables: map[string]cty.Value{"name": cty.StringVal("N")},
			Functions: map[string]function.Function{"format": stdlib.FormatFunc},
		})
		if diags.HasErrors() || !got.RawEquals(want) {
			t.Fatalf("evaluates to %#v, want %#v: %v\n%s", got, want, diags, text)
		}
	}
}

func TestAnyValueEvaluatesToItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := anyValue(3).Draw(t, "value")
		wantEvaluation(t, emit.Argument{Value: value}, toCty(value))
	})
}

func TestAnyKeyAndCommentOfAMapStayText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		key := anyText().Filter(func(key string) bool { return key != "" }).Draw(t, "key")
		comment := anyText().Draw(t, "comment")
		entry := emit.Argument{Comments: []string{comment}, Name: key, Value: model.Int(1)}
		before := emit.Argument{Name: key + " and more", Value: model.Int(0)}
		wantEvaluation(t, emit.Argument{Entries: []emit.Argument{before, entry}},
			toCty(model.Object{before.Name: before.Value, key: entry.Value}))
	})
}

func TestAnyMapIsAlignedAsFmtWould(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys := anyText().Filter(func(key string) bool { return key != "" })
		values := model.Object(rapid.MapOfN(keys, anyValue(1), 1, 6).Draw(t, "values"))
		var entries []emit.Argument
		for _, key := range values.Keys() {
			entry := emit.Argument{Name: key, Value: values[key], Tall: rapid.Bool().Draw(t, "tall")}
			entry.Comments = rapid.SliceOfN(anyText(), 0, 1).Draw(t, "comments")
			entries = append(entries, entry)
		}
		wantEvaluation(t, emit.Argument{Entries: entries}, toCty(values))
	})
}

func TestTextAroundAReferenceStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, after := anyText().Draw(t, "before"), anyText().Draw(t, "after")
		value := model.Join(model.String(before), model.Code("name"), model.String(after))
		wantEvaluation(t, emit.Argument{Value: value}, cty.StringVal(before+"N"+after))
	})
}

func TestAnyAddressParsesBackToItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		address := model.Address{Type: "a_b", Name: "c-d", Key: anyText().Draw(t, "key")}
		if got, err := model.ParseAddress(address.String()); err != nil || got != address {
			t.Fatalf("%s parses as %v, %v", address, got, err)
		}
	})
}

func FuzzEmittedJSONEvaluatesToItself(f *testing.F) {
	f.Add(`{"for":["${a}","%{if}",-1.5e3,null,{}],"\ufeffk":"$${"}`)
	f.Fuzz(func(t *testing.T, text string) {
		value, err := model.ParseJSON(text)
		written := model.JSON(value)
		if err != nil || !norm.NFC.IsNormalString(written) || strings.Contains(written, `\ufffd`) {
			return
		}
		for number := range model.Find[model.Number](value) {
			if _, exponent, _ := strings.Cut(strings.ToLower(string(number)), "e"); len(exponent) > 3 {
				return // cty takes minutes to compare such numbers
			}
		}
		wantEvaluation(t, emit.Argument{Value: value}, toCty(value))
	})
}
