package fuzz

import (
	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
)

// mix is a run's character. Each run leaves most kinds of move out altogether:
// a bug that needs three of one kind in a row hides in a run that has them all.
type mix struct {
	weights     []int // for each of moves
	triggers    []trigger
	types       []string // of the messages so far
	occurred    [moments]int
	budget      int  // of actions
	settleRate  int  // the percentage of moves after which the cluster comes to rest
	probeRate   int  // the percentage of moves that probe, while two nodes believe they lead
	rareUpTo    int  // a type of message is rare until more than so many have been sent
	releaseRate int  // the percentage of moves that release, while messages are held
	phases      int  // of steady load; with 0, the only requests are those of moves
	reacting    bool // a trigger is under way
	replacing   bool // and so is the replacement of a node
}

// theme is a family of moves that only find something when they come together.
type theme int

const (
	noTheme      theme = iota
	membership         // spare nodes, and changes that bring them in
	lateMessages       // unusual messages, which arrive long after they were sent
	catchingUp         // nodes that fall behind a snapshot, and moves in the middle of their return
)

// trigger answers a kind of moment with a move, some of the times that it occurs.
type trigger struct {
	on      moment // or anyRare
	move    *move
	percent int
	left    int
}

// anyRare stands for the sending of any type of message that the run has hardly seen.
const anyRare = moments

func (x *trigger) answers(a aim) bool {
	return x.left > 0 && (x.on == a.moment || x.on == anyRare && a.rare)
}

// notice keeps the moments that some trigger answers.
func (r *run) notice(e *trace.Event, before *trace.State) {
	m := r.momentOf(e, before)
	if m == noMoment {
		return
	}
	r.occurred[m]++
	a := aim{moment: m, node: e.Node, message: e.Msg, rare: m >= sent && e.Msg.Client == "" && r.occurred[m] <= r.rareUpTo && r.occurred[committed] > 0}
	for i := range r.triggers {
		if r.triggers[i].answers(a) {
			r.seen = append(r.seen, a)
			return
		}
	}
}

func (r *run) drawMix(s *sim.Settings) {
	r.budget, r.settleRate = among(r.dice, 12, 20, 30, 45, 80), among(r.dice, 30, 60, 90)
	r.probeRate, r.rareUpTo = among(r.dice, 0, 30, 70), among(r.dice, 1, 1, 4)
	breadth, withBasics := among(r.dice, 5, 15, 30, 50), among(r.dice, 0, 1, 1)
	theme := among(r.dice, noTheme, noTheme, noTheme, membership, membership, lateMessages, lateMessages, catchingUp)
	for _, m := range allMoves() {
		weight := 0
		if r.chance(max(breadth, withBasics*m.minShare)) {
			weight = among(r.dice, 1, 2, 4)
		}
		if m.minShare == 100 || theme != noTheme && m.theme == theme {
			weight += among(r.dice, 1, 2, 4)
		}
		r.weights = append(r.weights, weight)
	}

	r.releaseRate = 30
	switch theme {
	case membership:
		r.drawMembership(s)
		// A program may take up a change only once it is committed, which an earlier fault would prevent.
		if !s.Raft.Profile().InProcess {
			r.triggers = append(r.triggers, trigger{on: reconfigured, move: &move{do: (*run).partition}, percent: 30, left: 2})
		}
	case lateMessages:
		late := among(r.dice, &move{do: (*run).hold}, &move{do: (*run).hold}, &move{do: (*run).keepCopy})
		r.triggers = append(r.triggers, trigger{on: anyRare, move: late, percent: among(r.dice, 50, 100), left: 8})
		r.releaseRate = among(r.dice, 15, 100, 100)
	case catchingUp:
		s.SnapshotThreshold, s.ChunkSize = among[uint64](r.dice, 1, 2, 3, 4), among[uint64](r.dice, 4, 8)
		strike := among(r.dice, (*run).elect, (*run).transfer, onNode("restart"), (*run).anyMove)
		r.triggers = append(r.triggers, trigger{on: anyRare, move: &move{do: strike}, percent: among(r.dice, 50, 100), left: 4})
	case noTheme:
	}
	if r.chance(6) {
		r.phases = among(r.dice, 1, 1, 2, 3)
		if r.drawLoad(s); theme != membership && r.chance(30) {
			r.drawMembership(s)
		}
	}
	for range among(r.dice, 0, 0, 1, 2, 2, 3, 4) {
		x := trigger{on: 1 + moment(r.IntN(int(moments)-1)), percent: among(r.dice, 20, 50, 100), left: among(r.dice, 1, 2, 4, 8)}
		if r.chance(50) {
			x.on = among(r.dice, elected, committed, voted, anyRare, anyRare)
		}
		for x.move == nil || x.move.onMessage && x.on < sent || !x.move.onMessage && x.on >= sent && r.chance(90) {
			x.move = &allMoves()[r.IntN(len(allMoves()))]
		}
		r.triggers = append(r.triggers, x)
	}
}

