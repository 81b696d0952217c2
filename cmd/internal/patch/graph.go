package patch

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings/model"
)

// graph says which names the blocks of a module mention. Evaluation cannot tell that: a
// reference that is never evaluated still closes a cycle, or breaks when its block goes.
type graph struct {
	// reads holds the names that each block or local value mentions, such as "var.ttl" or "aws_vpc.main".
	// Those of one attribute are also under the block's name, a space and the attribute's.
	reads map[string][]string
	// uses holds the references to each name.
	uses map[string][]hcl.Traversal
}

func (r *reading) graph(module *config.Module) *graph {
	if r.graphs[module] != nil {
		return r.graphs[module]
	}
	g := &graph{reads: map[string][]string{}, uses: map[string][]hcl.Traversal{}}
	for _, name := range module.Files {
		if body, isNative := r.Syntax(name).(*hclsyntax.Body); isNative {
			for _, block := range body.Blocks {
				g.addBlock(block)
			}
			continue
		}
		attributes, _ := r.Syntax(name).JustAttributes() // in JSON, each kind of block is one
		for kind, attribute := range attributes {
			g.add(kind, "", attribute.Expr)
		}
	}
	r.graphs[module] = g
	return g
}

func (g *graph) addBlock(block *hclsyntax.Block) {
	switch block.Type {
	case "moved", "removed", "variable":
	case "locals":
		for name, attribute := range block.Body.Attributes {
			g.add("local."+name, "", attribute.Expr)
		}
	case "import":
		for name, attribute := range block.Body.Attributes {
			if name != "to" || block.Body.Attributes["for_each"] != nil {
				g.add(block.Type, "", attribute.Expr)
			}
		}
	default:
		g.addBody(ownerOf(block.Type, block.Labels), "", block.Body)
	}
}

// ownerOf returns the name by which code refers to a block.
func ownerOf(blockType string, labels []string) string {
	return strings.TrimPrefix(blockType+"."+strings.Join(labels, "."), "resource.")
}

// addBody counts what a nested block mentions towards the attribute that it stands for.
func (g *graph) addBody(owner, attribute string, body *hclsyntax.Body) {
	or := func(name string) string {
		if attribute != "" {
			return attribute
		}
		return name
	}
	for name, own := range body.Attributes {
		g.add(owner, or(name), own.Expr)
	}
	for _, block := range body.Blocks {
		g.addBody(owner, or(append(block.Labels[:len(block.Labels):len(block.Labels)], block.Type)[0]), block.Body)
	}
}

func (g *graph) add(owner, attribute string, expr hcl.Expression) {
	for _, traversal := range expr.Variables() {
		path := model.PathOf(traversal)
		length := 2
		if traversal.RootName() == "data" {
			length = 3
		}
		if len(path) < length {
			continue
		}
		name := path[:length].Dotted()
		g.uses[name] = append(g.uses[name], traversal)
		g.reads[owner] = append(g.reads[owner], name)
		if attribute != "" {
			g.reads[owner+" "+attribute] = append(g.reads[owner+" "+attribute], name)
		}
	}
}

// variablesReadBy names, in order, the variables that a block or one of its attributes reads, directly or
// through local values and its for_each.
func (g *graph) variablesReadBy(owner string) []string {
	block, _, _ := strings.Cut(owner, " ")
	var variables []string
	seen := map[string]bool{}
	for queue := []string{owner}; len(queue) > 0; queue = queue[1:] {
		for _, name := range g.reads[queue[0]] {
			kind, variable, _ := strings.Cut(name, ".")
			switch {
			case seen[name]:
			case kind == "var":
				variables = append(variables, variable)
			case kind == "local":
				queue = append(queue, name)
			case kind == "each":
				queue = append(queue, block+" for_each")
			}
			seen[name] = true
		}
	}
	slices.Sort(variables)
	return variables
}

// entryReading is how an attribute of a for_each block reads the block's entries.
type entryReading struct {
	// member is the one that it reads. isOptional says that an entry may lack it.
	member     string
	isOptional bool
	// isKey and isWhole say that it reads the entry's key, or the entry as a whole.
	isKey, isWhole bool
}

// readingOf goes by the first mention of each. It is only a guess, for a block that has no entry to learn from.
func readingOf(expr hcl.Expression) entryReading {
	var found entryReading
	if call, isCall := expr.(*hclsyntax.FunctionCallExpr); isCall && len(call.Args) > 1 {
		found = readingOf(call.Args[0])
		found.isOptional = call.Name == "try" || call.Name == "lookup"
		if call.Name == "lookup" && found.isWhole {
			return entryReading{member: config.LiteralText(call.Args[1]), isOptional: true}
		}
		return found
	}
	for _, traversal := range expr.Variables() {
		switch path := model.PathOf(traversal); {
		case traversal.RootName() != "each" || len(path) < 2:
		case len(path) > 2:
			return entryReading{member: path[2].Name}
		default:
			return entryReading{isKey: path[1].Name == "key", isWhole: path[1].Name == "value"}
		}
	}
	return found
}
