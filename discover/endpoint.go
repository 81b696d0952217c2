package discover

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// Endpoint describes, as data, where a JSON API keeps the objects of a type.
// Paths and headers are templates for Object.Expand. The Source interprets it,
// and may have no use for one: Run itself looks only at Shallow.
type Endpoint struct {
	// List is the path of the listing, with any query. Without it the type is
	// a singleton, read from Get.
	List string
	// Get is the path of one object.
	Get string
	// ID is the field that identifies a list entry. The default is "id".
	ID string
	// Items is the field of the result that holds the entries, if the result is not itself the list.
	Items string
	// Single is the field of Get's result that holds the object, if the result is not itself the object.
	Single string
	// PerPage is the page size to ask for; zero leaves it to the server.
	PerPage int
	// SizeParameter names the page size in the query. The default is "per_page".
	SizeParameter string
	// Paged says that the listing has pages even if the answer does not mention them.
	Paged bool
	// After is for a listing that has no cursor: each page is asked for as the
	// one after the last entry.
	After After
	// Detail says that list entries are incomplete, so that each is read from Get.
	Detail bool
	// Shallow picks out the entries that are not worth a Detail call or Parts,
	// and under which no children are listed.
	Shallow Match
	// Except picks out the entries of a shared listing that another type accounts
	// for. They are dropped, so that no object is seen twice.
	Except Match
	// Known lists ids to read one by one when the listing omits them or is withdrawn.
	Known []string
	// Switch is a setting that turns the product on. Nothing is listed while it is off.
	Switch Switch
	// Parts are further reads that complete each object.
	Parts []Part
	// Variants repeats the listing for each value of a field.
	Variants Variants
	Headers  map[string]string
	// Raw says that Get answers with a document, not a JSON envelope. The object
	// is then {"files": [{"name", "content_type", "content"}]}, with an entry for
	// each part of a multipart answer, and "content_base64" for what is not text.
	Raw bool
	// Absent are the API's error codes that mean "there is none".
	Absent []int
}

// Part is a read whose result is stored in a field of the object. Its
// templates see the object as {parent}.
type Part struct {
	Field string
	From  Endpoint
}

// Switch is the path of a product's setting, and the answer that means "off".
type Switch struct {
	Get string
	Off Match
}

// After names the query parameter that takes a Field of the last entry so far.
type After struct{ Parameter, Field string }

// Variants are the values of a field that each need a listing of their own.
// The first is available to everyone: a refusal of another means "none there".
type Variants struct {
	Field  string
	Values []string
}

// Match holds for a body in which Field has one of Values. With no Values it
// holds where the field is present and not null.
type Match struct {
	Field  string
	Values []string
}

// Holds tests a JSON body. The zero Match holds for none.
func (m Match) Holds(body string) bool {
	if m.Field == "" {
		return false
	}
	field := gjson.Get(body, m.Field)
	for _, value := range m.Values {
		if field.String() == value {
			return true
		}
	}
	return len(m.Values) == 0 && field.Type != gjson.Null
}

var placeholder = regexp.MustCompile(`\{[^{}]+\}`)

// Expand fills a template from the object, passing each value through escape.
// It knows {id}; {root}, {kind} and {owner}, of the root; {root:KIND}, which is
// empty in a root of another kind; any dotted field of the body; and {parent},
// or any of these after "parent.".
func (o *Object) Expand(template string, escape func(string) string) string {
	return placeholder.ReplaceAllStringFunc(template, func(name string) string {
		return escape(o.lookUp(strings.Trim(name, "{}")))
	})
}

func (o *Object) lookUp(name string) string {
	if o == nil {
		return ""
	}
	if rest, ok := strings.CutPrefix(name, "parent."); ok {
		return o.Parent.lookUp(rest)
	}
	switch name {
	case "id":
		return o.ID
	case "parent":
		return o.Parent.lookUp("id")
	case "root", "root:" + o.Root.Kind:
		return o.Root.ID
	case "kind":
		return o.Root.Kind
	case "owner":
		return o.Root.Owner
	}
	return gjson.Get(o.Body, name).String()
}
