package main

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
)

// limitsOfLabels reads the widget with one more attribute, labels, whose literal has the given members.
func limitsOfLabels(t *testing.T, members, more string) (string, error) {
	t.Helper()
	const anchor = `"paint": schema.SingleNestedAttribute{`
	source := strings.Replace(widgetSource, anchor, `"labels": schema.MapAttribute{`+members+"},\n"+anchor, 1)
	widget, err := widgetFacts(t, source+more)
	text, _ := json.Marshal(widget.Attributes["labels"].Limits)
	return string(text), err
}

func TestValidatorsAreReadAtEveryDepth(t *testing.T) {
	for validators, want := range map[string]string{
		`m.ValueListsAre(l.SizeAtLeast(1), l.ValueStringsAre(s.RegexMatches(regexp.MustCompile("^a"), "why")))`: `` +
			`{"elements":{"min_size":1,"elements":{"pattern":"^a"}}}`,
		`m.SizeAtMost(5), m.KeysAre(s.LengthBetween(1, 9))`: `` +
			`{"max_size":5,"keys":{"min_size":1,"max_size":9}}`,
		`i.Any(i.OneOf(0), i.AtLeast(30))`:                                 `{"any_of":[{"one_of":["0"]},{"min":30}]}`,
		`m.All(m.ConflictsWith(path.MatchRoot("paint").AtName("colour")))`: `{"conflicts_with":["paint.colour"]}`,
		`m.ExactlyOneOf(path.Expressions{path.MatchRelative().AtParent().AtName("size")}...)`: `` +
			`{"exactly_one_of":["size"]}`,
		`custom.AllowedSubtypes(String{})`: `{}`,
	} {
		got, err := limitsOfLabels(t, "Validators: []validator.Map{"+validators+"}", "")
		if err != nil || got != want {
			t.Errorf("%s gives %s, %v; want %s", validators, got, err, want)
		}
	}
}

func TestValidatorsOfEachObjectAndOfTheResourceAreRead(t *testing.T) {
	got, err := limitsOfLabels(t, `NestedObject: Object{Validators: []validator.Object{c.ObjectSizeAtMost(1)}}`,
		`func (r *Widget) ConfigValidators() []V {
			return []V{resourcevalidator.AtLeastOneOf(path.MatchRoot("labels"), path.MatchRoot("size"))}
		}`)
	if want := `{"elements":{"max_attributes":1},"at_least_one_of":["size"]}`; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestAValidatorThatIsNeitherUnderstoodNorAKnownGapIsAnError(t *testing.T) {
	for _, validators := range []string{
		`[]V{novel()}`,
		`[]V{Novel{}}`,
		`[]V{m.ValueListsAre(l.UniqueValues())}`,
		`[]V{s.OneOf(other.Values...)}`,
		`[]V{m.SizeAtMost(other.Most)}`,
		`[]V{m.ConflictsWith(path.MatchRoot("a").AtAnyListIndex())}`,
		`append(shared, m.SizeAtMost(1))`,
	} {
		_, err := limitsOfLabels(t, "Validators: "+validators, "")
		if !errors.Is(err, errUnknownValidator) || !strings.Contains(err.Error(), "tiny_widget: labels: ") {
			t.Errorf("%s: got %v, want an error that names the attribute", validators, err)
		}
	}
	for _, method := range []string{"ValidateConfig() {}", "ConfigValidators() []V { return []V{Novel{}} }"} {
		_, err := limitsOfLabels(t, "Optional: true", "func (r *Widget) "+method)
		if !errors.Is(err, errUnknownValidator) {
			t.Errorf("%s: got %v", method, err)
		}
	}
}
