//go:build unix

// Command bench measures a built import-infra against the fake Cloudflare API on
// loopback, and prints requests, time and peak memory as a Markdown table.
//
//	go run ./cmd/internal/bench [-runs 5] [-only REGEXP]
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"
)

const mainPackage = "github.com/import-infra/import-infra/cmd/import-infra"

func main() {
	runs := flag.Int("runs", 5, "how often to run each case; the median is shown")
	only := flag.String("only", "", "run only the cases whose name matches")
	flag.Parse()
	var err error
	if flag.Arg(0) == watchArgument {
		err = watch(context.Background(), flag.Args()[1:])
	} else {
		err = run(context.Background(), *runs, *only)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, runs int, only string) error {
	chosen, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	program := filepath.Join(scratch, "import-infra")
	if output, err := exec.CommandContext(ctx, "go", "build", "-o", program, mainPackage).CombinedOutput(); err != nil {
		return fmt.Errorf("building: %w\n%s", err, output)
	}
	fmt.Print("| Case | Latency | Requests | Time | Peak memory |\n| --- | --- | --- | --- | --- |\n")
	for _, c := range cases(program) {
		if !chosen.MatchString(c.name) {
			continue
		}
		m, err := c.measure(ctx, scratch, max(runs, 1))
		if err != nil {
			fmt.Printf("| %s | not measured: %.200q | | | |\n", c.name, err)
			continue
		}
		fmt.Printf("| %s | %s | %d | %s | %d MiB |\n", c.name, c.latency, m.requests, m.took.Round(time.Millisecond), m.peak>>20)
	}
	return nil
}
