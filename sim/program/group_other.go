//go:build !unix

package program

import (
	"os"
	"os/exec"
)

// Without groups, the process's own children end when their standard input does.
func startInGroup(*exec.Cmd) {}

func killGroup(p *os.Process) { _ = p.Kill() } // it may be gone already
