//go:build unix

package main

import (
	"context"
	"fmt"
	"strings"
)

func verifyCases() []benchCase {
	return []benchCase{{
		name: "`verify`, records", size: 200, prepare: prepareInitialised,
		command: []string{programName, "verify", "out"}, inspect: countProgress,
	}}
}

func prepareInitialised(ctx context.Context, s *stage, size int) error {
	if err := prepareGenerated(ctx, s, size); err != nil {
		return err
	}
	return s.run(ctx, "tofu", "-chdir=out", "init")
}

func countProgress(r result) (string, error) {
	_, err := demand(fmt.Sprintf("Planned %d of %[1]d objects.", r.size))(r)
	return fmt.Sprintf("lines of progress: %d", strings.Count(r.output, "Planned ")), err
}
