// Package parallel spreads the work on a very long list over the processors.
package parallel

import (
	"runtime"
	"slices"
	"sync"
)

// leastPart is the fewest elements that are worth a goroutine.
const leastPart = 5_000

// MapWith returns what a function makes of each element. A long list is split into consecutive parts, which are
// worked on side by side. Each part has its own copy of notes to write in, and those are returned in order.
func MapWith[T, R, Notes any](list []T, notes Notes, change func(notes *Notes, i int, element T) R) ([]R, []Notes) {
	changed := make([]R, len(list))
	parts := []Notes{notes}
	if len(list) >= 2*leastPart {
		parts = slices.Repeat(parts, min(len(list)/leastPart, runtime.GOMAXPROCS(0)))
	}
	work := func(part int) {
		for i := part * len(list) / len(parts); i < (part+1)*len(list)/len(parts); i++ {
			changed[i] = change(&parts[part], i, list[i])
		}
	}
	var others sync.WaitGroup
	for part := 1; part < len(parts); part++ {
		others.Go(func() { work(part) })
	}
	work(0)
	others.Wait()
	return changed, parts
}

// Map is MapWith for a function that keeps no notes.
func Map[T, R any](list []T, change func(i int, element T) R) []R {
	changed, _ := MapWith(list, struct{}{}, func(_ *struct{}, i int, element T) R { return change(i, element) })
	return changed
}
