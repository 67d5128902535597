package probe

import (
	"cmp"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/raft-playground/raft-playground/sim/lab/probe/virtual"
	"github.com/raft-playground/raft-playground/sim/lab/probe/wire"
)

// stuckAfter is far longer than any lab means to hold a lock.
const stuckAfter = time.Second

// findDeadlocks reports each lock that has long been held while others wait for it.
func findDeadlocks() {
	var all map[uint64]goroutine
	for _, h := range held {
		long := virtual.Now() - h.since
		if long < stuckAfter || len(h.waiters) == 0 || h.node != nil && h.node.down && !testerWaits(h, &all) {
			continue
		}
		if all == nil {
			all = goroutines()
		}
		f := wire.Finding{Kind: wire.Deadlock, Text: fmt.Sprintf("a lock has been held for %.1fs", long.Seconds())}
		if h.node != nil {
			f.Text = fmt.Sprintf("the lock of n%d has been held for %.1fs", h.node.me, long.Seconds())
		}
		holders := h.readers
		if h.holder != 0 {
			holders = []uint64{h.holder}
		}
		for _, id := range holders {
			g, alive := all[id]
			if !alive {
				f.Goroutines = tally(f.Goroutines, "took the lock, and ended without unlocking it", nil)
				continue
			}
			f.Source, f.Goroutines = g.source, tally(f.Goroutines, "holds the lock, and "+g.doing(), g.stack)
		}
		for _, id := range h.waiters {
			if g := all[id]; !slices.Contains(holders, id) {
				f.Goroutines = tally(f.Goroutines, "waits for the lock", g.stack)
			}
		}
		f.Source = cmp.Or(f.Source, unknownSource)
		foundOnce(f)
	}
}

// testerWaits reports whether the test's own goroutine waits for a lock.
func testerWaits(h *holding, all *map[uint64]goroutine) bool {
	if *all == nil {
		*all = goroutines()
	}
	return slices.ContainsFunc(h.waiters, func(id uint64) bool { return (*all)[id].isTest })
}

// testerStacks tells where the test's own goroutine is, and each other of the test's that is inside the student's code.
func testerStacks() (stacks []wire.Goroutine) {
	for _, g := range goroutines() {
		if g.isTest && len(g.stack) > 0 {
			stacks = tally(stacks, "runs the test, and "+g.doing(), g.stack)
		} else if g.source != "" && strings.Contains(g.stack[len(g.stack)-1], "_test.go:") {
			stacks = tally(stacks, "was started by the test, and "+g.doing(), g.stack)
		}
	}
	slices.SortFunc(stacks, func(a, b wire.Goroutine) int { return slices.Compare(a.Stack, b.Stack) })
	return stacks
}

func tally(all []wire.Goroutine, doing string, stack []string) []wire.Goroutine {
	i := slices.IndexFunc(all, func(g wire.Goroutine) bool { return g.Doing == doing && slices.Equal(g.Stack, stack) })
	if i < 0 {
		return append(all, wire.Goroutine{Count: 1, Doing: doing, Stack: stack})
	}
	all[i].Count++
	return all
}

// goroutine is one of a stack dump.
type goroutine struct {
	state  string
	stack  []string
	source string // the innermost line of the student's
	isTest bool
}

func (g goroutine) doing() string {
	for _, state := range [][2]string{
		{"chan send", "waits to send on a channel"}, {"chan receive", "waits to receive from a channel"},
		{"select", "waits in a select"}, {"sync.Cond", "waits for a condition"}, {"sync.WaitGroup", "waits for a WaitGroup"},
		{"sync.", "waits for a lock"}, {"sleep", "sleeps or is in a loop"},
	} {
		if strings.HasPrefix(g.state, state[0]) {
			return state[1]
		}
	}
	return "is running"
}

var (
	stackHeading = regexp.MustCompile(`^goroutine (\d+) \[([^\]]*)`)
	stackFrame   = regexp.MustCompile(`(?m)^\S*?([^./\s]+(?:\.func[\d.]+)?)\([^()\n]*\)\n\t(.+):(\d+)`)
)

func goroutines() map[uint64]goroutine {
	dump := make([]byte, min(runtime.NumGoroutine()*2<<10, 64<<20))
	all := map[uint64]goroutine{}
	for text := range strings.SplitSeq(string(dump[:runtime.Stack(dump, true)]), "\n\n") {
		heading := stackHeading.FindStringSubmatch(text)
		if heading == nil {
			continue
		}
		g := goroutine{state: heading[2], isTest: strings.Contains(text, "\ntesting.tRunner(")}
		for _, frame := range stackFrame.FindAllStringSubmatch(text, -1) {
			if student, inLab := labFiles[frame[2]]; inLab && !strings.HasSuffix(frame[2], "/labrpc.go") {
				line, _ := strconv.Atoi(frame[3]) // digits
				if g.stack = append(g.stack, frame[1]+" at "+place(frame[2], line)); student && g.source == "" {
					g.source = place(frame[2], line)
				}
			}
		}
		id, _ := strconv.ParseUint(heading[1], 10, 64) // digits
		all[id] = g
	}
	return all
}
