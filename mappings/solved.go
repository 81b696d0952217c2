package mappings

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings/internal/infer"
	"github.com/import-infra/import-infra/mappings/model"
)

// Solved declares a type whose objects the provider reads and configures. The platform
// only lists their ids, and Record puts what the provider says into their bodies.
type Solved struct {
	// ImportID gives the import id of a listed object.
	ImportID func(*discover.Object) string
	// ListOnly says that an import cannot show whether an object exists, as of a setting that always reads.
	ListOnly bool
	// Public, if set, names the attributes that look like secrets, and in an object with these values are none.
	Public func(values model.Object) []string
	// Describe, if set, gives the fields to add to a body, from the values without their secrets.
	Describe func(body, values model.Object) model.Object
	// Exports names further attributes that a Relink needs of the type.
	Exports []string
	// Relink, if set, amends a resource's attributes once their references are inferred.
	Relink func(attributes model.Object, exportsOf func(model.Address) map[string]string)
}

// solvedField is the member of a body that holds a record.
const solvedField = "Solved"

// record is a Solution as a body holds it.
type record struct {
	// Values and Attributes are packed. The name of each variable is the position of its secret in Secrets.
	Values     model.Object `json:"values"`
	Attributes model.Object `json:"attributes,omitempty"`
	// Secrets are left out of a snapshot.
	Secrets  []string        `json:"secrets,omitempty"`
	Ignored  []model.Ignored `json:"ignore_changes,omitempty"`
	Holds    []Hold          `json:"holds,omitempty"`
	Warnings []string        `json:"warnings,omitempty"`
	// Invalid says why there are no Attributes.
	Invalid string `json:"invalid,omitempty"`
}

// Record adds a solution to the body of its object. Its warnings and its error must be free of secrets.
func (c *Catalog) Record(object *discover.Object, solution Solution) error {
	t := c.Type(object.Type)
	compiled, err := c.compile(t)
	if err != nil {
		return err
	}
	values := model.Object{}
	maps.Copy(values, solution.Values)
	delete(values, "timeouts") // Terraform's own, and no part of the object
	configuration := solution.Configuration
	r := record{Ignored: configuration.Ignored, Holds: configuration.Holds, Warnings: configuration.Warnings}
	if solution.Err != nil {
		r.Invalid = solution.Err.Error()
	}
	var public []string
	if t.Solved.Public != nil {
		public = t.Solved.Public(values)
	}
	r.Values = r.pack(infer.Secrets(values, compiled.fields), compiled, public)
	r.Attributes = r.pack(configuration.Attributes, compiled, public)

	var body model.Object
	text, err := json.Marshal(r)
	if err := errors.Join(err, body.UnmarshalJSON([]byte(object.Body))); err != nil {
		return err
	}
	if t.Solved.Describe != nil {
		shown, _ := record{}.unpack(r.Values, asText) // it has just been packed
		maps.Copy(body, t.Solved.Describe(body, shown))
	}
	object.Body, err = sjson.SetRaw(model.JSON(body), solvedField, string(text))
	return err
}

// pack moves the secrets of some attributes into the record: those that are variables, and the declared ones.
func (r *record) pack(attributes model.Object, compiled *compiled, public []string) model.Object {
	stored := model.MapLeaves(attributes, nil, func(at model.Path, leaf model.Value) model.Value {
		variable, isSecret := leaf.(model.Variable)
		if text, isText := leaf.(model.String); isText {
			f, _ := compiled.fields.At(at)
			if f != nil && f.FindSecret != nil && !f.Sensitive && text != "" {
				variable, isSecret = model.Variable{Secret: string(text), Nonsensitive: true}, true
			}
		}
		switch {
		case !isSecret || variable.StandIn != "":
			return leaf
		case slices.ContainsFunc(public, func(name string) bool { return slices.Contains(at, model.Step{Name: name}) }):
			return model.String(variable.Secret)
		}
		if !slices.Contains(r.Secrets, variable.Secret) {
			r.Secrets = append(r.Secrets, variable.Secret)
		}
		variable.Name = strconv.Itoa(slices.Index(r.Secrets, variable.Secret))
		return variable
	})
	packed, _ := model.Pack(stored).(model.Object)
	return packed
}

