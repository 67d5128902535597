package probe

import (
	"slices"
	"sync"
	"time"

	"github.com/raft-playground/raft-playground/sim/lab/probe/virtual"
)

// holding is what is known of a lock.
type holding struct {
	node   *node // whose state it guards, or nil
	holder uint64
	since  time.Duration
	// waiters are the goroutines that wait for it.
	waiters []uint64
	readers []uint64
}

// held has the locks that somebody holds, for writing or for reading.
var held []*holding

// insideRaft returns the node whose lock this goroutine holds, or that it is making.
func insideRaft() *node {
	self := virtual.Self()
	for _, h := range held {
		if h.node != nil && h.holder == self {
			return h.node
		}
	}
	return making[self]
}

// acquire takes the lock, by try if that succeeds and else by waiting in lock.
func (h *holding) acquire(try func() bool, lock func()) {
	if Yield(); !try() {
		h.waiters = append(h.waiters, virtual.Self())
		lock()
		h.waiters = without(h.waiters, virtual.Self())
	}
}

func without[T comparable](items []T, item T) []T {
	if i := slices.Index(items, item); i >= 0 {
		return slices.Delete(items, i, i+1)
	}
	return items
}

func (h *holding) taken() bool {
	h.holder, h.since, held = virtual.Self(), virtual.Now(), append(held, h)
	return true
}

// release shows the state that the lock guards, which is whole now.
func (h *holding) release(unlock func()) {
	if h.holder == 0 {
		panic("sync: unlock of unlocked mutex")
	}
	h.holder, held = 0, without(held, h)
	if h.node != nil {
		h.node.show()
	}
	unlock()
	Yield()
}

// Mutex is a sync.Mutex that is a point to switch at, and knows its holder.
type Mutex struct {
	holding holding
	real    sync.Mutex
}

// Lock is that of sync.Mutex.
func (m *Mutex) Lock() {
	m.holding.acquire(m.real.TryLock, m.real.Lock)
	m.holding.taken()
}

// TryLock is that of sync.Mutex.
func (m *Mutex) TryLock() bool {
	Yield()
	return m.real.TryLock() && m.holding.taken()
}

// Unlock is that of sync.Mutex.
func (m *Mutex) Unlock() { m.holding.release(m.real.Unlock) }

// RWMutex is the same for a sync.RWMutex.
type RWMutex struct {
	holding holding
	real    sync.RWMutex
}

// Lock is that of sync.RWMutex.
func (m *RWMutex) Lock() {
	m.holding.acquire(m.real.TryLock, m.real.Lock)
	m.holding.taken()
}

// TryLock is that of sync.RWMutex.
func (m *RWMutex) TryLock() bool {
	Yield()
	return m.real.TryLock() && m.holding.taken()
}

// Unlock is that of sync.RWMutex.
func (m *RWMutex) Unlock() { m.holding.release(m.real.Unlock) }

// RLock is that of sync.RWMutex.
func (m *RWMutex) RLock() {
	m.holding.acquire(m.real.TryRLock, m.real.RLock)
	m.holding.takenToRead()
}

// TryRLock is that of sync.RWMutex.
func (m *RWMutex) TryRLock() bool {
	Yield()
	return m.real.TryRLock() && m.holding.takenToRead()
}

func (h *holding) takenToRead() bool {
	if len(h.readers) == 0 {
		h.since, held = virtual.Now(), append(held, h)
	}
	h.readers = append(h.readers, virtual.Self())
	return true
}

// RUnlock is that of sync.RWMutex.
func (m *RWMutex) RUnlock() {
	h := &m.holding
	if len(h.readers) == 0 {
		panic("sync: RUnlock of unlocked RWMutex")
	}
	// Another goroutine than the one that locked may unlock.
	i := max(slices.Index(h.readers, virtual.Self()), 0)
	if h.readers = slices.Delete(h.readers, i, i+1); len(h.readers) == 0 {
		held = without(held, h)
	}
	m.real.RUnlock()
	Yield()
}

// RLocker is that of sync.RWMutex.
func (m *RWMutex) RLocker() sync.Locker { return (*readLocker)(m) }

type readLocker RWMutex

func (r *readLocker) Lock()   { (*RWMutex)(r).RLock() }
func (r *readLocker) Unlock() { (*RWMutex)(r).RUnlock() }

// holdsLock reports whether the goroutine holds any mutex for writing.
func holdsLock() bool {
	return slices.ContainsFunc(held, func(h *holding) bool { return h.holder == virtual.Self() })
}
