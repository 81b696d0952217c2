package plugin

import (
	"os/exec"
	"syscall"
)

// endWithParent has the kernel end the child even if this program is killed.
func endWithParent(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
