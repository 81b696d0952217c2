package patch

import (
	"math/big"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/patch/document"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file works back from a value that was computed to the literals that it was computed from.

// inversions returns what a literal might have to say for a value that it feeds to become another.
func inversions(literal, old, wanted model.Value) model.List {
	if isSame(literal, old) {
		return model.List{spelledLike(literal, wanted)}
	}
	if !isScalar(literal) || !isScalar(old) || !isScalar(wanted) {
		return nil
	}
	if flag, isFlag := literal.(model.Bool); isFlag && model.Holds[model.Bool](wanted) {
		return model.List{!flag}
	}
	values := numericInversions(literal, old, wanted)
	text, before, after := model.Text(literal), model.Text(old), model.Text(wanted)
	if middle, found := middleOf(text, before, after); found {
		return append(values, spelledLike(literal, model.String(middle)))
	}
	if _, isText := literal.(model.String); isText {
		if substituted, found := document.Substitute(text, before, after); found {
			return append(values, model.String(substituted))
		}
		if strings.EqualFold(text, before) {
			return append(values, wanted)
		}
	}
	return values
}

// middleOf returns what stands in one text where another has a part, if all around that is the same.
func middleOf(part, before, after string) (string, bool) {
	for at := 0; part != "" && strings.Contains(before[at:], part); at++ {
		at += strings.Index(before[at:], part)
		rest, hasPrefix := strings.CutPrefix(after, before[:at])
		middle, hasSuffix := strings.CutSuffix(rest, before[at+len(part):])
		if hasPrefix && hasSuffix {
			return middle, true
		}
	}
	return "", false
}

// numericInversions takes the literal to be a factor, and then a term.
func numericInversions(literal, old, wanted model.Value) model.List {
	var numbers []*big.Rat
	for _, value := range []model.Value{literal, old, wanted} {
		text, _ := value.(model.Number)
		number, isNumber := new(big.Rat).SetString(string(text))
		if !isNumber {
			return nil
		}
		numbers = append(numbers, number)
	}
	var values model.List
	if numbers[1].Sign() != 0 {
		if factor := new(big.Rat).Mul(numbers[0], new(big.Rat).Quo(numbers[2], numbers[1])); factor.IsInt() {
			values = append(values, model.Number(factor.RatString()))
		}
	}
	if term := new(big.Rat).Add(numbers[0], new(big.Rat).Sub(numbers[2], numbers[1])); term.IsInt() {
		values = append(values, model.Number(term.RatString()))
	}
	return values
}

// spelledLike writes a number or a boolean as text if the literal is such a text, and the reverse.
func spelledLike(literal, value model.Value) model.Value {
	bare := func(v model.Value) model.Value {
		parsed, err := model.ParseJSON(model.Text(v))
		_, isText := parsed.(model.String)
		if err != nil || isText || !isScalar(parsed) || model.Text(parsed) != model.Text(v) {
			return nil
		}
		return parsed
	}
	_, wasText := literal.(model.String)
	_, isText := value.(model.String)
	switch {
	case bare(literal) == nil || bare(value) == nil || wasText == isText:
		return value
	case wasText:
		return model.String(model.Text(value))
	case strings.ContainsAny(model.Text(value), ".eE") && model.Holds[model.Number](bare(value)):
		return value // 1.10 would lose its zero
	}
	return bare(value)
}

// editJoined proposes to add and remove the elements of a list that was joined into the text.
func (p *proposer) editJoined(current cty.Value, sites []site, wanted model.Value) {
	byList := map[*document.Node][]site{}
	for _, s := range sites {
		if list := s.node.Parent; list != nil && list.Kind == document.List {
			byList[list] = append(byList[list], s)
			if len(byList[list]) == len(list.Items()) {
				p.editJoinedList(byList[list], model.Text(plainValue(current)), model.Text(wanted))
			}
		}
	}
}

func (p *proposer) editJoinedList(elements []site, before, after string) {
	list := elements[0].node.Parent
	var old []string
	for _, element := range list.Items() {
		old = append(old, model.Text(element.Value()))
	}
	for _, separator := range []string{" ", ", ", ",", `" "`, `", "`, `","`, "\n", " or ", " and ", ";", "|"} {
		middle, found := middleOf(strings.Join(old, separator), before, after)
		if !found { // a set is in order
			middle, found = middleOf(strings.Join(slices.Sorted(slices.Values(old)), separator), before, after)
		}
		texts := strings.Split(middle, separator)
		if !found || middle == "" || (len(old) == 1 && len(texts) == 1) {
			continue
		}
		edits := editsToList(list, old, texts)
		if len(edits) > 2 || len(texts) != len(old) {
			c := p.propose(nil, edits...)
			c.literals = []*config.Origin{elements[0].origin}
		}
		return
	}
}

// editsToList removes the elements that are not among some texts, and adds the other texts in their places.
func editsToList(list *document.Node, old, texts []string) []document.Edit {
	var edits []document.Edit
	for i, text := range old {
		if !slices.Contains(texts, text) {
			edits = append(edits, list.Items()[i].Remove())
		}
	}
	after := document.First
	for rank, text := range texts {
		if i := slices.Index(old, text); i >= 0 {
			after = i
		} else {
			value := spelledLike(list.Items()[0].Value(), model.String(text))
			edits = append(edits, list.InsertAfter(after, rank, "", value))
		}
	}
	if len(edits) == 0 {
		edits = append(edits, list.Replace(model.Strings(texts...)))
	}
	return edits
}

// editEncoded proposes edits within the argument of jsonencode.
func (p *proposer) editEncoded(current cty.Value, wanted model.Value) {
	before, after := documentIn(plainValue(current)), documentIn(wanted)
	if before == nil || after == nil {
		return
	}
	for _, encoded := range config.Origins(current, config.Encoded) {
		if !model.Equal(plainValue(encoded.Value), before) {
			continue
		}
		inner := p.at(nil)
		inner.value = encoded.Value
		inner.isWritten = false
		inner.outer = nil
		var parts [][]candidate
		for _, d := range documentDifferences(before, after) {
			part := inner.at(d.path)
			if d.steps != nil {
				part.rearrange(d.steps)
			} else {
				part.assign(d.wanted)
			}
			parts = append(parts, part.candidates)
		}
		p.together(parts)
		// That comparison knows no order.
		if holders := p.holders(encoded.Value); len(holders) > 0 && !model.Holds[model.Code](holders[0].Value()) {
			p.set(holders[0], after, nil)
		}
	}
}

// editDocument proposes edits within a string that holds a JSON document, so that its layout stays.
func (p *proposer) editDocument(s site, wanted model.Value) {
	before, after := documentIn(s.node.Value()), documentIn(wanted)
	if before == nil || after == nil || p.childModuleOf(s.node) != nil {
		return
	}
	nested, err := s.node.Nested(document.JSON)
	if err != nil {
		return
	}
	var edits []document.Edit
	for _, d := range documentDifferences(before, after) {
		node := nested.Root.Find(d.path)
		switch {
		case d.steps != nil:
			edits = append(edits, listEdits(node, d.steps)...)
		case node == nil:
			edits = append(edits, nested.Root.Find(listOf(d.path)).Set(d.path[len(d.path)-1].Name, d.wanted))
		case d.wanted == nil:
			edits = append(edits, node.Remove())
		default:
			edits = append(edits, node.Replace(d.wanted))
		}
	}
	if len(edits) > 0 {
		p.propose(nil, edits...).literals = []*config.Origin{s.origin}
	}
}

// documentDifferences returns the edits that turn one JSON document into another, but for the order of its lists.
func documentDifferences(before, after model.Value) []*difference {
	set := &differenceSet{}
	owner := &task{Finding: &drift.Finding{}}
	for _, change := range mappings.DocumentChanges(before, after) {
		// The comparison takes a single value for a list of one.
		whole := slices.IndexFunc(prefixes(change.Path), func(list model.Path) bool {
			_, wasList := list.In(before).(model.List)
			_, isList := change.LivePath[:len(list)].In(after).(model.List)
			return change.Path[len(list)].IsIndex() && (!wasList || !isList)
		})
		d := &difference{task: owner, path: change.Path, wanted: change.LivePath.In(after)}
		switch {
		case whole >= 0:
			d.path = change.Path[:whole]
			d.wanted = change.LivePath[:whole].In(after)
		case change.Edit != mappings.Updated:
			d.path = listOf(change.Path)
			d.steps = []step{}
		}
		d.id = d.path.String()
		d = set.add(d)
		if d.steps != nil {
			s := stepOf(change)
			s.value = change.LivePath.In(after)
			d.steps = append(d.steps, s)
		}
	}
	return set.all
}

// prefixes returns the paths that lead on to one, from the empty path on.
func prefixes(path model.Path) []model.Path {
	all := make([]model.Path, len(path))
	for i := range path {
		all[i] = path[:i]
	}
	return all
}
