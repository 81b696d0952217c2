// Package dnsowner finds the records of a zone that a controller makes and removes by
// itself: those of external-dns, and the tokens of ACME clients.
package dnsowner

import (
	"regexp"
	"slices"
	"strings"
)

// The reasons that Find gives.
const (
	ExternalDNS = "managed by external-dns"
	Ownership   = "an ownership record of external-dns"
	ACME        = "a passing token of an ACME client"
)

// Record is a DNS record, or a set of them.
type Record struct {
	// Name is the full name without a final dot, and Type is in capitals.
	Name, Type string
	// Text is the content of a TXT record.
	Text string
	// Alias marks an address record that points at a name. external-dns may know it as a CNAME.
	Alias bool
}

// Find returns, by position, the reason why a record of one zone is a controller's.
func Find(records []Record) map[int]string {
	reasons := map[int]string{}
	var markers []string
	for i, record := range records {
		switch name := strings.ToLower(record.Name); {
		case record.Type != "TXT":
		case strings.HasPrefix(strings.TrimLeft(record.Text, `"`), "heritage=external-dns"):
			reasons[i] = Ownership
			markers = append(markers, name)
		case strings.Contains("."+name, "._acme-challenge."):
			reasons[i] = ACME
		}
	}
	if len(markers) == 0 {
		return reasons
	}
	z := zone{records: records, byName: map[string][]int{}}
	for i, record := range records {
		if name := strings.ToLower(record.Name); reasons[i] == "" {
			z.byName[name] = append(z.byName[name], i)
		}
	}
	slices.Sort(markers)
	for _, i := range z.ownedThrough(slices.Compact(markers)) {
		reasons[i] = ExternalDNS
	}
	return reasons
}

// external-dns names an ownership record, its marker, after the record that it owns: with
// the type in front, as in "a-www", or in its older form without. An installation may add
// a prefix or a suffix, which the marker does not state, and which must be inferred.

type zone struct {
	records []Record
	byName  map[string][]int
}

// match is one way to read a marker's name.
type match struct {
	record int
	// form is the marker's name with "*" for the record's name, and "%" for its type.
	form string
}

// tellingForm matches the forms that no host's name has by chance.
var tellingForm = regexp.MustCompile(`[-_.]%-\*$|e(xt(ernal)?)?[-_]?dns|txt|owner`)

// ownedThrough returns the records that the markers own. A marker may have outlived its record, so
// an unusual form counts only if it is telling, or if it leads from two markers to their records.
func (z zone) ownedThrough(markers []string) (owned []int) {
	var unusual [][]match
	uses := map[string]int{}
	for _, marker := range markers {
		matches := z.matches(marker)
		if usual := firstForm(matches, func(form string) bool { return form == "%-*" || form == "*" }); usual != nil {
			owned = append(owned, usual...)
			continue
		}
		unusual = append(unusual, matches)
		for _, m := range slices.CompactFunc(slices.Clone(matches), func(a, b match) bool { return a.form == b.form }) {
			uses[m.form]++
		}
	}
	for _, matches := range unusual {
		owned = append(owned, firstForm(matches, func(form string) bool {
			return uses[form] > 1 || tellingForm.MatchString(form)
		})...)
	}
	return owned
}

// firstForm returns the records of the first form that counts.
func firstForm(matches []match, counts func(form string) bool) (records []int) {
	first := slices.IndexFunc(matches, func(m match) bool { return counts(m.form) })
	for _, m := range matches {
		if first >= 0 && m.form == matches[first].form {
			records = append(records, m.record)
		}
	}
	return records
}

// wildcardWords are the usual values of --txt-wildcard-replacement.
var wildcardWords = []string{"wildcard", "_wildcard", "any", "star"}

// matches returns the ways to read a marker's name, those with the least added first.
func (z zone) matches(marker string) (found []match) {
	add := func(prefix, name, suffix string) {
		label, rest, _ := strings.Cut(name, ".")
		if z.byName[name] == nil && slices.Contains(wildcardWords, label) {
			name = "*." + rest
		}
		for _, i := range z.byName[name] {
			if form, fits := formOf(z.records[i], prefix); fits {
				found = append(found, match{record: i, form: form + "*" + suffix})
			}
		}
	}
	label, rest, _ := strings.Cut(marker, ".")
	for start := range len(marker) {
		add(marker[:start], marker[start:], "")
	}
	for _, start := range slices.Compact([]int{0, strings.Index(label, "-") + 1}) {
		for end := len(label) - 1; end > start; end-- {
			add(label[:start], label[start:end]+"."+rest, label[end:])
		}
	}
	slices.SortStableFunc(found, func(a, b match) int { return len(a.form) - len(b.form) })
	return found
}

var (
	prefixWord = regexp.MustCompile(`[a-z0-9]+`)
	typeWords  = []string{"a", "aaaa", "cname", "mx", "naptr", "ns", "ptr", "srv"}
)

// formOf returns a prefix with "%" for a record's type, and false if it is the prefix of another type.
// One that names no type owns only what external-dns managed before it named types.
func formOf(record Record, prefix string) (form string, fits bool) {
	kind := strings.ToLower(record.Type)
	words := prefixWord.FindAllStringIndex(prefix, -1)
	for _, at := range slices.Backward(words) {
		switch word := prefix[at[0]:at[1]]; {
		case word == kind, word == "cname" && record.Alias:
			return prefix[:at[0]] + "%" + prefix[at[1]:], true
		case slices.Contains(typeWords, word):
			return "", false
		}
	}
	if before, found := strings.CutSuffix(prefix, kind+"-"); found { // a prefix without a separator: "txta-www"
		return before + "%-", true
	}
	return prefix, kind == "a" || kind == "cname"
}
