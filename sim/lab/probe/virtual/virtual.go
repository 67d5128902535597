// Package virtual is the door to the scheduler that ../../goroot/runtime/lab.go adds to
// Go's runtime. It links only in the build of a lab.
//
// Only one goroutine runs at a time, and it runs until it waits. So the probe needs no locks.
package virtual

import (
	"time"
	"unsafe"
)

// Now returns the virtual time since the program started.
//
//go:linkname Now runtime.labNow
func Now() time.Duration

// Spend moves the clock forward, and lets nobody else run.
//
//go:linkname Spend runtime.labSpend
func Spend(time.Duration)

// Choose draws a number below n. It does not shift the program's own random numbers.
//
//go:linkname Choose runtime.labChoose
func Choose(n uint32) uint32

// Reseed starts all random numbers anew.
//
//go:linkname Reseed runtime.labReseed
func Reseed(seed uint64)

// Schedule returns a hash of who has run when.
//
//go:linkname Schedule runtime.labSchedule
func Schedule() uint64

// Self returns the number by which a stack trace calls this goroutine.
//
//go:linkname Self runtime.labSelf
func Self() uint64

// Owner is whom a goroutine works for. The goroutines and timers that it starts have the same.
type Owner uint32

// MyOwner points to that of this goroutine, which is 0 at first.
//
//go:linkname MyOwner runtime.labOwner
func MyOwner() *Owner

// Kill sees to it that no goroutine of the owner runs again.
//
//go:linkname Kill runtime.labKill
func Kill(Owner)

// AtExit has f called before the program exits or dies of a panic.
//
//go:linkname AtExit runtime.labAtExit
func AtExit(f func())

// UntilWork returns how long it is until another goroutine can run or a timer is due.
//
//go:linkname UntilWork runtime.labUntilWork
func UntilWork() time.Duration

// Clock is a time and the timers that wait for it.
type Clock unsafe.Pointer

// NewClock returns one that shows the present time and has no timers.
//
//go:linkname NewClock runtime.labNewClock
func NewClock() Clock

// SwapClock exchanges the contents of a clock with the one in use. No other goroutine may be ready to run.
//
//go:linkname SwapClock runtime.labSwapClock
func SwapClock(Clock)

// DivertOutput gives all that is written to standard output or error to a function.
//
//go:linkname DivertOutput os.labDivertOutput
func DivertOutput(func([]byte))
