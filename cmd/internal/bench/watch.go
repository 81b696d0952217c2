//go:build unix

package main

import (
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// watchArgument makes this program run a command and print its time and peak
// memory. A child's peak starts from its parent's size, and the parent that
// holds the fake estate is large, so a fresh process stands between them.
const watchArgument = "watch"

func watch(ctx context.Context, arguments []string) error {
	command := exec.CommandContext(ctx, arguments[0], arguments[1:]...)
	start := time.Now()
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	took := time.Since(start)
	usage, _ := command.ProcessState.SysUsage().(*syscall.Rusage)
	peak := usage.Maxrss
	if runtime.GOOS != "darwin" { // which alone counts in bytes
		peak <<= 10
	}
	fmt.Println(int64(took), peak)
	return nil
}
