//go:build unix

package probe

import (
	"syscall"
	"time"
)

func cpuTime() time.Duration {
	var used syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &used) // fails only for other arguments
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}
