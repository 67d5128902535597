package jsonl

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	lineOfTheDead = words.Get("omitted.stale")
	lineWhileDown = words.Get("omitted.down")

	deadLeader   = words.Get("doubt.dead-leader")
	instanceBack = words.Get("doubt.instance-back")
	notRecovered = words.Get("doubt.recovered")
	restartApart = words.Get("doubt.restart-apart")

	commitWentBack = words.Get("doubt.commit-fell")
	termWentBack   = words.Get("doubt.term-fell")
	appliedAgain   = words.Get("doubt.applied-again")
)

// life is what a node has shown of its crashes and restarts.
type life struct {
	down      bool
	lingers   answer // it goes on printing after its crash
	restoring bool   // from a restart through the next state
	instance  string
	killed    map[string]bool
	led       map[uint64]bool // the terms in which it has been the leader
	diedIn    uint64          // its term when its last life ended
	// comebacks counts the states of killed instances since its last line that was
	// read. The first of them is at cameBack.
	comebacks int
	cameBack  place
	// statesIn and restartsIn are the files of its latest such lines, counted from 1.
	statesIn, restartsIn int32
	// identified says that this line and an earlier one both have an instance.
	identified bool
	// taken is the last index that its state machine took, as an entry or a snapshot.
	// If it led then, tookAsLeader is its term.
	taken, tookAsLeader uint64
	// replayed are a leader's applies from the one at which that index fell.
	replayed []trace.Event
}

// instance is one life of a node.
type instance struct{ group, node, value string }

// node returns what a node has printed, which may be nothing yet.
func (r *reader) node(id trace.NodeID) *node {
	if r.nodes[id] == nil {
		r.nodes[id] = &node{id: id, place: place{r.line.File, r.line.Number}, life: life{led: map[uint64]bool{}}}
	}
	return r.nodes[id]
}

// speaker returns the node that printed the line, or nil if the line is to be
// skipped. It restarts a node that is seen to be in a new life.
func (r *reader) speaker(kind trace.Kind) *node {
	value := r.text(r.f[keyInstance])
	if value != "" && len(r.retired) > 0 && r.isRetired(&r.f) && !r.reusesInstances.to(r.numbersInstancesAnew) {
		return r.skip(lineOfTheDead)
	}
	id := r.nodeID("node", r.f[keyNode])
	if id == 0 {
		return nil
	}
	n := r.node(id)
	renewed, acts := false, kind != trace.Restart && kind != trace.Wipe
	n.identified = value != "" && n.instance != ""
	switch {
	case value == "":
		if n.down && acts && kind != trace.Deliver && n.lingers.to(func() bool { return r.restartsLater(n) }) {
			r.watchTheDead(n, kind)
			return r.skip(lineWhileDown)
		}
	case n.killed[value] || n.down && value == n.instance && acts:
		r.watchTheDead(n, kind)
		return r.skip(lineOfTheDead)
	case n.instance != "" && value != n.instance:
		if n.killed == nil {
			n.killed = map[string]bool{}
		}
		n.killed[n.instance], renewed = true, !n.restoring
		fallthrough
	default:
		n.instance = value
	}
	if kind != trace.Restart && (renewed || n.down && kind == trace.Term) {
		r.restart(n)
	}
	n.comebacks = 0
	return n
}

func (r *reader) skip(why *words.Wording) *node {
	r.Stale++
	r.line.PassOver(why, nil)
	return nil
}

// watchTheDead looks at a line that is skipped. A killed node is cut off: it may
// stand for election again and again, but it wins none and follows nobody.
func (r *reader) watchTheDead(n *node, kind trace.Kind) {
	role, _ := roleNamed(r.f[keyRole].GetStringBytes())
	if kind != trace.Term || role == trace.Candidate || role == trace.PreCandidate {
		return
	}
	term, given := text.Whole(r.f[keyTerm])
	if !given {
		term = n.diedIn
	}
	if role == trace.Leader && !n.led[term] {
		r.doubt(trace.Incomplete, trace.Roles|trace.Votes, deadLeader, r.called(n.id), term)
	}
	if n.comebacks++; n.comebacks == 1 {
		n.cameBack = place{r.line.File, r.line.Number}
	}
}

// doubtComeback is for a node that is up at the end of a run. One last state of a
// killed instance may be a step that was under way.
func (r *reader) doubtComeback(n *node) {
	if n.comebacks > 1 && !n.down {
		r.doubtAt(n.cameBack, trace.AllAspects&^trace.Calls, instanceBack.With(r.called(n.id)))
	}
}

// doubtRecovery is for the first state after a restart, which should tell all
// that the node had to keep. Its next line may tell the rest.
func (r *reader) doubtRecovery(n *node, s *printedState) {
	var missing trace.Aspects
	if n.term != 0 {
		missing |= trace.Terms
	}
	if n.vote != 0 && s.term == n.term {
		missing |= trace.Votes
	}
	if r.dumpsEntries && n.log.end() > max(n.log.snapshot, n.log.base) {
		missing |= trace.Logs
	}
	if missing &= n.printed &^ s.given; missing == 0 {
		return
	}
	var next fields
	for k, f := range r.aheadOf(n) {
		if k.name == "state" {
			next = *f
		}
		break
	}
	for _, field := range stateFields {
		if missing&field.about == 0 || next[field.key] != nil {
			continue
		}
		if r.doubt(trace.Incomplete, field.about, notRecovered, r.called(n.id), field.name); field.about == trace.Logs {
			r.emit(n, trace.NewDoubt(trace.LeftOut, trace.Logs, notRecovered.With(r.called(n.id), field.name)))
		}
	}
}

