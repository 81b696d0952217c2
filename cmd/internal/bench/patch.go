//go:build unix

package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// patchedRecords is the size of the zone in which some records change.
const patchedRecords = 20_000

func patchCases() []benchCase {
	among := " among " + count(patchedRecords) + " records"
	ofType := []string{"--type", "dns_record"}
	return []benchCase{
		besideDrift("a few changes"+among, 1, prepareChangedRecords),
		besideDrift("many changes"+among, 100, prepareChangedRecords),
		besideDrift("changes"+among+" in edited files", 100, prepareEditedRecords),
		besideDrift("changes"+among+" in YAML", 100, prepareRecordsInYAML, ofType...),
		besideDrift("changes"+among+" in as many blocks", 100, prepareRecordsInBlocks, ofType...),
		besideDrift("new records"+among, 100, prepareNewRecords),
		{
			name: "`patch`, findings on AWS", size: 200, prepare: prepareChangedLogGroups,
			command: append([]string{programName, "patch", "out"}, logGroupScope...), exit: 2,
			inspect: countRemovedLines,
		},
	}
}

// besideDrift is a case of patch whose reference is drift of the same directory.
func besideDrift(name string, size int, prepare func(context.Context, *stage, int) error, flags ...string) benchCase {
	return benchCase{
		name: "`patch`, " + name, size: size, prepare: prepare, exit: 2, inspect: countRemovedLines,
		command:   append([]string{programName, "patch", "out"}, flags...),
		reference: append([]string{programName, "drift", "out"}, flags...),
	}
}

// prepareChangedRecords changes so many records of an adopted zone.
func prepareChangedRecords(ctx context.Context, s *stage, size int) error {
	if err := prepareAdoptedRecords(ctx, s, patchedRecords); err != nil {
		return err
	}
	return s.serveChangedRecords(ctx, size)
}

// serveChangedRecords spreads so many changes evenly over the zone.
func (s *stage) serveChangedRecords(ctx context.Context, size int) error {
	list := records(patchedRecords, 0)
	for i := 0; i < patchedRecords; i += patchedRecords / size {
		list[i] = bytes.Replace(list[i], []byte(`"content":"10.`), []byte(`"content":"11.`), 1)
	}
	return s.serveRecords(ctx, list)
}

// prepareNewRecords adopts a zone that then gains so many records.
func prepareNewRecords(ctx context.Context, s *stage, size int) error {
	if err := prepareAdoptedRecords(ctx, s, patchedRecords-size); err != nil {
		return err
	}
	return s.serveRecords(ctx, records(patchedRecords, 0))
}

// prepareEditedRecords also edits the code and deletes the import blocks, as a team does after the first apply.
func prepareEditedRecords(ctx context.Context, s *stage, size int) error {
	if err := prepareChangedRecords(ctx, s, size); err != nil {
		return err
	}
	code, err := os.ReadFile(filepath.Join(s.dir, "out/dns.tf"))
	if err != nil {
		return err
	}
	if err := s.write("out/dns.tf", append(code, "\n# Ours.\n"...)); err != nil {
		return err
	}
	return os.Remove(filepath.Join(s.dir, "out/imports.tf"))
}

// countRemovedLines checks that every finding was patched, and gives the size of the diff.
func countRemovedLines(r result) (string, error) {
	_, err := demand(fmt.Sprintf("The diff patches %d object", r.size))(r)
	removed := strings.Count(r.output, "\n-") - strings.Count(r.output, "\n--- ")
	return fmt.Sprintf("lines removed: %s", count(removed)), err
}
