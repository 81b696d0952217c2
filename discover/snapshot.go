package discover

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	fastjson "github.com/go-json-experiment/json/v1"
)

// snapshotVersion is the format that Snapshot writes.
const snapshotVersion = 1

type snapshot struct {
	FormatVersion int               `json:"format_version"`
	Platform      string            `json:"platform"`
	Scope         Scope             `json:"scope"`
	Connection    map[string]string `json:"connection,omitempty"`
	Roots         []Root            `json:"roots"`
	Whole         []Listing         `json:"read"`
	Gaps          []Gap             `json:"not_read"`
	Omitted       []Omission        `json:"excluded,omitempty"`
	Census        []Census          `json:"census,omitempty"`
	Caveats       []Caveat          `json:"caveats,omitempty"`
	Objects       []snapshotObject  `json:"objects"`
}

// snapshotObject holds its children, which need no other link to it.
type snapshotObject struct {
	Listing
	ID   string          `json:"id"`
	Body json.RawMessage `json:"body"`
	// Text is the body as it stood, if it had white space: a provider may keep JSON as text, byte for byte.
	Text     string           `json:"text,omitempty"`
	Children []snapshotObject `json:"children,omitempty"`
}

// Snapshot returns the inventory as JSON. The same inventory gives the same
// bytes. Bodies are written as they stand: remove their secrets first.
func (inv *Inventory) Snapshot() ([]byte, error) {
	children := map[*Object][]*Object{}
	for _, object := range inv.Objects {
		children[object.Parent] = append(children[object.Parent], object)
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(snapshot{
		FormatVersion: snapshotVersion, Platform: inv.Platform, Scope: inv.Scope, Connection: inv.Connection,
		Roots: inv.Roots, Omitted: inv.Omitted, Census: inv.Census, Caveats: inv.Caveats,
		Whole: append([]Listing{}, inv.Whole...), Gaps: append([]Gap{}, inv.Gaps...), Objects: nest(nil, children),
	})
	return text.Bytes(), err
}

func nest(parent *Object, children map[*Object][]*Object) []snapshotObject {
	nested := []snapshotObject{}
	for _, object := range children[parent] {
		saved := snapshotObject{
			Listing: Listing{Type: object.Type, Root: object.Root.ID},
			ID:      object.ID, Body: json.RawMessage(object.Body), Children: nest(object, children),
		}
		if compact(saved.Body) != object.Body {
			saved.Text = object.Body
		}
		nested = append(nested, saved)
	}
	return nested
}

// compact returns JSON without its white space, or "" if it is not JSON.
func compact(text []byte) string {
	var out bytes.Buffer
	if fastjson.Compact(&out, text) != nil {
		return ""
	}
	return out.String()
}

// ParseSnapshot reads what Snapshot wrote, as UTF-8 without a byte-order mark.
func ParseSnapshot(data []byte) (*Inventory, error) {
	var saved snapshot
	err := fastjson.Unmarshal(data, &saved)
	if _, damaged := errors.AsType[*fastjson.SyntaxError](err); damaged {
		return nil, fmt.Errorf("it is cut short or is not JSON (%w); take a new snapshot", err)
	}
	switch {
	case saved.FormatVersion > snapshotVersion:
		return nil, fmt.Errorf("it has format %d, from a newer import-infra; upgrade to read it", saved.FormatVersion)
	case err != nil || saved.FormatVersion < 1 || saved.Platform == "" || saved.Whole == nil:
		return nil, errors.New("it is not a snapshot; make one with `import-infra snapshot`")
	}
	inv := &Inventory{
		Platform: saved.Platform, Scope: saved.Scope, Connection: saved.Connection, Roots: saved.Roots,
		Whole: saved.Whole, Gaps: saved.Gaps, Omitted: saved.Omitted, Census: saved.Census, Caveats: saved.Caveats,
	}
	roots := map[string]Root{}
	for _, root := range inv.Roots {
		roots[root.ID] = root
	}
	if err := inv.unnest(nil, saved.Objects, roots); err != nil {
		return nil, err
	}
	inv.sort()
	return inv, nil
}

func (inv *Inventory) unnest(parent *Object, nested []snapshotObject, roots map[string]Root) error {
	for _, saved := range nested {
		root, known := roots[saved.Root]
		body := compact(saved.Body)
		if !known || !strings.HasPrefix(body, "{") {
			return fmt.Errorf("its %s %q has no root or no body; take a new snapshot", saved.Type, saved.ID)
		}
		if compact([]byte(saved.Text)) == body { // else there is none, or someone has edited the body
			body = saved.Text
		}
		object := &Object{Type: saved.Type, Root: root, Parent: parent, ID: saved.ID, Body: body}
		inv.Objects = append(inv.Objects, object)
		if err := inv.unnest(object, saved.Children, roots); err != nil {
			return err
		}
	}
	return nil
}
