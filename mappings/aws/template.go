package aws

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// A template is text with placeholders:
//
//	{A/B}    the field B of A, in any case
//	{^A}     the parent's A, and {^^A} the grandparent's
//	{A|B}    the first that is set
//	{A#x}    what follows the last x in A, and {A%x} what precedes the first. Both are A if it has no x.
//	[x{A}]   nothing, unless A is set
var (
	placeholderPattern = regexp.MustCompile(`\{([^{}#%]+)(?:#([^{}%]+))?(?:%([^{}]+))?\}`)
	optionalPattern    = regexp.MustCompile(`\[[^][]*\]`)
)

// expand fills in a template from a body, which its ancestors' follow.
func expand(template string, bodies ...model.Object) string {
	return expandEscaped(template, bodies, func(text string) string { return text })
}

func expandEscaped(template string, bodies []model.Object, escape func(string) string) string {
	template = optionalPattern.ReplaceAllStringFunc(template, func(group string) string {
		if valueOf(placeholderPattern.FindString(group), bodies) == "" {
			return ""
		}
		return group[1 : len(group)-1]
	})
	return placeholderPattern.ReplaceAllStringFunc(template, func(placeholder string) string {
		return escape(valueOf(placeholder, bodies))
	})
}

func valueOf(placeholder string, bodies []model.Object) string {
	parts := placeholderPattern.FindStringSubmatch(placeholder)
	var text string
	for path := range strings.SplitSeq(parts[1], "|") {
		if up := strings.Count(path, "^"); up < len(bodies) {
			text = cmp.Or(text, textAt(bodies[up], path[up:]))
		}
	}
	if at := strings.LastIndex(text, parts[2]); parts[2] != "" && at >= 0 {
		text = text[at+len(parts[2]):]
	}
	if parts[3] != "" {
		text, _, _ = strings.Cut(text, parts[3])
	}
	return text
}

// fieldsIn returns the paths that a template names in the body so many generations up.
func fieldsIn(template string, up int) []string {
	var paths []string
	for _, parts := range placeholderPattern.FindAllStringSubmatch(template, -1) {
		for path := range strings.SplitSeq(parts[1], "|") {
			if strings.Count(path, "^") == up {
				paths = append(paths, path[up:])
			}
		}
	}
	return paths
}

// condition is a test of the texts that some templates give. The zero condition always holds.
type condition struct {
	templates []string
	test      func(texts []string) bool
}

func matching(template, pattern string) condition {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return condition{[]string{template}, func(texts []string) bool { return compiled().MatchString(texts[0]) }}
}

func sameText(a, b string) condition {
	return condition{[]string{a, b}, func(texts []string) bool { return texts[0] == texts[1] }}
}

func notMatching(template, pattern string) condition { return matching(template, pattern).negated() }

func differentText(a, b string) condition { return sameText(a, b).negated() }

func (c condition) negated() condition {
	return condition{c.templates, func(texts []string) bool { return !c.test(texts) }}
}

func (c condition) holds(bodies []model.Object) bool {
	texts := make([]string, len(c.templates))
	for i, template := range c.templates {
		texts[i] = expand(template, bodies...)
	}
	return c.test == nil || c.test(texts)
}

// skipRule is a reason to leave out the objects for which a condition holds.
type skipRule struct {
	when condition
	mappings.Skip
	// alone says that the object's children are the user's all the same.
	alone bool
}

// unowned is for what AWS or another controller made.
func unowned(template, pattern, reason string) skipRule {
	return skipRule{when: matching(template, pattern), Skip: mappings.Unowned.Because(reason)}
}

// builtIn is for what AWS made, and people put their own objects in.
func builtIn(template, pattern, reason string) skipRule {
	rule := unowned(template, pattern, reason)
	rule.alone = true
	return rule
}

func unimportable(template, pattern, reason string) skipRule {
	return skipRule{when: matching(template, pattern), Skip: mappings.Unimportable.Because(reason)}
}

// deleted is for a listing that goes on showing what has been deleted, or what never came to be.
func deleted(template string) skipRule {
	const states = `(?i)^(delet(ed|ing)|delete in progress|inactive|rejected|expired)$`
	rule := removed(template)
	rule.when = matching(template, states)
	return rule
}

// removed is deleted for an entry that gives the date of its deletion.
func removed(date string) skipRule {
	return skipRule{when: matching(date, "."), Skip: mappings.Deleted.Because("deleted, although AWS still lists it")}
}

func skips(rules ...skipRule) []skipRule { return rules }

// skipOf applies the type's own rules, and then those of its ancestors.
func (s solved) skipOf(live *mappings.Live) mappings.Skip {
	if live.Body.Flag(supersededField) {
		return mappings.Unowned.Because("an earlier version; the latest is written")
	}
	bodies := bodiesOf(live)
	for up := 0; up < len(bodies); up++ {
		for _, rule := range s.skip {
			if (up == 0 || !rule.alone) && rule.when.holds(bodies[up:]) {
				return rule.Skip
			}
		}
		s = solvedByName()[s.parent]
	}
	return mappings.Skip{}
}