// play is the whole of a run.
func (r *run) play() {
	r.elect(aim{})
	if r.phases == 0 {
		r.disturb()
	}
	for range r.phases {
		r.loadPhase()
	}
	r.triggers = nil
	r.healAndWait()
}

// disturb makes moves until the budget is spent.
func (r *run) disturb() {
	for r.actions < r.budget && !r.over() && !r.backlogged() {
		r.pause()
		r.actions++ // also when the move finds nothing to do
		switch {
		case leaders(r.state()).Len() > 1 && r.chance(r.probeRate):
			r.probe(aim{})
		case r.held > 0 && r.chance(r.releaseRate):
			r.release(aim{})
		case !r.settings.Raft.Profile().Can("no-op") && r.chance(5):
			r.failOver() // where a run can go without no-ops, that reaches the same state
		case r.settings.Raft.Profile().Calls && r.chance(5):
			r.comeBack()
		default:
			r.anyMove(aim{})
		}
	}
	r.pause()
}

// backlogged reports whether a log is so long that repairing another, at one
// entry a round trip, would take up the time that the progress check allows.
func (r *run) backlogged() bool {
	const longest = 30
	s := r.cluster.Settings()
	return (s.MaxEntries <= 2 || s.Backtracking == sim.ByStep) &&
		r.state().Where(func(n *trace.Node) bool { return n.Log.LastIndex() > longest }) != 0
}

func (r *run) anyMove(a aim) { allMoves()[r.weighted(r.weights)].do(r, a) }

// pause lets time pass between two moves: until all is quiet, or only so long
// that the next move strikes in the middle of things.
func (r *run) pause() {
	s := r.cluster.Settings()
	switch {
	case r.chance(12):
		r.wait(r.upTo(2 * s.Timeout.Max))
	case r.chance(r.settleRate):
		r.settle()
	case r.chance(70):
		r.wait(r.upTo(4 * s.Delay.Max))
	}
}

func (r *run) upTo(most trace.Time) trace.Time { return ms * trace.Time(1+r.Int64N(int64(most/ms))) }

func (r *run) wait(d trace.Time) { r.runUntil(d, func() bool { return false }) }

func (r *run) settle() { r.settleOr(func() bool { return false }) }

func (r *run) settleOr(done func() bool) {
	r.runUntil(r.cluster.Settings().Timeout.Max, func() bool { return r.cluster.Settled() || done() })
}

// react runs the triggers for the moments that have just occurred.
func (r *run) react() {
	if len(r.seen) == 0 || r.reacting {
		return
	}
	r.reacting = true
	for _, a := range r.seen {
		for i := range r.triggers {
			if x := &r.triggers[i]; x.answers(a) && r.chance(x.percent) {
				x.left--
				x.move.do(r, a)
				break
			}
		}
	}
	r.seen, r.reacting = r.seen[:0], false
}
