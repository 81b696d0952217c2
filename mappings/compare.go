package mappings

import (
	"github.com/import-infra/import-infra/mappings/internal/compare"
	"github.com/import-infra/import-infra/mappings/model"
)

// Unknown stands in expected attributes for a value that a plan does not know yet.
const Unknown = compare.Unknown

// Expected is what an object should be.
type Expected struct {
	// Attributes come from a state or a plan, or are the Values of an earlier Item.
	Attributes model.Object
	// Observed says that they are an earlier Item's, in which absent means null.
	Observed bool
	// Ignored are the entries of ignore_changes. The empty path is "all".
	Ignored []model.Path
	// Sensitive are places to hide besides those that the type declares.
	Sensitive []model.Path
}

// Edit is the kind of a Change.
type Edit string

const (
	// Updated is another value for an attribute, a map's key or an element. Either side may be null.
	Updated Edit = compare.Updated
	// Added is an element that only the live list has.
	Added Edit = compare.Added
	// Removed is an element that only the expected list has.
	Removed Edit = compare.Removed
	// Moved is an element at another place in the order. Changes within it come separately.
	Moved Edit = compare.Moved
)

// Change is one difference between what is expected and what is live.
type Change struct {
	Edit Edit
	// Path counts elements as the expected side does, and LivePath as the item's
	// Values do. Both end in the element's only position if it is Added or Removed.
	Path, LivePath model.Path
	// Expected and Live are literals and Blocks, without computed attributes and
	// nested defaults. An empty model.Variable stands for each secret.
	Expected, Live model.Value
	// Element names the nearest element on the path, if it has a name, a description or a ref.
	Element string
	// InSet says that the path leads through a set, whose positions mean nothing in code.
	InSet bool
}

// Sensitive reports whether a secret was taken out of either value.
func (c Change) Sensitive() bool {
	return model.Holds[model.Variable](c.Expected) || model.Holds[model.Variable](c.Live)
}

// Comparison is the result of Compare.
type Comparison struct {
	Changes []Change
	// Unchecked are the attributes whose value one side does not know, and those that differ but are ignored.
	Unchecked []model.Path
}

// Compare finds the configurable attributes in which a converted item differs
// in meaning from what is expected. It changes neither.
func (c *Catalog) Compare(expected Expected, live *Item) (Comparison, error) {
	compiled, err := c.compile(live.Type)
	if err != nil {
		return Comparison{}, err
	}
	if expected.Observed {
		expected.Attributes = compare.Copy(expected.Attributes, compiled.fields)
	} else {
		expected.Attributes = compare.FromState(expected.Attributes, compiled.fields)
	}
	if respell := live.Type.Drift.Respell; respell != nil {
		respell(expected.Attributes, live)
	}
	for name := range live.Type.Set {
		if expected.Attributes[name] == nil || live.Values[name] == nil { // it may name its place in another way
			expected.Attributes[name] = live.Values[name]
		}
	}
	compared := c.compared(live)
	if live.Type.Solved != nil {
		compared.Secrets = secretTexts(compiled, expected.Attributes, live.Values)
		// Only SDKv2 makes id optional. It reads an empty value as a zero, and leaves null what it does not read.
		id := compiled.fields.Named("id")
		compared.NullIsUnread = id != nil && id.Optional
	}
	result := compare.ByMeaning(compare.Expected(expected), compared)
	return Comparison{Changes: changesOf(result.Changes), Unchecked: result.Unchecked}, nil
}

// Differences finds where two literals differ, exactly and without a schema. Each change
// is Updated: elements pair by position, and an empty collection differs as a whole.
func Differences(before, after model.Value) []Change {
	return changesOf(compare.Exactly(before, after))
}

// DocumentChanges finds where two JSON documents differ, such as policies. Their lists have no order.
func DocumentChanges(before, after model.Value) []Change {
	return changesOf(compare.Documents(before, after))
}

func (c *Catalog) compared(item *Item) compare.Live {
	return compare.Live{
		Values: item.Values, Body: item.body, Ignored: item.Lifecycle.Ignored,
		Fields: item.Type.compiled.fields, ZeroIsAbsent: c.ZeroIsAbsent, SameText: c.Drift.SameText,
		Unordered: item.Type.Drift.Unordered, ElementKeys: item.Type.Drift.ElementKeys,
	}
}

func changesOf(found []compare.Change) []Change {
	var changes []Change
	for _, c := range found {
		changes = append(changes, Change{
			Edit: Edit(c.Edit), Path: c.Path, LivePath: c.LivePath,
			Expected: c.Expected, Live: c.Live, Element: c.Element, InSet: c.InSet,
		})
	}
	return changes
}

// Fits reports whether a state's attributes have the shapes that the table gives
// them. A major release of a provider may keep a type's name and change those.
func (c *Catalog) Fits(t *Type, attributes model.Object) bool {
	compiled, err := c.compile(t)
	return err == nil && compare.Fits(attributes, compiled.fields)
}

// Within is path.Within(outer).
func Within(path, outer model.Path) bool { return path.Within(outer) }
