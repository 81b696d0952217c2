package rest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/discover/rest"
)

type page = rest.Page[string]

func letters(text string) []string { return strings.Split(text, "") }

func counted(entries string, pages, count int) page {
	return page{Entries: letters(entries), Numbered: true, TotalPages: pages, TotalCount: count}
}

func sized(size int, p page) page {
	p.Size = size
	return p
}

func linked(entries, cursor string) page { return page{Entries: letters(entries), Cursor: cursor} }

// always gives the same pages at each of the four readings of a listing.
func always(pages ...page) []page { return slices.Repeat(pages, 4) }

// replay answers with each page in turn, and then refuses.
func replay(answers *[]page) func(rest.Position) (page, error) {
	return func(rest.Position) (page, error) {
		if len(*answers) == 0 {
			return page{}, &discover.Refusal{Reason: "denied"}
		}
		next := (*answers)[0]
		*answers = (*answers)[1:]
		return next, nil
	}
}

func TestCollectReadsEachEntryOnce(t *testing.T) {
	for _, c := range []struct {
		name, want string
		answers    []page
	}{
		{"one page", "ab", []page{{Entries: letters("ab")}}},
		{"nothing", "", []page{counted("", 1, 0)}},
		{"totals end it", "abc", []page{counted("ab", 2, 3), counted("c", 2, 3)}},
		{"a capped page size", "abc", []page{counted("ab", 1, 3), counted("c", 1, 3)}},
		{"a cap that the size hides", "abc", []page{sized(100, counted("ab", 2, 3)), sized(100, counted("c", 2, 3))}},
		{"no totals", "ab", []page{counted("a", 0, 0), counted("b", 0, 0), counted("", 0, 0)}},
		{"page is ignored", "ab", []page{counted("ab", 0, 0), counted("ab", 0, 0)}},
		{"twins on one page", "ab", []page{counted("aab", 1, 3)}},
		{"an empty cursor page", "ab", []page{linked("a", "1"), linked("", "2"), linked("b", "")}},
		{"a deletion hides one", "bcd", []page{
			counted("ab", 2, 4), counted("d", 2, 3), counted("bc", 2, 3), counted("d", 2, 3),
		}},
		{"a deletion ends early", "bc", []page{counted("ab", 2, 3), counted("", 1, 2), counted("bc", 1, 2)}},
		{"an insertion repeats", "abcd", []page{
			counted("bc", 2, 4), counted("cd", 2, 4), counted("ab", 2, 4), counted("cd", 2, 4),
		}},
		{"one answer lacks its entries", "abc", []page{counted("", 1, 3), counted("abc", 1, 3)}},
	} {
		got, err := rest.Collect(replay(&c.answers), strings.Clone)
		if strings.Join(got, "") != c.want || err != nil || len(c.answers) > 0 {
			t.Errorf("%s: got %q, %v, with %d answers unread", c.name, got, err, len(c.answers))
		}
	}
}

func TestAListingThatContradictsItselfFails(t *testing.T) {
	for _, c := range []struct {
		name, fault string
		answers     []page
	}{
		{"no entries, and a total", "0 of the 3", always(counted("", 1, 3))},
		{"fewer than the total", "2 of the 9", always(counted("ab", 0, 9), counted("", 0, 9))},
		{"fewer than the page's count", "1 of the 2", always(page{Entries: letters("a"), Count: 2})},
		{"cursors end early", "1 of the 2", always(page{Entries: letters("a"), Cursor: "1", TotalCount: 2}, page{})},
		{"an empty first page", "page 1 of 2 is empty", always(counted("", 2, 0))},
		{"an empty later page", "page 2 of 3 is empty", always(counted("ab", 3, 0), counted("", 3, 0))},
		{"a short page", "page 2 has 1", always(counted("ab", 3, 0), counted("c", 3, 0), counted("e", 3, 0))},
		{"a short first page", "page 1 has 2", always(sized(3, counted("ab", 2, 4)), sized(3, counted("de", 2, 4)))},
		{"totals turn to zero", "page 2 of 2", always(counted("ab", 2, 4), counted("", 0, 0))},
		{"totals stay at zero", "page 2 of 2", []page{counted("ab", 2, 4), counted("", 0, 0), counted("", 0, 0)}},
		{"totals keep changing", "from 4 to 3", always(counted("ab", 2, 4), counted("d", 2, 3))},
		{"a second reading is denied", "0 of the 3", []page{counted("", 1, 3)}},
		{"a cursor loops", "cursor", []page{linked("a", "1"), linked("b", "1")}},
		{"promised pages repeat", "repeats", []page{counted("ab", 2, 4), counted("ab", 2, 4)}},
		{"a later page is denied", "page 2", []page{counted("ab", 2, 4)}},
	} {
		got, err := rest.Collect(replay(&c.answers), strings.Clone)
		if got != nil || !strings.Contains(fmt.Sprint(err), c.fault) || discover.IsRefusal(err) || len(c.answers) > 0 {
			t.Errorf("%s: got %q, %v, with %d answers unread", c.name, got, err, len(c.answers))
		}
	}
}

func TestCollectCheckedFindsAnEntryThatMovedBetweenPages(t *testing.T) {
	answers := []page{
		counted("ab", 2, 4), counted("de", 2, 4), // a went and e came, so c moved to the first page
		counted("bc", 2, 4),
		counted("bc", 2, 4), counted("de", 2, 4), counted("bc", 2, 4),
	}
	got, err := rest.CollectChecked(replay(&answers), strings.Clone)
	if strings.Join(got, "") != "bcde" || err != nil || len(answers) > 0 {
		t.Errorf("got %q, %v, with %d answers unread", got, err, len(answers))
	}
}