// unpack reverses pack. spell says what stands for a secret, which is empty if a snapshot has removed it.
func (r record) unpack(packed model.Object, spell func(model.Variable) model.Value) (model.Object, error) {
	unpacked, err := model.Unpack(packed)
	attributes, _ := model.MapLeaves(unpacked, nil, func(_ model.Path, leaf model.Value) model.Value {
		variable, isVariable := leaf.(model.Variable)
		if !isVariable {
			return leaf
		}
		position, err := strconv.Atoi(variable.Name)
		if err == nil && position >= 0 && position < len(r.Secrets) {
			variable.Secret = r.Secrets[position]
		}
		variable.Name = ""
		return spell(variable)
	}).(model.Object)
	return attributes, err
}

func asVariable(variable model.Variable) model.Value { return variable }

func asText(variable model.Variable) model.Value {
	if variable.Secret == "" {
		return model.String(Redacted)
	}
	return model.String(variable.Secret)
}

// convertSolved completes an item from the record in its object's body. Without one, the item is Unread.
func (c *converter) convertSolved(item *Item, object *discover.Object, live *Live) error {
	t := item.Type
	item.ImportID = t.Solved.ImportID(object)
	stored := gjson.Get(object.Body, solvedField)
	if !stored.Exists() {
		item.Unread = true
		item.Values = model.Object{}
		item.Attributes = model.Object{}
		return nil
	}
	var r record
	var errs [3]error
	configuration := Configuration{}
	errs[0] = json.Unmarshal([]byte(stored.Raw), &r)
	item.Values, errs[1] = r.unpack(r.Values, asText)
	configuration.Attributes, errs[2] = r.unpack(r.Attributes, asVariable)
	if err := errors.Join(errs[:]...); err != nil {
		return fmt.Errorf("what was solved for it is damaged (%w); take a new snapshot", err)
	}
	configuration.Ignored, configuration.Holds, configuration.Warnings = r.Ignored, r.Holds, r.Warnings
	for name := range t.Set {
		configuration.Attributes[name] = item.Values[name]
	}
	item.setConfiguration(configuration)
	if r.Invalid != "" && !item.Skipped() {
		item.Skip = Unimportable.Because(r.Invalid)
	}
	if t.Adjust != nil && r.Invalid == "" {
		t.Adjust(item, live)
	}
	item.Exports = exportsOf(item.Values, slices.Concat(c.catalog.exported(t), t.Solved.Exports, handlesOf(item)))
	return nil
}

// NeedsReading reports whether the provider has yet to read an item. What is not the user's is never
// read. What a filter hides is, since only the provider knows its tags.
func (item *Item) NeedsReading() bool {
	return item.Unread && (!item.Skipped() || item.Skip.Class == Filtered)
}

// withoutSolvedSecrets returns the body of a solved object as a snapshot has it.
func withoutSolvedSecrets(body string) string {
	redacted, _ := sjson.Delete(body, solvedField+".secrets") // the path is well formed
	return redacted
}

// secretTexts returns the strings of a solved type's attributes that are secrets, or that hold one.
func secretTexts(compiled *compiled, all ...model.Object) map[string]bool {
	texts := map[string]bool{}
	for _, attributes := range all {
		hidden := infer.Secrets(attributes, compiled.fields)
		model.MapLeaves(hidden, nil, func(at model.Path, v model.Value) model.Value {
			if _, isSecret := v.(model.Variable); isSecret {
				texts[model.Text(at.In(attributes))] = true
			}
			return v
		})
	}
	return texts
}

// HoldsSecret reports whether a setting is named like a credential, or has one in its text.
func HoldsSecret(name, text string) bool {
	return model.Holds[model.Variable](infer.Secrets(model.Object{name: model.String(text)}, nil))
}
