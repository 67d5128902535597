//go:build unix

// Package cpu is the clock of the tools that measure the fuzzer. Unlike the time
// of day, it does not depend on what else the machine is doing.
package cpu

import (
	"syscall"
	"time"
)

// Used returns the CPU time that this process has used.
func Used() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
