package session

// This file tunes the garbage collector to the work at hand. A wasm's memory never
// shrinks, and nearly all that a long run allocates stays in use.

import (
	"runtime"
	"runtime/debug"
	"sync"
)

// collectOften keeps the heap close to what is in use.
func collectOften() { debug.SetGCPercent(30) }

// collectSeldom suits a Worker that makes many short runs, and keeps little of them.
func collectSeldom() { debug.SetGCPercent(400) }

// firstCollection is about what a million events take.
const firstCollection = 160 << 20

// collectLate puts off the first collection. While a file is read, collections
// would free little, and take a quarter of the time.
var collectLate = sync.OnceFunc(func() {
	debug.SetGCPercent(-1)
	limit := debug.SetMemoryLimit(firstCollection)
	runtime.AddCleanup(new([32]byte), func(limit int64) {
		debug.SetMemoryLimit(limit)
		collectOften()
	}, limit)
})
