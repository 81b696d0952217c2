package rest

import (
	"errors"
	"fmt"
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
}

// Position names a page: by its cursor if it has one, or by its number from 1.
type Position struct {
	Number int
	Cursor string
}

// maxPages ends a listing that invents pages for ever.
const maxPages = 100_000

// attempts is how often a listing that shifts is read.
const attempts = 4

var errShifted = errors.New("objects kept being added or deleted while their pages were read")

// Collect reads every page of a listing, and returns each entry once, by id.
// It believes nothing about the page size, which a server may cap. Numbered
// pages shift when the listing changes, and can hide an entry that was there
// all along, so a listing whose total changes is read again.
func Collect[T any](read func(Position) (Page[T], error), id func(T) string) (entries []T, err error) {
	for range attempts {
		c := collector[T]{id: id, seen: map[string]bool{}, cursors: map[string]bool{}}
		if entries, err = c.collect(read); !errors.Is(err, errShifted) {
			break
		}
	}
	return entries, err
}

type collector[T any] struct {
	id            func(T) string
	entries       []T
	seen, cursors map[string]bool
	// total is the count that the first page promised.
	total int
	// repeats counts entries that came twice, and so took the place of others.
	repeats int
}

func (c *collector[T]) collect(read func(Position) (Page[T], error)) ([]T, error) {
	for at := (Position{Number: 1}); at.Number <= maxPages; {
		page, err := read(at)
		if err != nil {
			if at.Number > 1 {
				err = pageFailure(at.Number, err)
			}
			return nil, err
		}
		more, err := c.add(at, page)
		if err != nil {
			return nil, err
		}
		if !more {
			return c.entries, nil
		}
		at = Position{Number: at.Number + 1, Cursor: page.Cursor}
	}
	return nil, fmt.Errorf("the listing did not end after %d pages", maxPages)
}

// pageFailure does not wrap: once a listing has begun, a refusal is a failure.
func pageFailure(number int, err error) error { return fmt.Errorf("page %d: %s", number, err.Error()) }

func (c *collector[T]) add(at Position, page Page[T]) (more bool, err error) {
	before := len(c.entries)
	for _, entry := range page.Entries {
		if id := c.id(entry); !c.seen[id] {
			c.seen[id] = true
			c.entries = append(c.entries, entry)
		}
	}
	if at.Number > 1 {
		c.repeats += len(page.Entries) - (len(c.entries) - before)
	}
	if page.Cursor != "" || at.Cursor != "" {
		return c.afterCursor(page)
	}
	return c.afterNumber(at.Number, page, len(c.entries) > before)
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
	if number == 1 {
		c.total = page.TotalCount
	} else if page.TotalCount != c.total && len(page.Entries) > 0 {
		return false, errShifted
	}
	promised := number < page.TotalPages || len(c.entries) < c.total
	switch {
	case len(page.Entries) == 0 && number > 1 && (number <= page.TotalPages || (page.TotalCount > 0 && page.TotalCount != c.total)):
		return false, errShifted
	case len(page.Entries) == 0:
		return false, nil
	case !advanced && promised:
		return false, fmt.Errorf("page %d repeats what was already read, and %d of %d objects are missing", number, c.total-len(c.entries), c.total)
	case c.repeats > 0 && len(c.entries) < c.total:
		return false, errShifted
	case page.TotalPages > 0 || c.total > 0:
		return promised, nil
	}
	return page.Numbered && advanced, nil
}
