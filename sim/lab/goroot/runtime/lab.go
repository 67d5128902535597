//go:build ignore

// This file joins Go's runtime in the build of a lab, and toolchain.go adds the
// calls to it. It makes the order of goroutines, and the time, follow from a seed.
//
// All of the program's goroutines are in one synctest bubble, which gives them
// its clock and its timers. They take turns. A goroutine keeps the turn until it
// ends, or waits for a channel, a lock or a timer. Preemption, the collector and
// system calls work as always, but the turn stays, so they change no order.

package runtime

import "unsafe"

// labClock is a time, and the timers that wait for it.
type labClock struct {
	now    int64
	timers timers
}

// labStream is SplitMix64.
type labStream uint64

func (s *labStream) next() uint64 {
	*s += 0x9e3779b97f4a7c15
	x := uint64(*s)
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

const (
	labEpoch    = 1_800_000_000e9 // in 2027
	labTurnTime = 200             // nanoseconds
	labMaxReady = 1 << 20
)

var lab struct {
	bubble *synctestBubble
	taken  bool // a goroutine has the turn

	// order decides who runs next, program serves the program's own random
	// numbers, and mapSeed is what every map gets, since a print may use a map.
	order, program labStream
	mapSeed        uint64
	// The next to run has waited longest or, as mostly in Go's own scheduler, shortest.
	// So many times in 100 it is drawn at random.
	newestFirst bool
	disorder    uint32

	first, count uint32 // of labReady
	created      uint64
	schedule     uint64 // a hash of all turns so far
	killed       []bool // by owner
	beforeExit   func()
}

// labReady is a ring of the goroutines that wait for the turn.
var labReady [labMaxReady]guintptr

// labGoroutine is a field of each g.
type labGoroutine struct {
	number uint64 // unlike goid, the same in each run
	owner  uint32 // passed on to its goroutines and timers
	waits  bool   // it has given up the turn, or has had none yet
}

// labStart is called by the main goroutine, before any package is initialised.
func labStart() {
	var seed uint64
	for _, digit := range gogetenv("RAFT_REPLAY_SEED") {
		seed = seed*10 + uint64(digit-'0')
	}
	labReseed(seed)
	// Each RPC starts goroutines, whose stacks would else grow several times in gob.
	debug.adaptivestackstart, debug.gcshrinkstackoff, startingStackSize = 0, 1, 16<<10
	// With active set, the bubble never wakes a root goroutine to move its clock.
	lab.bubble = &synctestBubble{id: bubbleGen.Add(1), total: 1, running: 1, active: 1, now: labEpoch}
	getg().bubble, lab.taken = lab.bubble, true
}

// labCreate notes a new goroutine.
func labCreate(gp, parent *g) {
	gp.lab = labGoroutine{}
	if gp.bubble != nil {
		lab.created++
		gp.lab = labGoroutine{lab.created, parent.lab.owner, true}
	}
}

// labPark takes the turn from a goroutine that waits for the program, and not for the runtime.
func labPark(gp *g) {
	why := gp.waitreason
	if gp.bubble != nil && (why.isIdleInSynctest() || why.isMutexWait() || why == waitReasonSyncWaitGroupWait || why == waitReasonIOWait) {
		gp.lab.waits, lab.taken = true, false
	}
}

func labExit(gp *g) {
	if gp.bubble != nil {
		lab.taken = false
	}
}

// labQueue reports whether a goroutine that can run has to wait for the turn.
func labQueue(gp *g) bool {
	if !gp.lab.waits {
		return false
	}
	if lab.count == labMaxReady {
		fatal("more than a million goroutines are ready to run")
	}
	labReady[(lab.first+lab.count)%labMaxReady].set(gp)
	lab.count++
	return true
}

// labNext gives a free turn to a goroutine. If none can run, time jumps to the next timer.
func labNext() *g {
	b := lab.bubble
	for b != nil && !lab.taken {
		b.now += labTurnTime
		b.timers.check(b.now, b)
		if lab.count == 0 {
			next := b.timers.wakeTime()
			if next == 0 {
				break
			}
			b.now = max(b.now, next)
			continue
		}
		head := &labReady[lab.first%labMaxReady]
		other := &labReady[(lab.first+labPick())%labMaxReady]
		*head, *other = *other, *head
		lab.first, lab.count = lab.first+1, lab.count-1
		if gp := head.ptr(); int(gp.lab.owner) >= len(lab.killed) || !lab.killed[gp.lab.owner] {
			gp.lab.waits, lab.taken = false, true
			hash := labStream(lab.schedule ^ uint64(b.now) ^ gp.lab.number<<40)
			lab.schedule = hash.next()
			return gp
		}
	}
	return nil
}

// labPick returns the position, among those that wait, of the next to run.
func labPick() uint32 {
	switch {
	case lab.count > 1 && labChoose(100) < lab.disorder:
		return labChoose(lab.count)
	case lab.newestFirst:
		return lab.count - 1
	}
	return 0
}

// labChoose draws a number below n, for a choice of order.
//
//go:linkname labChoose
func labChoose(n uint32) uint32 {
	if getg().bubble == nil && getg() != getg().m.g0 {
		return cheaprandn(n)
	}
	return uint32(lab.order.next() >> 32 * uint64(n) >> 32)
}

// labRandom serves math/rand.
//
//go:linkname labRandom
func labRandom() uint64 { return lab.program.next() }

// labRealRandom serves the names of temporary files, which must differ between runs.
//
//go:linkname labRealRandom
func labRealRandom() uint64 { return uint64(nanotime()) * 0x9e3779b97f4a7c15 }

func labBeforeExit() {
	if f := lab.beforeExit; f != nil && getg().bubble != nil {
		lab.beforeExit = nil
		f()
	}
}

// The rest is the package virtual, which has the comments.

//go:linkname labNow
func labNow() int64 { return lab.bubble.now - labEpoch }

//go:linkname labSpend
func labSpend(nanoseconds int64) { lab.bubble.now += nanoseconds }

//go:linkname labReseed
func labReseed(seed uint64) {
	s := labStream(seed)
	lab.order, lab.program, lab.mapSeed = labStream(s.next()), labStream(s.next()), s.next()|1
	lab.disorder = [...]uint32{5, 30, 100}[s.next()%3]
	lab.newestFirst = s.next()%2 == 0
}

//go:linkname labSchedule
func labSchedule() uint64 { return lab.schedule }

//go:linkname labSelf
func labSelf() uint64 { return getg().goid }

//go:linkname labOwner
func labOwner() *uint32 { return &getg().lab.owner }

//go:linkname labKill
func labKill(owner uint32) {
	for len(lab.killed) <= int(owner) {
		lab.killed = append(lab.killed, false)
	}
	lab.killed[owner] = true
}

//go:linkname labAtExit
func labAtExit(f func()) { lab.beforeExit = f }

//go:linkname labUntilWork
func labUntilWork() int64 {
	switch next := lab.bubble.timers.wakeTime(); {
	case lab.count > 0:
		return 0
	case next == 0:
		return maxWhen
	default:
		return max(next-lab.bubble.now, 0)
	}
}

//go:linkname labNewClock
func labNewClock() unsafe.Pointer { return unsafe.Pointer(&labClock{now: lab.bubble.now}) }

//go:linkname labSwapClock
func labSwapClock(other unsafe.Pointer) {
	b, c := lab.bubble, (*labClock)(other)
	b.now, c.now = c.now, b.now
	b.timers, c.timers = c.timers, b.timers
}
