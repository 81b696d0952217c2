package mappings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/model"
)

// freeText are the endings of the names of attributes that hold an expression, a script or a comment.
var freeText = []string{
	"expression", "condition", "filter", "traffic", "identity", "device_posture",
	"script", "user_data", "contents", "custom_html",
	"comment", "comments", "description", "notes",
}

// CredentialPlaces says where the item's expressions, scripts and comments hold something that
// looks like a credential: at a path, or in a line of a file once the item is named.
func (item *Item) CredentialPlaces() []string {
	search := credentialSearch{at: make(model.Path, 0, 8)}
	search.within(item.Attributes, false)
	slices.Sort(search.places)
	return slices.Compact(search.places)
}

type credentialSearch struct {
	// at is a stack, which spares the objects of a large zone a path for each attribute.
	at     model.Path
	places []string
}

func (s *credentialSearch) within(v model.Value, isFreeText bool) {
	switch v := v.(type) {
	case model.Object:
		for name, member := range v {
			isText := slices.ContainsFunc(freeText, func(ending string) bool { return strings.HasSuffix(name, ending) })
			s.step(model.Step{Name: name}, member, isText)
		}
	case model.List:
		for i, element := range v {
			s.step(model.Step{Index: i}, element, isFreeText)
		}
	case model.Blocks:
		s.within(model.List(v), isFreeText)
	case model.Template:
		for _, part := range v {
			s.within(part, isFreeText)
		}
	case model.String:
		if isFreeText && len(CredentialsIn(string(v))) > 0 {
			s.places = append(s.places, s.at.String())
		}
	case model.File:
		s.inFile(v)
	}
}

func (s *credentialSearch) step(step model.Step, v model.Value, isFreeText bool) {
	s.at = append(s.at, step)
	s.within(v, isFreeText)
	s.at = s.at[:len(s.at)-1]
}

func (s *credentialSearch) inFile(file model.File) {
	line, done := 1, 0
	for _, found := range CredentialsIn(file.Content) {
		line += strings.Count(file.Content[done:found[0]], "\n")
		done = found[0]
		s.places = append(s.places, fmt.Sprintf("%s:%d", file.Path, line))
	}
}
