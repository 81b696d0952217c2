//go:build unix

// Command bench measures a built import-infra against stand-ins for the APIs on loopback,
// and prints requests, time and peak memory as a Markdown table.
//
//	go run ./cmd/internal/bench [-runs 5] [-only REGEXP] [-usual] [-program FILE]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
)

const mainPackage = "github.com/import-infra/import-infra/cmd/import-infra"

type options struct {
	runs    int
	only    string
	usual   bool
	program string
}

func main() {
	var o options
	flag.IntVar(&o.runs, "runs", 5, "how often to run each case; the median is shown")
	flag.StringVar(&o.only, "only", "", "run only the cases whose name matches")
	flag.BoolVar(&o.usual, "usual", false, "leave out the runs at ten times the usual size")
	flag.StringVar(&o.program, "program", "", "measure this program, and build none")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	if flag.Arg(0) == watchArgument {
		err = watch(ctx, flag.Args()[1:])
	} else {
		err = run(ctx, o)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
	chosen, err := regexp.Compile(o.only)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	program, err := findProgram(ctx, o.program, scratch)
	if err != nil {
		return err
	}
	fmt.Print(tableHead)
	var failures []error
	for _, c := range cases() {
		if !chosen.MatchString(c.name) {
			continue
		}
		var usual measurement
		for _, size := range c.sizes(o.usual) {
			m, err := c.measure(ctx, program, size, max(o.runs, 1))
			if err != nil {
				failures = append(failures, fmt.Errorf("%s was not measured: %w", c.name, err))
				break
			}
			fmt.Println(row(c, size, m, usual))
			usual = m
		}
	}
	return errors.Join(failures...)
}

// findProgram returns the absolute path of the named program, or else builds one.
func findProgram(ctx context.Context, named, scratch string) (string, error) {
	if named != "" {
		return filepath.Abs(named)
	}
	program := filepath.Join(scratch, programName)
	output, err := exec.CommandContext(ctx, "go", "build", "-o", program, mainPackage).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("building: %w\n%s", err, output)
	}
	return program, nil
}