// noteFile records in which file a node's states or restarts are.
func (r *reader) noteFile(n *node, file *int32) {
	*file = r.line.File + 1
	r.announcedApart = r.announcedApart || n.statesIn != 0 && n.restartsIn != 0 && n.statesIn != n.restartsIn
}

// restartsLater reports whether a node that prints while it is down has its
// restart line still to come. If not, the line itself shows that it is up.
func (r *reader) restartsLater(n *node) bool {
	for k := range r.aheadOf(n) {
		if k.name == "restart" || k.name == "crash" {
			return k.name == "restart"
		}
	}
	return r.announced
}

func (r *reader) instanceOf(f *fields) instance {
	name := r.words.String(r.nameOf(f))
	return instance{r.group, name, r.text(f[keyInstance])}
}

// isRetired reports whether a line has the instance that its node had in an earlier run.
func (r *reader) isRetired(f *fields) bool {
	_, retired := r.retired[r.instanceOf(f)]
	return retired
}

// numbersInstancesAnew is asked at the first line with a retired instance. That is
// left over from an earlier run if the nodes of this one have new instances.
func (r *reader) numbersInstancesAnew() bool {
	hadOne := func(name string) bool {
		_, had := r.retired[instance{r.group, name, ""}]
		return had
	}
	startsAgain := func(k *kind, f *fields) bool {
		term, hasTerm := text.Whole(f[keyTerm])
		return k.name == "state" && hasTerm && term < r.retired[r.instanceOf(f)]
	}
	for n := range r.speakers() {
		if n.instance != "" && hadOne(r.run.Name(n.id)) {
			return false
		}
	}
	if startsAgain(kindOf(&r.f), &r.f) {
		return true
	}
	met := map[string]bool{r.instanceOf(&r.f).node: true}
	for k, f := range r.ahead() {
		i := r.instanceOf(f)
		term, hasTerm := text.Whole(f[keyTerm])
		switch {
		case i.value == "" || !hadOne(i.node):
		case r.isRetired(f) && startsAgain(k, f):
			return true
		case r.isRetired(f):
			met[i.node] = true
		case !met[i.node] || hasTerm && term == 0:
			return false
		}
	}
	return true
}

// retireInstances also notes, under the empty instance, that the node had one.
func (r *reader) retireInstances() {
	for n := range r.speakers() {
		if name := r.run.Name(n.id); n.instance != "" {
			for old := range n.killed {
				r.retired[instance{r.group, name, old}] = 0
			}
			r.retired[instance{r.group, name, n.instance}], r.retired[instance{r.group, name, ""}] = n.term, 0
		}
	}
}

func (r *reader) crash(n *node) {
	r.flushApplies(n)
	n.down, n.diedIn, n.role, n.lingers = true, n.term, trace.Follower, answer{}
	r.emit(n, trace.Event{Kind: trace.Crash})
}

func (r *reader) announceRestart(n *node) {
	r.announced = true
	r.noteFile(n, &n.restartsIn)
	r.restart(n)
}

func (r *reader) restart(n *node) {
	r.flushApplies(n)
	n.down, n.diedIn, n.restoring, n.role, n.peers = false, n.term, true, trace.Follower, nil
	n.commit, n.reported, n.applied, n.taken, n.log.sure = 0, 0, 0, 0, n.log.snapshot
	r.emit(n, trace.Event{Kind: trace.Restart})
}

func (r *reader) wipe(n *node) {
	r.flushApplies(n)
	n.taken = 0
	*n = node{id: n.id, place: n.place, stated: true, printed: n.printed, leftOut: n.leftOut, life: n.life}
	r.emit(n, trace.Event{Kind: trace.Wipe})
}

// mayRestartSilently reports whether an index that falls on this line may mean a restart.
func (r *reader) mayRestartSilently(n *node) bool {
	return (!r.announced || r.announcedApart) && !n.identified
}

// allowRestart is for a state that may show a node after a restart which nothing announced.
func (r *reader) allowRestart(n *node, s *printedState) {
	if !r.mayRestartSilently(n) || n.restoring {
		return
	}
	if len(n.replayed) > 0 {
		r.maybeRestart(n, trace.Applies, appliedAgain.With(r.called(n.id), n.replayed[0].Index, n.taken))
		n.restoring = true
	}
	if s.term < n.term {
		r.maybeRestart(n, trace.Terms, termWentBack.With(r.called(n.id), n.term, s.term))
		n.restoring = true
	}
	if s.commit < n.commit {
		r.maybeRestart(n, trace.Commits, commitWentBack.With(r.called(n.id), n.commit, s.commit))
		// It fell before the log changed, so it does not cover the new entries.
		n.restoring = true
		r.setCommit(n, s.commit, true)
	}
}

func (r *reader) maybeRestart(n *node, about trace.Aspects, why words.Phrase) {
	n.applied, n.taken, n.log.sure = 0, 0, n.log.snapshot
	if r.announcedApart {
		why = restartApart.With(r.called(n.id))
	}
	r.emit(n, trace.NewDoubt(trace.MaybeRestart, about, why))
}
