package patch

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/import-infra/import-infra/mappings/model"
)

// passage is an attribute on its way from the entries of a map to their block.
type passage struct {
	block *resource
	name  string
}

func (r *resource) entryUses() []use {
	return r.module.uses[usesKey(model.PathTo("each.value"), r.address.String())]
}

// passOn makes a for_each block read an attribute from each entry that has it.
func (w *writer) passOn(r *resource, name string) string {
	reason, known := w.passable[passage{r, name}]
	if !known {
		reason = r.obstacleToPassing(name)
		w.passable[passage{r, name}] = reason
	}
	code := `lookup(each.value, "` + name + `", null)`
	if strings.Contains(r.file.slice(r.body().span), "try(each.value") {
		code = "try(each.value." + name + ", null)"
	}
	w.insertMember(r.body(), name, name+" = "+code)
	return reason
}

// obstacleToPassing keeps a new line in the block from changing any other instance.
func (r *resource) obstacleToPassing(name string) string {
	const prefix = "the block does not pass it on, and "
	for _, u := range r.entryUses() {
		if !u.passive && overlap(u.path, model.PathTo("each.value."+name)) {
			return prefix + u.String() + " would read it as something else"
		}
	}
	for _, other := range r.declared() {
		if entry := other.entry(); !entry.isObject() || !entry.child(model.Step{Name: name}).absent {
			return prefix + "doing so might change " + other.String()
		}
	}
	return ""
}

// admit adds an attribute to the list against which a block's precondition checks the keys of each entry.
func (w *writer) admit(r *resource, name string) string {
	understood := map[int]bool{}
	_ = hclsyntax.VisitAll(r.block.Body, func(n hclsyntax.Node) hcl.Diagnostics { // the visitor reports nothing
		if keys, allowed := keyCheck(n); allowed != nil && r.file.slice(spanOf(keys.Range())) == "each.value" {
			understood[keys.Range().Start.Byte] = true
			if !slices.ContainsFunc(allowed.Exprs, func(e hclsyntax.Expression) bool { return constant(e) == model.String(name) }) {
				list := w.config.container(r.file, allowed)
				w.do(list.insert(list.last(), name, model.Quote(name)))
			}
		}
		return nil
	})
	for _, u := range r.entryUses() {
		if u.passive && len(u.path) == 2 && !understood[u.offset] {
			return "the condition at " + u.String() + " might refuse an entry with " + name
		}
	}
	return ""
}

// keyCheck takes apart setsubtract(keys(of), [allowed]).
func keyCheck(n hclsyntax.Node) (of hclsyntax.Expression, allowed *hclsyntax.TupleConsExpr) {
	if call, isCall := n.(*hclsyntax.FunctionCallExpr); isCall && call.Name == "setsubtract" && len(call.Args) == 2 {
		if keys, isCall := call.Args[0].(*hclsyntax.FunctionCallExpr); isCall && keys.Name == "keys" && len(keys.Args) == 1 {
			of = keys.Args[0]
			allowed, _ = call.Args[1].(*hclsyntax.TupleConsExpr)
		}
	}
	return of, allowed
}
