//go:build !js

package hashicorp

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

func TestItVerifiesClean(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	ctx, stop := context.WithCancel(t.Context())
	var clients sync.WaitGroup
	defer clients.Wait()
	defer stop()
	for id := range size {
		clients.Go(func() {
			for i := 0; ctx.Err() == nil; i++ {
				c.try(id, []string{"get", "put"}[i%2])
				time.Sleep(5 * time.Millisecond)
			}
		})
	}

	for range 3 {
		// The leader is cut off with a follower, and its client goes on calling.
		old := c.write()
		c.split(old, (old+1)%size)
		c.write()
		c.split()

		// A follower misses entries that the others then compact.
		behind := (c.write() + 1) % size
		c.crash(behind)
		for range 5 {
			c.write()
		}
		for _, n := range c.nodes {
			c.await("a snapshot", func() bool { return n == nil || n.Snapshot().Error() == nil })
		}
		c.restart(behind)

		c.restart(c.write())
	}
	for id := range size {
		c.crash(id)
	}
	for id := range size {
		c.restart(id)
	}
	c.write()
	stop()
	clients.Wait()

	run, report := c.verify()
	for _, v := range report.Violations {
		t.Errorf("line %d: %s: %s", v.Line, v.Invariant, v.Message)
	}
	for _, id := range []string{"election-safety", "log-matching", "leader-completeness", "state-machine-safety", "linearizability", "vote-quorum", "commit-quorum"} {
		if report.Verdict != check.OK || slices.Contains(report.Unchecked, id) {
			t.Errorf("the verdict is %s, and of %s: %v", report.Verdict, id, report.Why[id].Wording)
		}
	}
	installed := slices.ContainsFunc(tracetest.Events(run), func(e trace.Event) bool { return e.Kind == trace.Snapshot && e.Installed && !e.Restored })
	if !slices.ContainsFunc(tracetest.Events(run), func(e trace.Event) bool { return e.Kind == trace.Apply && e.Installed }) {
		t.Error("no state machine took a snapshot")
	}
	if s := report.Summary; !installed || s.Leaders < 5 || s.Nodes[0].Restarts == 0 || s.Returns < 20 {
		t.Errorf("the run showed too little: a snapshot installed is %v, and %+v", installed, s)
	}
}

func TestAStoreThatForgetsIsCaught(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	c.write()
	c.split(3, 4)
	c.write() // on 0, 1 and 2 alone

	c.crash(2)
	c.format(2)
	c.split(0, 1)
	c.restart(2)
	c.write() // by a leader that lacks it

	_, report := c.verify()
	for _, v := range report.Violations {
		t.Logf("line %d: %s: %s", v.Line, v.Invariant, v.Message)
	}
	// Which harm follows depends on the terms in which the elections fall.
	harm := slices.ContainsFunc(report.Violations, func(v check.Violation) bool { return v.Class == check.Safety })
	if !harm || report.Violations[0].Invariant != "term-monotonic" {
		t.Error("want the lost term as the first warning, and harm after it")
	}
}
