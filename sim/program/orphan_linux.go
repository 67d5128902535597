package program

import "syscall"

// dieWithUs ends the process even if this one is killed.
func dieWithUs(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }
