//go:build unix

package main

import (
	"bytes"
	"context"
	"fmt"
	"strings"
)

// patchedRecords is the size of the zone in which some records change.
const patchedRecords = 20_000

func patchCases() []benchCase {
	patch := []string{programName, "patch", "out"}
	among := " among " + count(patchedRecords) + " records"
	return []benchCase{
		{
			name: "`drift`, changes" + among, size: 100, prepare: prepareChangedRecords,
			command: []string{programName, "drift", "out"}, exit: 2,
		},
		{
			name: "`patch`, a few changes" + among, size: 1, prepare: prepareChangedRecords,
			command: patch, exit: 2, inspect: countRemovedLines,
		},
		{
			name: "`patch`, many changes" + among, size: 100, prepare: prepareChangedRecords,
			command: patch, exit: 2, inspect: countRemovedLines,
		},
		{
			name: "`patch`, findings on AWS", size: 200, prepare: prepareChangedLogGroups,
			command: append(patch, logGroupScope...), exit: 2, inspect: countRemovedLines,
		},
	}
}

// prepareChangedRecords changes so many records, spread evenly over an adopted zone.
func prepareChangedRecords(ctx context.Context, s *stage, size int) error {
	if err := prepareAdoptedRecords(ctx, s, patchedRecords); err != nil {
		return err
	}
	list := records(patchedRecords, 0)
	for i := 0; i < patchedRecords; i += patchedRecords / size {
		list[i] = bytes.Replace(list[i], []byte(`"content":"10.`), []byte(`"content":"11.`), 1)
	}
	return s.serveRecords(ctx, list)
}

// countRemovedLines checks that every finding was patched, and gives the size of the diff.
func countRemovedLines(r result) (string, error) {
	_, err := demand(fmt.Sprintf("The diff patches %d object", r.size))(r)
	removed := strings.Count(r.output, "\n-") - strings.Count(r.output, "\n--- ")
	return fmt.Sprintf("lines removed: %s", count(removed)), err
}
