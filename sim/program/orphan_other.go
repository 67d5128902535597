//go:build unix && !linux

package program

import "syscall"

// dieWithUs can do nothing here. If this process is killed, the program's standard input ends.
func dieWithUs(*syscall.SysProcAttr) {}
