package rest

import (
	"errors"
	"fmt"
	"slices"
)

// Page is one answer of a listing, with what it says about the others.
type Page[T any] struct {
	Entries []T
	// Cursor leads to the next page of a listing that has cursors.
	Cursor string
	// Numbered says that the listing has numbered pages.
	Numbered bool
	// TotalPages and TotalCount are zero where the server does not tell.
	TotalPages, TotalCount int
	// Size is the page size that the server states, and Count the entries that it
	// says this page has. Each is zero where it does not tell.
	Size, Count int
}

// Position names a page: by its cursor if it has one, or by its number from 1.
type Position struct {
	Number int
	Cursor string
}

// maxPages ends a listing that invents pages for ever.
const maxPages = 100_000

// attempts is how often a listing that contradicts itself is read.
const attempts = 4

// contradiction is the error for pages that cannot all be true. Objects that come or go
// between two pages give one too, so the listing is worth reading again.
type contradiction string

func (c contradiction) Error() string { return "the listing contradicts itself: " + string(c) }

func contradicts(format string, numbers ...any) error {
	return contradiction(fmt.Sprintf(format, numbers...))
}

// Collect reads every page of a listing, and returns each entry once, by id. A listing
// that contradicts itself is read again, and is an error if it keeps doing so: it has fewer
// entries than its total, an empty or short page before its last, or a total that changes.
func Collect[T any](read func(Position) (Page[T], error), id func(T) string) ([]T, error) {
	return collectAgain(read, id, false)
}

// CollectChecked is Collect for a caller that takes a missing entry to be deleted.
// One deletion and one addition between two numbered pages leave the total as it
// was, and hide the entry that moved across, so the earlier pages are read again.
func CollectChecked[T any](read func(Position) (Page[T], error), id func(T) string) ([]T, error) {
	return collectAgain(read, id, true)
}

func collectAgain[T any](read func(Position) (Page[T], error), id func(T) string, recheck bool) ([]T, error) {
	var doubt error
	for range attempts {
		c := collector[T]{read: read, id: id, seen: map[string]int{}, cursors: map[string]bool{}}
		err := c.collect()
		if err == nil && recheck {
			err = c.recheck()
		}
		_, contradictory := errors.AsType[contradiction](err)
		switch {
		case contradictory:
			doubt = err
		case doubt != nil && (err != nil || len(c.entries) == 0):
			return nil, doubt // what promised entries a moment ago is neither empty nor refused
		case err != nil:
			return nil, err
		default:
			return c.entries, nil
		}
	}
	return nil, doubt
}

// collector is one reading of a listing.
type collector[T any] struct {
	read func(Position) (Page[T], error)
	id   func(T) string

	entries []T
	// seen gives the number of the page on which each id first came.
	seen    map[string]int
	cursors map[string]bool
	// first is the first page, whose totals the others must bear out.
	first Page[T]
	// received counts the entries, less those that an earlier page had. Twins on one page count twice.
	received int
	// repeats counts the entries that an earlier page had, and that so took the place of others.
	repeats int
	// sizes holds the length of each numbered page that brought something new.
	sizes []int
}

func (c *collector[T]) collect() error {
	at := Position{Number: 1}
	for at.Number <= maxPages {
		page, err := c.read(at)
		if err != nil && at.Number > 1 {
			return pageFailure(at.Number, err)
		}
		if err != nil {
			return err
		}
		more, err := c.add(at, page)
		if err != nil {
			return err
		}
		if !more {
			return c.checkWhole()
		}
		at = Position{Number: at.Number + 1, Cursor: page.Cursor}
	}
	return fmt.Errorf("the listing did not end after %d pages", maxPages)
}

// pageFailure does not wrap: once a listing has begun, a refusal is a failure.
func pageFailure(number int, err error) error { return fmt.Errorf("page %d: %s", number, err.Error()) }

func (c *collector[T]) add(at Position, page Page[T]) (more bool, err error) {
	if at.Number == 1 {
		c.first = page
	}
	before := c.received
	for _, entry := range page.Entries {
		id := c.id(entry)
		switch c.seen[id] {
		case 0:
			c.seen[id] = at.Number
			c.entries = append(c.entries, entry)
			c.received++
		case at.Number:
			c.received++
		default:
			c.repeats++
		}
	}
	if page.Cursor != "" || at.Cursor != "" {
		return c.afterCursor(page)
	}
	return c.afterNumber(at.Number, page, c.received > before)
}

func (c *collector[T]) afterCursor(page Page[T]) (more bool, err error) {
	repeated := c.cursors[page.Cursor]
	c.cursors[page.Cursor] = true
	if repeated && len(page.Entries) > 0 {
		return false, errors.New("the listing's cursor leads back to a page that was already read")
	}
	return page.Cursor != "" && !repeated, nil
}

func (c *collector[T]) afterNumber(number int, page Page[T], advanced bool) (more bool, err error) {
	total := c.first.TotalCount
	pages := max(c.first.TotalPages, page.TotalPages)
	promised := number < pages || c.received < total
	if advanced {
		c.sizes = append(c.sizes, len(page.Entries))
	}
	switch {
	case page.TotalCount != total && (len(page.Entries) > 0 || page.TotalCount > 0):
		return false, contradicts("its total went from %d to %d", total, page.TotalCount)
	case len(page.Entries) == 0 && pages > 1 && number <= pages:
		return false, contradicts("page %d of %d is empty", number, pages)
	case len(page.Entries) == 0:
		return false, nil
	case !advanced && promised:
		return false, fmt.Errorf("page %d repeats what was already read, although more was promised", number)
	case c.repeats > 0 && c.received < total:
		return false, contradicts("page %d overlaps an earlier one", number)
	case pages > 0 || total > 0:
		return promised, nil
	}
	return page.Numbered && advanced, nil
}

// checkWhole compares a listing that has ended with what its first page promised.
func (c *collector[T]) checkWhole() error {
	if promised := max(c.first.TotalCount, c.first.Count); c.received < promised {
		return contradicts("it has %d of the %d objects that it counts", c.received, promised)
	}
	if len(c.sizes) < 2 || (c.first.Size == 0 && c.first.TotalPages == 0) {
		return nil
	}
	full := slices.Max(c.sizes)
	if c.first.statesItsSize() {
		full = max(full, c.first.Size)
	}
	for i, size := range c.sizes[:len(c.sizes)-1] {
		if size < full {
			return contradicts("page %d has %d entries of %d, and is not the last", i+1, size, full)
		}
	}
	return nil
}

// statesItsSize reports whether Size can be believed. A server that caps its pages may
// still repeat the size that it was asked for, which its totals then belie.
func (p Page[T]) statesItsSize() bool {
	if p.Size <= 0 || p.TotalPages < 2 {
		return false
	}
	return p.TotalCount == 0 || (p.TotalCount-1)/p.Size+1 == p.TotalPages
}

// recheck reads the numbered pages before the last again, and looks for an entry that was missed.
func (c *collector[T]) recheck() error {
	for number := 1; number < len(c.sizes); number++ {
		page, err := c.read(Position{Number: number})
		if err != nil {
			return pageFailure(number, err)
		}
		if slices.ContainsFunc(page.Entries, func(entry T) bool { return c.seen[c.id(entry)] == 0 }) {
			return contradiction("objects kept being added or deleted while their pages were read")
		}
	}
	return nil
}
