// Package sync stands in for Go's in a student's code. Its locks are the probe's.
package sync

import (
	"sync"

	"github.com/raft-playground/raft-playground/sim/lab/probe"
)

// The mutexes are the probe's, and the other types are Go's own.
//
//nolint:revive // one comment serves them all
type (
	Mutex     = probe.Mutex
	RWMutex   = probe.RWMutex
	Cond      = sync.Cond
	Locker    = sync.Locker
	Map       = sync.Map
	Once      = sync.Once
	Pool      = sync.Pool
	WaitGroup = sync.WaitGroup
)

// NewCond is Go's.
func NewCond(l Locker) *Cond { return sync.NewCond(l) }

// OnceFunc is Go's.
func OnceFunc(f func()) func() { return sync.OnceFunc(f) }

// OnceValue is Go's.
func OnceValue[T any](f func() T) func() T { return sync.OnceValue(f) }

// OnceValues is Go's.
func OnceValues[T, U any](f func() (T, U)) func() (T, U) { return sync.OnceValues(f) }
