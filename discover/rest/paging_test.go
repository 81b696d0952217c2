package rest_test

import (
	"errors"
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

func TestCollect(t *testing.T) {
	for name, c := range map[string]struct {
		answers     []page
		want, fault string
	}{
		"one page":               {answers: []page{{Entries: letters("ab")}}, want: "ab"},
		"totals end it":          {answers: []page{counted("ab", 2, 3), counted("c", 2, 3)}, want: "abc"},
		"a capped page size":     {answers: []page{counted("ab", 1, 3), counted("c", 1, 3)}, want: "abc"},
		"no totals":              {answers: []page{counted("a", 0, 0), counted("b", 0, 0), counted("", 0, 0)}, want: "ab"},
		"page is ignored":        {answers: []page{counted("ab", 0, 0), counted("ab", 0, 0)}, want: "ab"},
		"an unfiltered total":    {answers: []page{counted("ab", 0, 9), counted("", 0, 9)}, want: "ab"},
		"an empty cursor page":   {answers: []page{{Entries: letters("a"), Cursor: "1"}, {Cursor: "2"}, {Entries: letters("b")}}, want: "ab"},
		"a deletion hides one":   {answers: []page{counted("ab", 2, 4), counted("d", 2, 3), counted("bc", 2, 3), counted("d", 2, 3)}, want: "bcd"},
		"a deletion ends early":  {answers: []page{counted("ab", 2, 3), counted("", 1, 2), counted("bc", 1, 2)}, want: "bc"},
		"an insertion repeats":   {answers: []page{counted("bc", 2, 4), counted("cd", 2, 4), counted("ab", 2, 4), counted("cd", 2, 4)}, want: "abcd"},
		"a cursor loops":         {answers: []page{{Entries: letters("a"), Cursor: "1"}, {Entries: letters("b"), Cursor: "1"}}, fault: "cursor"},
		"promised pages repeat":  {answers: []page{counted("ab", 2, 4), counted("ab", 2, 4)}, fault: "repeats"},
		"a later page is denied": {answers: []page{counted("ab", 2, 4)}, fault: "page 2"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := rest.Collect(func(rest.Position) (next page, err error) {
				if len(c.answers) == 0 {
					return next, &discover.Refusal{Reason: "denied"}
				}
				next, c.answers = c.answers[0], c.answers[1:]
				return next, nil
			}, strings.Clone)
			if err == nil {
				err = errors.New("")
			}
			if strings.Join(got, "") != c.want || !strings.Contains(err.Error(), c.fault) || discover.IsRefusal(err) || len(c.answers) > 0 {
				t.Errorf("got %q, %v, with %d answers unread", got, err, len(c.answers))
			}
		})
	}
}
