package sim_test

import (
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
)

// brittle is our Raft, in which node 2 panics at a message or an order.
type brittle struct{ sim.Raft }

func (b brittle) Open() (sim.Replicas, error) {
	replicas, err := b.Raft.Open()
	return brittleReplicas{replicas}, err
}

type brittleReplicas struct{ sim.Replicas }

func (b brittleReplicas) New(h *sim.Host, start sim.Start) sim.Replica {
	if h.ID() == 2 {
		return brittleReplica{b.Replicas.New(h, start)}
	}
	return b.Replicas.New(h, start)
}

type brittleReplica struct{ sim.Replica }

func (brittleReplica) Receive(trace.NodeID, any) { panic("boom") }
func (brittleReplica) Obey(*sim.Order) bool      { panic("boom") }

func TestAPanicIsAFindingAndTheOthersGoOn(t *testing.T) {
	for _, first := range []string{"timeout S1", "timeout S2\ntimeout S1"} {
		s, err := script.ParseFor(brittle{core.Raft}, "script", first+"\nwait 100ms\nexpect S2 role = down\nexpect leader = S1")
		if err != nil {
			t.Fatal(err)
		}
		p, err := s.Play(nil)
		if err != nil || len(p.Failures) > 0 {
			t.Fatal(err, p.Failures)
		}
		if got := p.Checker.Violations(); len(got) != 1 || got[0].Invariant != check.Assertion.ID || !strings.Contains(got[0].Message.String(), "boom") {
			t.Errorf("%q gives %v", first, got)
		}
	}
}
