package solve

import (
	"context"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/model"
)

// lacks names what an object made from the configuration would not have. A quiet plan does not show it.
func (s *solver) lacks() []string {
	var warnings []string
	say := func(before string, fields []*field, after string) {
		if len(fields) > 0 {
			warnings = append(warnings, before+names(fields)+after)
		}
	}
	all := s.best.settings
	var deprecated, refused, differing []*field
	for _, d := range s.lost() {
		switch f := d.field; {
		case all.written(f):
			if all[f.index].form == live && d.planned != nil { // null says that it has no effect here
				differing = append(differing, f)
			}
		case all[f.index].redundant || model.IsZero(f.value) || s.isDuplicate(f):
		case f.Deprecated && !f.Computed && !f.block && s.best.quiet: // the provider takes it for said
		case f.Deprecated:
			deprecated = append(deprecated, f)
		default:
			refused = append(refused, f)
		}
	}
	say("a rebuild would lack ", s.unread(), ", which the provider needs and does not read back")
	say("a rebuild would lack one of ", s.placeholders, ": the provider reads none of them back")
	say("if it was made from ", s.payloads(), ", the import did not read that, and a rebuild would lack it")
	say("if it has a secret in ", s.withheld(), ", the import did not read that, and a rebuild would lack it")
	say("a rebuild would not have the same ", s.issued(), ", which the platform made")
	say("a rebuild would lack ", deprecated, ", which the provider has deprecated")
	say("a rebuild would lack ", refused, ", which the provider does not accept as it reads it")
	say("a rebuild would have another value of ", differing, "")
	if len(s.createErrors) > 0 {
		warnings = append(warnings, "a rebuild would fail: "+strings.TrimSuffix(s.createErrors[0].String(), "."))
	}
	if !s.hasPlannedCreate() {
		warnings = append(warnings, "the provider did not finish a plan to create it, "+
			"so its defaults are written too, and what a rebuild would lack is not known")
	}
	return warnings
}

// hasPlannedCreate reports whether the provider answered the plan to create, if only with errors.
func (s *solver) hasPlannedCreate() bool { return s.created != nil || len(s.createErrors) > 0 }

// isDuplicate reports whether what an absent field says is written under another name.
func (s *solver) isDuplicate(f *field) bool {
	for outer := f; outer != nil; outer = outer.parent {
		if s.best.settings[outer.index].duplicate {
			return true
		}
	}
	return f.Deprecated && slices.ContainsFunc(s.tree.all, func(other *field) bool {
		_, isBool := f.value.(model.Bool)
		sibling := other.parent == f.parent && s.best.settings.written(other)
		return sibling && !isBool && model.Equal(other.value, f.value)
	})
}

// findPlaceholders looks for an optional "" that is written only because validation wants one of
// several attributes, such as the sources of a function's code. It passes, and cannot be created.
func (s *solver) findPlaceholders(ctx context.Context) error {
	for _, f := range s.tree.all {
		if !s.best.settings.written(f) || f.Required || f.value != model.Value(model.String("")) {
			continue
		}
		without := s.best.settings.with(move{f, setting{}})
		refusals, err := s.object.Validate(ctx, s.tree.arguments(without))
		if err != nil {
			return err
		}
		for _, refusal := range refusals {
			named, _ := s.suspects(without, refusal)
			if !slices.ContainsFunc(named, func(other *field) bool { return !other.zero() }) {
				s.placeholders = append(s.placeholders, named...)
			}
		}
	}
	return nil
}

// unread returns the fields that have a stand-in.
func (s *solver) unread() []*field {
	return s.tree.where(func(f *field) bool {
		return s.best.settings.written(f) && s.best.settings[f.index].form == standIn
	})
}

// withheld returns the secrets that are empty after an import, whether or not the object
// has them. A provider that has read one secret of the object is taken to read all.
func (s *solver) withheld() []*field {
	all := s.best.settings
	secrets := s.tree.where(func(f *field) bool {
		isTwin := f.WriteOnly && slices.ContainsFunc(s.tree.all, func(other *field) bool {
			return other.parent == f.parent && other.Sensitive && other.name+"_wo" == f.name
		})
		isSecret := (f.Sensitive || f.WriteOnly) && !isTwin
		return isSecret && f.configurable() && all.reaches(f) && all[f.index].form != standIn
	})
	if slices.ContainsFunc(secrets, func(f *field) bool { return !model.IsEmpty(f.value) }) {
		return nil
	}
	return secrets
}

// payloadNames are what providers call the bytes that they upload, and do not download again.
var payloadNames = []string{"content", "content_base64", "filename", "source", "zip_file"}

// payloads returns the attributes that may have held an object's code or content, unless one of them was read.
func (s *solver) payloads() []*field {
	found := s.tree.where(func(f *field) bool {
		return f.parent == nil && f.Optional && f.isText() && slices.Contains(payloadNames, f.name)
	})
	if len(s.placeholders) > 0 || slices.ContainsFunc(found, func(f *field) bool { return f.value != nil }) {
		return nil
	}
	return found
}

// issued returns the secrets that no configuration can set.
func (s *solver) issued() []*field {
	return s.tree.where(func(f *field) bool { return f.Sensitive && !f.Required && !f.Optional && !f.zero() })
}

func names(fields []*field) string {
	var all []string
	for _, f := range fields {
		all = append(all, f.path.Dotted())
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), ", ")
}
