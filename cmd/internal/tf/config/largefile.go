package config

import (
	"bytes"
	"maps"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/import-infra/import-infra/cmd/internal/tf/nesting"
)

// largeFile is the size from which a file is worth parseLarge, and that of the pieces that HCL is then given.
const largeFile = 128 << 10

// parseAnySize is parse, except that the body of a large file may hold plainData.
func parseAnySize(text []byte, name, path string) (hcl.Body, error) {
	if len(text) >= largeFile && !strings.HasSuffix(name, ".json") {
		if body := parseLarge(text, name, largeFile); body != nil {
			return body, nil
		}
	}
	return parse(text, name, path)
}

// parseLarge spares most of HCL's tokens and nodes, which take a hundred times a file's size. HCL parses the file
// in pieces, with the brackets of plain data empty, and plainData takes their place. It returns nil for a file
// that must be parsed whole, as one with an error is for the sake of its message.
func parseLarge(text []byte, name string, pieceSize int) *hclsyntax.Body {
	if nesting.CheckHCL(text) != nil {
		return nil
	}
	collections := plainCollections(text, name)
	body := parseInPieces(emptied(text, collections), name, pieceSize)
	if body == nil || putBack(body, collections) != len(collections) {
		return nil
	}
	return body
}

// blockEnd is a line that most likely ends a block of the file's own. If it does not, the piece does not parse.
var blockEnd = regexp.MustCompile(`\n}\r?\n`)

// parseInPieces cuts a text between its blocks. It returns nil if a piece has an error.
func parseInPieces(text []byte, name string, size int) *hclsyntax.Body {
	whole := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	for start := hcl.InitialPos; start.Byte < len(text); start = whole.EndRange.End {
		piece := text[start.Byte:]
		if found := blockEnd.FindIndex(piece[min(size, len(piece)):]); found != nil {
			piece = piece[:size+found[1]]
		}
		file, diags := hclsyntax.ParseConfig(piece, name, start)
		body, isNative := file.Body.(*hclsyntax.Body)
		// HCL passes over a byte-order mark at the start of a text, and nowhere else.
		if diags.HasErrors() || !isNative || bytes.HasPrefix(piece, []byte("\ufeff")) {
			return nil
		}
		for attribute := range body.Attributes {
			if whole.Attributes[attribute] != nil {
				return nil
			}
		}
		maps.Copy(whole.Attributes, body.Attributes)
		whole.Blocks = append(whole.Blocks, body.Blocks...)
		whole.EndRange = body.EndRange
	}
	whole.SrcRange = hcl.Range{Filename: name, Start: hcl.InitialPos, End: whole.EndRange.End}
	return whole
}

// plainCollections returns the outermost objects and lists that are plain data, by their places.
func plainCollections(text []byte, name string) map[span]*plainData {
	collections := map[span]*plainData{}
	file := newPlainFile(name, string(text))
	nesting.EachBracket(text, func(start int) int {
		if !startsValue(text[:start]) {
			return 0
		}
		at := span{start, file.text.endOfValue(start)}
		if at.end == notPlain {
			return 0
		}
		collections[at] = &plainData{file: file, at: at}
		return at.end - at.start
	})
	return collections
}

// startsValue reports whether a bracket after some text opens a value, and not a block or an index.
// It goes by the bracket's own line, as the one before may end in a comment.
func startsValue(before []byte) bool {
	before = bytes.TrimRight(before, " \t")
	return len(before) > 0 && bytes.ContainsAny(before[len(before)-1:], "=,([\n")
}

// emptied returns a text with spaces between the brackets of some collections, so that nothing else moves.
func emptied(text []byte, collections map[span]*plainData) []byte {
	text = bytes.Clone(text)
	for at := range collections {
		for i := at.start + 1; i < at.end-1; i++ {
			if text[i] != '\n' {
				text[i] = ' '
			}
		}
	}
	return text
}

// putBack puts each collection where HCL has found its empty brackets as a value, and counts those.
func putBack(body *hclsyntax.Body, collections map[span]*plainData) (count int) {
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics { // the callback reports nothing
		for _, value := range valuesIn(node) {
			at := (*value).Range()
			if data := collections[span{at.Start.Byte, at.End.Byte}]; data != nil {
				*value = data
				count++
			}
		}
		return nil
	})
	return count
}

// valuesIn returns the places in which a node holds values that may be collections.
func valuesIn(node hclsyntax.Node) []*hclsyntax.Expression {
	var values []*hclsyntax.Expression
	switch node := node.(type) {
	case *hclsyntax.Attribute:
		values = append(values, &node.Expr)
	case *hclsyntax.ParenthesesExpr:
		values = append(values, &node.Expression)
	case *hclsyntax.BinaryOpExpr:
		values = append(values, &node.LHS, &node.RHS)
	case *hclsyntax.ConditionalExpr:
		values = append(values, &node.TrueResult, &node.FalseResult)
	case *hclsyntax.IndexExpr:
		values = append(values, &node.Collection)
	case *hclsyntax.ObjectConsExpr:
		for i := range node.Items {
			values = append(values, &node.Items[i].ValueExpr)
		}
	case *hclsyntax.TupleConsExpr:
		for i := range node.Exprs {
			values = append(values, &node.Exprs[i])
		}
	case *hclsyntax.FunctionCallExpr:
		for i := range node.Args {
			values = append(values, &node.Args[i])
		}
	}
	return values
}
