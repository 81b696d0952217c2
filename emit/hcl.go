package emit

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/import-infra/import-infra/mappings/model"
)

// hclDocument formats each top-level block as a hclwrite.File of its own. Nothing is aligned across blocks, so the
// bytes are those of one file, and the syntax trees of 100,000 blocks are never in memory together.
func hclDocument(comment string, blocks []Block) []byte {
	out := bytes.NewBuffer(format(commentTokens(comment)))
	var last *hclwrite.File
	for i, block := range blocks {
		if i > 0 || comment != "" {
			out.WriteByte('\n')
		}
		// Writing to a buffer does not fail.
		if i > 0 && differOnlyInValues(blocks[i-1], block) {
			_, _ = withValuesOf(block, last).WriteTo(out)
			continue
		}
		last = hclwrite.NewEmptyFile()
		appendBlock(last.Body(), block)
		if len(block.Remarks) > 0 {
			out.Write(withRemarks(last.Bytes(), block.Remarks))
			continue
		}
		_, _ = last.WriteTo(out)
	}
	return out.Bytes()
}

// differOnlyInValues reports whether two blocks have the same layout, as in a file of import blocks: one type, no
// label, comment or nested block, and the same names with a string or an address each.
func differOnlyInValues(a, b Block) bool {
	isFlat := func(block Block) bool { return len(block.Comments)+len(block.Labels)+len(block.Blocks) == 0 }
	isScalar := func(argument Argument) bool {
		switch argument.Value.(type) {
		case model.String, model.Keyword:
			return argument.Comments == nil && argument.Entries == nil
		}
		return false
	}
	alike := func(x, y Argument) bool { return x.Name == y.Name && isScalar(x) && isScalar(y) }
	return a.Type == b.Type && isFlat(a) && isFlat(b) && len(a.Groups) == 1 && len(b.Groups) == 1 &&
		slices.EqualFunc(a.Groups[0], b.Groups[0], alike)
}

// withValuesOf returns the tokens of a formatted block with the values of another that differs only in those. This
// saves the 20 KiB that hclwrite would allocate to build and align each import block.
func withValuesOf(block Block, formatted *hclwrite.File) hclwrite.Tokens {
	tokens := formatted.BuildTokens(nil)
	arguments := block.Groups[0]
	for i, token := range tokens {
		if token.Type == hclsyntax.TokenEqual {
			tokens[i+1].Bytes = []byte(Inline(arguments[0].Value, nil))
			arguments = arguments[1:]
		}
	}
	return tokens
}

// appendBlock adds a block to a body, with a blank line between its groups and nested blocks.
func appendBlock(parent *hclwrite.Body, block Block) {
	appendComments(parent, block.Comments)
	written := hclwrite.NewBlock(block.Type, block.Labels)
	body := written.Body()
	empty := true
	separate := func() {
		if !empty {
			body.AppendNewline()
		}
		empty = false
	}
	for _, group := range block.Groups {
		if len(group) > 0 {
			separate()
		}
		for _, argument := range group {
			appendComments(body, argument.Comments)
			body.SetAttributeRaw(argument.Name, appendValue(nil, argument, lineWidth))
		}
	}
	for _, nested := range block.Blocks {
		separate()
		appendBlock(body, nested)
	}
	if empty {
		parent.AppendUnstructuredTokens(onOneLine(written))
		return
	}
	parent.AppendBlock(written)
}

func appendComments(body *hclwrite.Body, paragraphs []string) {
	if len(paragraphs) > 0 {
		body.AppendUnstructuredTokens(commentTokens(paragraphs...))
	}
}

// onOneLine returns an empty block without the newline that hclwrite puts between its braces.
func onOneLine(empty *hclwrite.Block) hclwrite.Tokens {
	tokens := empty.BuildTokens(nil)
	inner := len(tokens) - len("\n}\n")
	return slices.Delete(tokens, inner, inner+1)
}

// Formatted is HCL.Document for blocks whose Code may span several lines, which
// it indents and aligns as fmt would.
func Formatted(comment string, blocks []Block) []byte {
	return hclwrite.Format(hclDocument(comment, blocks))
}

// Example returns a file in which the blocks are commented out, under a comment that introduces them.
func Example(comment string, blocks []Block) []byte {
	tokens := commentTokens(comment)
	for line := range strings.Lines("\n" + string(hclDocument("", blocks))) {
		tokens = append(tokens, commentLine(strings.TrimSpace("# "+line)))
	}
	return format(tokens)
}

// Values returns a .tfvars file that sets variables, by name.
func Values(comment string, values map[string]string) []byte {
	// Body.SetAttribute takes time quadratic in the number of attributes, and an estate's secrets have no bound.
	tokens := commentTokens(comment)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		tokens = appendAssignment(tokens, name, Argument{Value: model.String(values[name])}, lineWidth)
	}
	return format(tokens)
}
