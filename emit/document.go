// Package emit writes a model as Terraform files, in native or JSON syntax. It
// returns bytes: it knows no platform and touches no file system.
package emit

import (
	"iter"

	"github.com/import-infra/import-infra/mappings/model"
)

// Syntax is one of Terraform's two syntaxes.
type Syntax string

// The syntaxes.
const (
	HCL  Syntax = "hcl"
	JSON Syntax = "json"
)

// Extension ends the name of a file in the syntax.
func (s Syntax) Extension() string {
	if s == JSON {
		return ".tf.json"
	}
	return ".tf"
}

// Document returns a file that holds the blocks, under a comment.
func (s Syntax) Document(comment string, blocks []Block) []byte {
	if s == JSON {
		return jsonDocument(comment, blocks)
	}
	return hclDocument(comment, blocks)
}

// Block is a block in either syntax.
type Block struct {
	Comments []string
	Type     string
	Labels   []string
	// Groups of arguments are set apart by blank lines, and come before Blocks.
	Groups [][]Argument
	Blocks []Block
	// Remarks explains strings within the block, by their text. Each stands at the end of its string's line.
	// JSON has no place for them.
	Remarks map[string]string
}

// Argument is one name and value in a block, or one entry of a collection.
type Argument struct {
	Comments []string
	Name     string
	Value    model.Value
	// Order lists the keys that come first in the value's objects.
	Order []string
	// Tall gives each member of the value a line, even if all would fit on one.
	Tall bool
	// Entries stand in for Value where a collection's members have comments, or
	// must each have a line. They make a list if they have no names.
	Entries []Argument

	// shared holds the attributes that are left out of each entry. An entry is copied
	// without them only while it is written, as a map may have 100,000.
	shared model.Object
}

// entries returns the Entries as they are written.
func (a Argument) entries() iter.Seq2[int, Argument] {
	return func(yield func(int, Argument) bool) {
		for i, entry := range a.Entries {
			if object, isObject := entry.Value.(model.Object); isObject && len(a.shared) > 0 {
				entry.Value = without(object, a.shared)
			}
			if !yield(i, entry) {
				return
			}
		}
	}
}

// Arguments returns an object's members as the groups and nested blocks of a
// block: short values together, then each that takes several lines by itself.
func Arguments(attributes model.Object, order []string) (groups [][]Argument, blocks []Block) {
	var short []Argument
	for _, name := range Sorted(attributes, order) {
		argument := Argument{Name: name, Value: attributes[name], Order: order}
		if nested, ok := argument.Value.(model.Blocks); ok {
			blocks = append(blocks, nestedBlocks(name, nested, order)...)
		} else if _, fits := oneLine(argument.Value, order, lineWidth); fits {
			short = append(short, argument)
		} else {
			groups = append(groups, []Argument{argument})
		}
	}
	return append([][]Argument{short}, groups...), blocks
}

func nestedBlocks(name string, elements model.Blocks, order []string) []Block {
	blocks := make([]Block, len(elements))
	for i, element := range elements {
		attributes, _ := element.(model.Object)
		blocks[i].Type = name
		blocks[i].Groups, blocks[i].Blocks = Arguments(attributes, order)
	}
	return blocks
}
