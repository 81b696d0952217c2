package patch

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

const reasonShape = "the code does not have the shape of the live value"

// writer adds operations to one plan. Its methods return the reason why they
// could not, or "". The caller then drops what they added.
type writer struct {
	*planner
	*plan
}

func (w *writer) do(o operation) { w.operations = append(w.operations, o) }

func (w *writer) order() []string { return w.item.Style().Order }

func rankOf(i int) string { return fmt.Sprintf("%09d", i) }

// write makes a node say a value, by the smallest edits. at is the attribute's path.
func (w *writer) write(n *node, at model.Path, wanted model.Value) string {
	if reason := n.blocked(w.at.resource); reason != "" {
		return reason
	}
	object, wantsObject := wanted.(model.Object)
	list, wantsList := wanted.(model.List)
	switch {
	case n.absent:
		return w.addMember(n, wanted)
	case n.body != nil && wanted != nil:
		return w.writeBody(n.body, wanted)
	case n.encoded != nil && wanted != nil:
		return w.write(n.encoded, at, decoded(wanted))
	case n.isObject() && wantsObject:
		return w.writeMembers(n, at, object)
	case n.isTuple() && wantsList:
		return w.writeElements(n, at, list)
	}
	if reason := w.discards(n, at); reason != "" {
		return reason
	}
	return w.replace(n, wanted)
}

func decoded(wanted model.Value) model.Value {
	if call, isCall := wanted.(model.Call); isCall && call.Function == "jsonencode" {
		return call.Arguments[0]
	}
	if parsed, err := model.ParseJSON(model.Text(inlined(wanted))); err == nil {
		return parsed
	}
	return wanted // the check of the result refuses it
}

// inlined returns a body's text in place of its file.
func inlined(v model.Value) model.Value {
	if body, isBody := v.(model.File); isBody {
		return model.String(body.Content)
	}
	return v
}

// discards says why what a node now holds must not be thrown away.
func (w *writer) discards(n *node, at model.Path) string {
	for _, reference := range n.references {
		if !w.item.MayRefer(at, reference) {
			return "it is a reference to " + emit.Inline(reference, nil)
		}
	}
	_, children := n.children()
	if n.encoded != nil {
		children = append(children, n.encoded)
	}
	for _, child := range children {
		if reason := cmp.Or(child.obstacle, w.discards(child, at)); reason != "" {
			return reason
		}
	}
	return ""
}

func (w *writer) replace(n *node, wanted model.Value) string {
	switch {
	case n.blocks != nil && wanted == nil:
		for _, position := range n.blocks {
			w.do(n.holder.remove(position))
		}
		return ""
	case n.expr == nil || model.Holds[model.Blocks](wanted):
		return reasonShape
	case wanted == nil && n.holder != nil && n.holder.kind != tupleKind && n.pins <= 0:
		w.do(n.holder.remove(n.position))
		return ""
	}
	text, isHeredoc := heredoc(n, inlined(wanted))
	if !isHeredoc {
		text = indented(w.spell(inlined(wanted), n.holder), n.file.indentAt(n.span.start))
	}
	if text != n.file.slice(n.span) {
		w.do(operation{file: n.file, span: n.span, text: text})
	}
	return w.attach(inlined(wanted))
}

// heredoc spells new text in the heredoc that a node has, if that gives the text back.
func heredoc(n *node, wanted model.Value) (code string, ok bool) {
	old, text := strings.Split(n.file.slice(n.span), "\n"), model.Text(wanted)
	if !strings.HasPrefix(old[0], "<<") || len(old) < 3 || strings.Contains(n.file.slice(n.span)+text, "\r") {
		return "", false
	}
	indent := ""
	if strings.HasPrefix(old[0], "<<-") {
		indent = n.file.indentAt(n.file.nextLine(n.span.start))
	}
	code = indented(old[0]+"\n"+strings.NewReplacer("${", "$${", "%{", "%%{").Replace(text), indent) + old[len(old)-1]
	expr, diags := hclsyntax.ParseExpression([]byte(code+"\n"), "", hcl.InitialPos)
	return code, !diags.HasErrors() && constant(expr) == model.String(text)
}

// spell writes a value on one line if its container is on one, or is a list of long one-line elements.
func (w *writer) spell(v model.Value, in *container) string {
	if in != nil && len(in.items) > 0 && (in.isOneLine() || in.isTable()) {
		return emit.Inline(v, w.order())
	}
	return emit.Expression(v, w.order())
}

