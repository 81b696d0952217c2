package document

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

var (
	// ErrOverlap is the error of edits that cannot be made together.
	ErrOverlap = errors.New("another edit is made in the same place")
	// ErrLayout is the error of an edit that might lose a comment or break the syntax.
	ErrLayout = errors.New("the code is laid out in a way that cannot be edited safely")
	// ErrValue is the error of a value that a format cannot hold.
	ErrValue = errors.New("the file's format cannot hold the value")
)

type verb int

const (
	replacing verb = iota
	renaming
	removing
	inserting
	moving
)

// First stands for the place before a collection's first item, where an edit takes the index of the item to follow.
const First = -1

// byKey stands for a place that is worked out from the new member's key.
const byKey = -2

// Edit is one change to a document.
type Edit struct {
	// Node is what is replaced, renamed, removed or moved, or the collection that gains an item.
	Node  *Node
	Value model.Value
	// Like is an item whose layout a new one copies. If nil, that is its neighbour.
	Like *Node
	// Order lists the keys that come first in new objects, as far as Like does not say.
	Order []string
	// Comments go above a new entry in HCL.
	Comments []string

	verb verb
	key  string
	// after is the index of the item to follow, and rank orders the items that follow the same one.
	after, rank int
	// isEntry says that the key names an object, and is not an attribute.
	isEntry bool
	// blocks is ready-made HCL.
	blocks string
}

// Replace gives the node another value.
func (n *Node) Replace(value model.Value) Edit { return Edit{Node: n, Value: value} }

// Rename gives a member another key, or a block another last label.
func (n *Node) Rename(key string) Edit { return Edit{Node: n, verb: renaming, key: key} }

// Remove takes the node out of its collection.
func (n *Node) Remove() Edit { return Edit{Node: n, verb: removing} }

// MoveAfter moves the node, with the comments above it, to follow another item of its collection.
func (n *Node) MoveAfter(index, rank int) Edit {
	return Edit{Node: n, verb: moving, after: index, rank: rank}
}

// Set adds an attribute to an object or a body.
func (n *Node) Set(name string, value model.Value) Edit {
	return Edit{Node: n, verb: inserting, after: byKey, key: name, Value: value}
}

// AddEntry adds a member to a map: in order if its keys are in order, and else last.
func (n *Node) AddEntry(key string, value model.Value) Edit {
	edit := n.Set(key, value)
	edit.isEntry = true
	return edit
}

// InsertAfter adds an element to a list. In a body, it adds the model.Blocks of a type.
func (n *Node) InsertAfter(index, rank int, blockType string, value model.Value) Edit {
	return Edit{Node: n, verb: inserting, after: index, rank: rank, key: blockType, Value: value}
}

// Append adds an element at the end of a list.
func (n *Node) Append(value model.Value) Edit { return n.InsertAfter(len(n.Items())-1, 0, "", value) }

// AddBlocks adds blocks to a body. Those that follow the same item come in the order of their names.
func (n *Node) AddBlocks(index int, name string, blocks ...emit.Block) Edit {
	text := strings.TrimSuffix(string(emit.HCL.Document("", blocks)), "\n")
	return Edit{Node: n, verb: inserting, after: index, key: name, blocks: text}
}

// Replaces reports whether the edit gives its Node another value.
func (e Edit) Replaces() bool { return e.verb == replacing }

// Withdraws reports whether the edit takes away something that other code may read by name.
func (e Edit) Withdraws() bool { return e.verb == removing || e.verb == renaming }

// Identity is equal for two edits that do the same.
type Identity struct {
	node        *Node
	verb        verb
	after, rank int
	key, text   string
}

// Identity returns what the edit does.
func (e Edit) Identity() Identity {
	return Identity{e.Node, e.verb, e.after, e.rank, e.key, e.blocks + emit.Inline(e.Value, nil)}
}

