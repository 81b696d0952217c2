//go:build !linux

package plugin

import "os/exec"

// endWithParent does nothing here: the child ends with its context, which a signal cancels.
func endWithParent(*exec.Cmd) {}