// attach creates the bodies that new code reads, and refuses new code with a secret.
func (w *writer) attach(v model.Value) string {
	if model.Holds[model.Variable](v) {
		return reasonSecret
	}
	for body := range model.Find[model.File](v) {
		f, err := w.config.file(path.Join(w.at.module.dir, body.Path))
		switch {
		case err != nil || f.obstacle != "" || !isPlainText([]byte(body.Content)):
			return "it needs a file that cannot be written, " + body.Path
		case f.raw == nil:
			w.do(operation{file: f, text: body.Content})
		case f.text != body.Content:
			return "it needs the file " + body.Path + ", which holds something else"
		}
	}
	return ""
}

func (w *writer) writeBody(body *file, wanted model.Value) string {
	text, isText := inlined(wanted).(model.String)
	switch {
	case body.obstacle != "":
		return body.obstacle
	case w.config.reads[body.name] > 1:
		return "it is shared: other code reads " + body.name + " too"
	case !isText || !isPlainText([]byte(text)):
		return "the live value is not plain text"
	}
	w.do(operation{file: body, span: span{0, len(body.text)}, text: string(text)})
	return ""
}

func (w *writer) writeMembers(n *node, at model.Path, wanted model.Object) string {
	names := maps.Clone(n.members.named)
	for name := range wanted {
		names[name] = 0
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if reason := w.update(n.child(model.Step{Name: name, Key: true}), at, wanted[name]); reason != "" {
			return reason
		}
	}
	return ""
}

// update writes a node unless it already says the value.
func (w *writer) update(n *node, at model.Path, wanted model.Value) string {
	if model.Equal(n.value(), wanted) {
		return ""
	}
	return w.write(n, at, wanted)
}

// writeElements keeps the elements at the end that are right, and takes the others one by one.
func (w *writer) writeElements(n *node, at model.Path, wanted model.List) (reason string) {
	_, have := n.children()
	for len(have) > 0 && len(wanted) > 0 && model.Equal(have[len(have)-1].value(), wanted[len(wanted)-1]) {
		have, wanted = have[:len(have)-1], wanted[:len(wanted)-1]
	}
	for i := 0; i < max(len(have), len(wanted)) && reason == ""; i++ {
		switch {
		case i >= len(have):
			reason = w.addElement(n, len(have)-1, rankOf(i), wanted[i])
		case i >= len(wanted):
			reason = cmp.Or(have[i].obstacle, w.discards(have[i], at))
			w.do(n.members.remove(i))
		default:
			reason = w.update(have[i], at, wanted[i])
		}
	}
	return reason
}

func (w *writer) addElement(list *node, after int, rank string, wanted model.Value) string {
	if in, _ := list.elements(); list.blocks != nil {
		w.do(in.insertBlock(after, rank, w.blocks(list.name, model.Blocks{wanted})))
	} else {
		w.do(in.insert(after, rank, w.spell(wanted, in)))
	}
	return w.attach(wanted)
}

func (w *writer) blocks(name string, elements model.Blocks) string {
	_, blocks := emit.Arguments(model.Object{name: elements}, w.order())
	return string(emit.HCL.Document("", blocks))
}

// addMember adds an absent node to its holder.
func (w *writer) addMember(n *node, wanted model.Value) string {
	in := n.holder
	if blocks, nested := wanted.(model.Blocks); nested && in.kind == bodyKind {
		after := in.last()
		for after >= 0 && in.items[after].name == "lifecycle" {
			after--
		}
		w.do(in.insertBlock(after, "~"+n.name, w.blocks(n.name, blocks)))
		return w.attach(wanted)
	}
	key := strings.TrimSuffix(strings.TrimPrefix(emit.Inline(model.Object{n.name: nil}, nil), "{ "), " = null }")
	w.insertMember(in, n.name, key+" = "+w.spell(wanted, in))
	if entry := w.at.entry(); entry != nil && entry.members == in {
		return cmp.Or(w.admit(w.at.resource, n.name), w.attach(wanted))
	}
	return w.attach(wanted)
}

// insertMember puts an attribute after the last short one that generate would write before it.
func (w *writer) insertMember(in *container, name, code string) {
	order := w.order()
	rank := func(name string) string {
		if i := slices.Index(order, name); i >= 0 {
			return rankOf(i)
		}
		return rankOf(len(order)) + name
	}
	after := -1
	for i, it := range in.items {
		isMeta := in.kind == bodyKind && slices.Contains(metaArguments, it.name)
		if it.block == nil && ((isMeta && after == i-1) || (!isMeta && !in.isTall(it) && rank(it.name) < rank(name))) {
			after = i
		}
	}
	w.do(in.insert(after, rank(name), code))
}
