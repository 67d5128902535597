//go:build with_tla

package etcdtrace

import (
	"flag"
	"math/rand/v2"
	"testing"
	"testing/synctest"

	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

var seeds = flag.Uint64("seeds", 40, "how many runs of etcd to check")

func verify(t *testing.T, seed uint64, c *cluster) check.Report {
	t.Helper()
	c.Rand = rand.New(rand.NewPCG(seed, 0))
	// When it traces, the library sleeps before each message. Here that takes no time.
	synctest.Test(t, func(*testing.T) {
		// The library panics on some of the harm that a hasty host does.
		if c.hasty {
			defer func() { _ = recover() }()
		}
		c.start()
		for range 4000 {
			c.step()
		}
	})
	var runs tracetest.Runs
	if _, err := load.Read("etcd", &c.trace, &runs, load.Options{}); err != nil {
		t.Fatal(err)
	}
	report, err := check.Run(runs[0])
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestCorrectHostsAreNeverViolated(t *testing.T) {
	var committed, leaders, complete uint64
	for seed := range *seeds {
		r := verify(t, seed, &cluster{async: seed%8 != 7, preVote: seed%2 == 0, reconfigures: seed%3 == 0})
		for _, v := range r.Violations {
			t.Errorf("seed %d, line %d: %s: %s", seed, v.Line, v.Invariant, v.Message)
		}
		committed, leaders = committed+r.Summary.Committed, leaders+uint64(r.Summary.Leaders)
		if r.Why["log-matching"].Wording == nil {
			complete++
		}
	}
	t.Logf("%d runs committed %d entries under %d leaders; in %d every log was known", *seeds, committed, leaders, complete)
	if committed < 10**seeds || leaders < 3**seeds || complete < *seeds*3/4 {
		t.Error("the runs showed too little")
	}
}

func TestHostsThatReplyBeforeTheyStoreAreCaught(t *testing.T) {
	const runs = 10
	caught := 0
	for seed := range uint64(runs) {
		if verify(t, seed, &cluster{async: true, hasty: true}).Verdict == check.Violated {
			caught++
		}
	}
	if caught < runs/2 {
		t.Errorf("caught in only %d of %d runs", caught, runs)
	}
}
