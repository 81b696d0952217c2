package rest

import "slices"

// CollectChecked is Collect for a caller that takes a missing entry to be deleted.
// One deletion and one addition between two numbered pages leave the total as it
// was, and hide the entry that moved across, so the earlier pages are read again.
func CollectChecked[T any](read func(Position) (Page[T], error), id func(T) string) ([]T, error) {
	for range attempts {
		last := 0
		entries, err := Collect(func(at Position) (Page[T], error) {
			page, err := read(at)
			if page.Numbered && at.Cursor == "" && len(page.Entries) > 0 {
				last = at.Number
			}
			return page, err
		}, id)
		if err != nil || last < 2 {
			return entries, err
		}
		if hidden, err := hidesAny(read, id, entries, last); err != nil {
			return nil, err
		} else if !hidden {
			return entries, nil
		}
	}
	return nil, errShifted
}

// hidesAny reports whether a page before the last now holds something that entries lack.
func hidesAny[T any](read func(Position) (Page[T], error), id func(T) string, entries []T, last int) (bool, error) {
	seen := make(map[string]bool, len(entries))
	for _, entry := range entries {
		seen[id(entry)] = true
	}
	for number := 1; number < last; number++ {
		page, err := read(Position{Number: number})
		if err != nil {
			return false, pageFailure(number, err)
		}
		if slices.ContainsFunc(page.Entries, func(entry T) bool { return !seen[id(entry)] }) {
			return true, nil
		}
	}
	return false, nil
}