// Apply returns the new text of each file that some edits change, by its name.
func Apply(edits []Edit) (map[string]string, error) {
	texts := map[string]string{}
	for len(edits) > 0 {
		var next []Edit
		deepest := slices.MaxFunc(edits, func(a, b Edit) int {
			return cmp.Compare(a.Node.Document.depth(), b.Node.Document.depth())
		}).Node.Document.depth()
		byDocument := map[*Document][]Edit{}
		for _, edit := range edits {
			if d := edit.Node.Document; d.depth() == deepest {
				byDocument[d] = append(byDocument[d], edit)
			} else {
				next = append(next, edit)
			}
		}
		for d, own := range byDocument {
			text, err := d.edited(own)
			_, isTaken := texts[d.Name]
			switch {
			case err != nil:
				return nil, err
			case d.host != nil:
				next = append(next, d.host.Replace(model.String(text)))
			case isTaken: // the file is read in two formats
				return nil, ErrOverlap
			default:
				texts[d.Name] = text
			}
		}
		edits = next
	}
	return texts, nil
}

func (d *Document) depth() int {
	if d.host == nil {
		return 0
	}
	return 1 + d.host.Document.depth()
}

// combined drops repeated edits, and makes one of those that give the same place parts of one value.
func combined(edits []Edit) ([]Edit, error) {
	var kept []Edit
	positions := map[Identity]int{}
	for _, edit := range edits {
		place := edit.Identity()
		if edit.verb == replacing || edit.after == byKey {
			place.text = ""
		}
		i, seen := positions[place]
		if !seen {
			positions[place] = len(kept)
			kept = append(kept, edit)
			continue
		}
		value, fits := union(kept[i].Value, edit.Value)
		if !fits {
			return nil, ErrOverlap
		}
		kept[i].Value = value
	}
	return kept, nil
}

// union returns a value with the members of two, and false if they disagree.
func union(a, b model.Value) (model.Value, bool) {
	if model.Equal(a, b) {
		return a, true
	}
	if call, isCall := a.(model.Call); isCall {
		other, _ := b.(model.Call)
		return unionOfCalls(call, other)
	}
	first, isObject := a.(model.Object)
	second, isOtherObject := b.(model.Object)
	if !isObject || !isOtherObject {
		return nil, false
	}
	both := maps.Clone(second)
	for name, member := range first {
		fits := true
		if other, shared := second[name]; shared {
			member, fits = union(member, other)
		}
		if !fits {
			return nil, false
		}
		both[name] = member
	}
	return both, true
}

func unionOfCalls(a, b model.Call) (model.Value, bool) {
	if a.Function != b.Function || len(a.Arguments) != len(b.Arguments) {
		return nil, false
	}
	arguments := make(model.List, len(a.Arguments))
	for i := range arguments {
		argument, fits := union(a.Arguments[i], b.Arguments[i])
		if !fits {
			return nil, false
		}
		arguments[i] = argument
	}
	return model.Call{Function: a.Function, Arguments: arguments}, true
}

// Substitute makes in a source the change that turns one text into another. The source need hold only
// the part that changes. It returns false unless there is exactly one place for it.
func Substitute(source, before, after string) (string, bool) {
	const mostContext = 80
	start := 0
	for start < min(len(before), len(after)) && before[start] == after[start] {
		start++
	}
	end := len(before)
	tail := len(after)
	for end > start && tail > start && before[end-1] == after[tail-1] {
		end--
		tail--
	}
	from, to := start, end
	for range mostContext {
		if from > 0 && strings.Contains(source, before[from-1:to]) {
			from--
		}
		if to < len(before) && strings.Contains(source, before[from:to+1]) {
			to++
		}
	}
	if from == to || strings.Count(source, before[from:to]) != 1 {
		return "", false
	}
	at := strings.Index(source, before[from:to]) + start - from
	return source[:at] + after[start:tail] + source[at+end-start:], true
}
