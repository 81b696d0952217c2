//go:build unix

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// watchArgument makes this program run a command and print its usage. A child's peak memory
// starts from its parent's size, and the parent that holds the fake estate is large, so a
// fresh process stands between them.
const watchArgument = "watch"

// usage is what a command took, the processes that it waited for included.
type usage struct {
	Exit int
	Wall time.Duration
	// CPU is user and system time together.
	CPU time.Duration
	// Peak is the resident memory of the largest process, in bytes.
	Peak int64
	// OwnPeak is that of the command's own process. It is known on Linux alone.
	OwnPeak int64
}

// watch sends all that the command prints to standard error, and its usage to standard output.
func watch(ctx context.Context, words []string) error {
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Stdout = os.Stderr
	command.Stderr = os.Stderr
	start := time.Now()
	if err := command.Start(); err != nil {
		return err
	}
	own := make(chan int64)
	go func() { own <- peakOf(command.Process.Pid) }()
	err := command.Wait()
	state := command.ProcessState
	if state == nil {
		return err
	}
	used := usage{Exit: state.ExitCode(), Wall: time.Since(start), CPU: state.UserTime() + state.SystemTime()}
	used.OwnPeak = <-own
	resources, _ := state.SysUsage().(*syscall.Rusage)
	used.Peak = resources.Maxrss
	if runtime.GOOS != "darwin" { // which alone counts in bytes
		used.Peak <<= 10
	}
	return json.NewEncoder(os.Stdout).Encode(used)
}

// peakOf follows the most resident memory that a process has had, until it ends.
func peakOf(pid int) (peak int64) {
	for {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // it goes with the process
		_, rest, running := strings.Cut(string(status), "VmHWM:")
		if !running {
			return peak << 10
		}
		_, _ = fmt.Sscan(rest, &peak) // the kernel writes a number of KiB
		time.Sleep(20 * time.Millisecond)
	}
}
