package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Block is a block as it is written, in either syntax, with any overrides merged in.
// It is shared between loads, and must not be changed.
type Block struct {
	Type   string
	Labels []string
	// DefRange is the header, and Range the whole block. Both leave out overrides.
	DefRange, Range hcl.Range
	Attributes      hcl.Attributes
	// Blocks are the nested blocks. In JSON, those that only a provider knows are attributes.
	Blocks []*Block
	// Syntax is the body as parsed, without overrides: a *hclsyntax.Body unless the file is JSON.
	Syntax hcl.Body
	// Overrides are the blocks of override files that were merged into this one.
	Overrides []*Block
}

// Expr returns an argument's expression, or nil if it is not set.
func (b *Block) Expr(name string) hcl.Expression {
	if attribute := b.Attributes[name]; attribute != nil {
		return attribute.Expr
	}
	return nil
}

// Nested returns the first nested block of a type, or nil.
func (b *Block) Nested(blockType string) *Block {
	for _, nested := range b.Blocks {
		if nested.Type == blockType {
			return nested
		}
	}
	return nil
}

// generates returns the type of the blocks that b stands for, which for a dynamic block is its label.
func (b *Block) generates() string {
	if b.Type == "dynamic" && len(b.Labels) == 1 {
		return b.Labels[0]
	}
	return b.Type
}

func header(blockType string, labels ...string) hcl.BlockHeaderSchema {
	return hcl.BlockHeaderSchema{Type: blockType, LabelNames: labels}
}

var (
	topLevelBlocks = []hcl.BlockHeaderSchema{
		header("resource", "type", "name"), header("data", "type", "name"), header("ephemeral", "type", "name"),
		header("variable", "name"), header("output", "name"), header("module", "name"), header("provider", "name"),
		header("locals"), header("terraform"), header("import"), header("moved"), header("removed"),
	}
	resourceBlocks = []hcl.BlockHeaderSchema{
		header("lifecycle"), header("connection"), header("provisioner", "type"), header("dynamic", "type"),
	}
	// nestedBlocks holds the blocks that the language itself defines in each type of block.
	// JSON cannot be told from attributes without it.
	nestedBlocks = map[string][]hcl.BlockHeaderSchema{
		"resource":  resourceBlocks,
		"data":      resourceBlocks,
		"ephemeral": resourceBlocks,
		"provider":  {header("dynamic", "type")},
		"dynamic":   {header("content")},
		"content":   {header("dynamic", "type")},
		"removed":   {header("lifecycle")},
		"terraform": {header("backend", "type"), header("cloud"), header("required_providers"), header("encryption")},
		"cloud":     {header("workspaces")},
	}
)

// fileOf returns a file as a block. Of configuration, it keeps the well-formed blocks of known types.
func fileOf(body hcl.Body, isConfig bool) *Block {
	if !isConfig {
		return blockOf(&hcl.Block{Body: body}, nil)
	}
	file := blockOf(&hcl.Block{Body: body}, topLevelBlocks)
	file.Blocks = slices.DeleteFunc(file.Blocks, func(block *Block) bool {
		return !slices.ContainsFunc(topLevelBlocks, func(known hcl.BlockHeaderSchema) bool {
			return known.Type == block.Type && len(known.LabelNames) == len(block.Labels)
		})
	})
	return file
}

// blockOf reads a block whatever it holds. What is malformed is left for Terraform to report.
func blockOf(syntax *hcl.Block, nested []hcl.BlockHeaderSchema) *Block {
	block := &Block{Type: syntax.Type, Labels: syntax.Labels, DefRange: syntax.DefRange, Syntax: syntax.Body}
	if body, native := syntax.Body.(*hclsyntax.Body); native && body != nil {
		block.Range = hcl.RangeBetween(syntax.DefRange, body.SrcRange)
		block.Attributes = make(hcl.Attributes, len(body.Attributes))
		for name, attribute := range body.Attributes {
			block.Attributes[name] = attribute.AsHCLAttribute()
		}
		for _, child := range body.Blocks {
			block.Blocks = append(block.Blocks, blockOf(child.AsHCLBlock(), nil))
		}
		return block
	}
	block.Range = hcl.RangeBetween(syntax.DefRange, syntax.Body.MissingItemRange()) // the closing brace
	content, rest, _ := syntax.Body.PartialContent(&hcl.BodySchema{Blocks: nested})
	block.Attributes, _ = rest.JustAttributes()
	for _, child := range content.Blocks {
		block.Blocks = append(block.Blocks, blockOf(child, nestedBlocks[child.Type]))
	}
	return block
}
