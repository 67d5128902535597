//go:build unix

package program

import (
	"os"
	"os/exec"
	"syscall"
)

// startInGroup makes the process the head of a group, to which its children belong.
func startInGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithUs(cmd.SysProcAttr)
}

func killGroup(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) } // it may be gone already
