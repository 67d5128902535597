// Package check judges a run of Raft by its events alone, as they stream past.
//
// Each invariant has a file of its own. They share a record of who led and
// voted in each term (terms.go) and of what is committed (ledger.go). The
// package knows no implementation of Raft, so that no bug of one can hide here.
package check

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Class says how bad a breach is.
type Class uint8

// The classes of check.
const (
	Safety   Class = iota // a breach is harm
	Warning               // a breach can lead to harm
	Liveness              // the cluster failed to get on with its work
)

func (c Class) String() string { return [...]string{"safety", "warning", "liveness"}[c] }

// Info names a check.
type Info struct {
	ID, Title string
	Class     Class
}

// invariant is one check.
type invariant struct {
	Info
	// needs are the facts without which observe could raise a false alarm.
	needs trace.Facts
	// reads are the aspects about which a doubt keeps the check from passing.
	reads trace.Aspects
	// observe sees each event of these kinds, once it is folded in, until it fails.
	kinds   []trace.Kind
	observe func(*Checker, *trace.Event)
	// atEnd judges what is still open, as if the run ended here. It changes no record.
	atEnd func(*Checker)
	// lacks tells why the run so far does not let the check pass, or gives nil.
	lacks func(*Checker) *words.Wording
}

var invariants = []*invariant{
	&electionSafety, &leaderAppendOnly, &logMatching, &leaderCompleteness, &stateMachineSafety,
	&linearizability, &exactlyOnce,
	&singleVote, &termMonotonic, &voteQuorum, &commitQuorum, &commitKept, &ackMatches, &durableReply,
	&applyOrder, &snapshotPrefix, &configOverlap,
	&progress,
}

// causesFirst is the order in which the checks see an event: a warning comes
// before the harm that it explains.
var causesFirst = slices.SortedStableFunc(slices.Values(invariants), func(a, b *invariant) int { return cmp.Compare(b.Class, a.Class) })

// observers has, for each kind of event, a bit for each of causesFirst that reads it.
var observers = func() (sets [trace.Kinds]uint32) {
	for i, inv := range causesFirst {
		for _, kind := range inv.kinds {
			sets[kind] |= 1 << i
		}
	}
	return sets
}()

// All lists the checks: safety, then warnings, then liveness.
func All() []Info {
	all := make([]Info, len(invariants))
	for i, inv := range invariants {
		all[i] = inv.Info
	}
	return all
}

// Checker checks one run.
type Checker struct {
	header trace.Header
	state  *trace.State
	seen   [trace.Kinds]int // how many events there were of each kind

	// now is the event being checked. If that can change a node, node is the
	// node and before is what it was.
	now    moment
	node   *trace.Node
	before trace.Node

	active     uint32 // a bit for each invariant that can be checked and still holds
	skipped    []*invariant
	observing  *invariant
	breach     *Violation
	violations []Violation
	doubts     map[string]Step // by the ID of the check
	// obscured has, for a reason why the trace shows too little, the doubt that may be its cause.
	obscured map[*words.Wording]Step

	nodes []nodeRecord // node id is nodes[id-1]
	terms termTable
	// showsReplies says that the trace has shown a reply that grants or refuses a vote.
	showsReplies bool
	unlabelled   *moment // the first snapshot without a term
	ledger       ledger
	// memberships are those that the trace announced for the whole cluster, in order.
	memberships []trace.Config
	tally       tally

	sources sourceTable
	test    *Test

	applies  applyRecord
	history  history
	requests requestRecord
	progress progressRecord
}

// nodeRecord is what the checks remember of a node beyond its present state.
type nodeRecord struct {
	leadership *leadership // while it leads
	canvass    canvass
	restarts   int
	lives      lives
	hiddenLog  *Step // why its log is unknown, while it is
	past       nodePast
	rejections rejections

	termFloor  uint64 // the highest term that it must not forget
	sentInTerm uint64 // its term when it last sent a message
	election   election
	openCommit openCommit
	applier    applier
	digest     uint32 // of its state machine
	drops      []drop
	progress   nodeProgress
}

// New returns a Checker for the run that h describes.
func New(h trace.Header) *Checker {
	c := &Checker{header: h, state: trace.NewState(h.Facts)}
	for i, inv := range causesFirst {
		if h.Facts.Has(inv.needs) {
			c.active |= 1 << i
		}
	}
	return c
}

// Run checks a whole run.
func Run(t *trace.Trace) (Report, error) {
	c := New(t.Header)
	for _, e := range t.All() {
		if err := c.Add(e); err != nil {
			return Report{}, err
		}
	}
	return c.Report(), nil
}

// Header describes the run.
func (c *Checker) Header() trace.Header { return c.header }

// State returns the cluster after the events so far. The caller must not change it.
func (c *Checker) State() *trace.State { return c.state }

// Violations returns the first breach of each invariant so far, in order.
// Only Report searches for a breach of linearizability.
func (c *Checker) Violations() []Violation { return c.violations }

// Add checks the run's next event. It fails only if the event makes no sense
// (see trace.State.Fold); what was found before can still be reported.
func (c *Checker) Add(e *trace.Event) error {
	changesNode := (trace.Term <= e.Kind && e.Kind <= trace.Restart || e.Kind == trace.Wipe) && e.Node != 0 && int(e.Node) <= len(c.nodes)
	if changesNode {
		c.node = c.state.Node(e.Node)
		c.before = *c.node
	}
	if err := c.state.Fold(e); err != nil {
		return err
	}
	c.seen[e.Kind]++
	c.now.time, c.now.event, c.now.file, c.now.line, c.now.source = e.Time, int32(c.state.Events), e.File, e.Line, 0
	if e.Source != "" {
		c.now.source = c.sources.number(e.Source)
	}
	switch {
	case changesNode:
		c.recordLife(e)
		c.recordTerms(e)
		c.recordApply(e)
		c.recordCommit(e)
		c.recordPast(e)
	case e.Kind == trace.Send:
		c.showsReplies = c.showsReplies || answersCandidate(e.Msg)
	case e.Kind == trace.Deliver:
		c.recordGrant(e.Msg)
	case e.Kind == trace.Boot:
		c.nodes = append(c.nodes, nodeRecord{})
	case e.Kind == trace.Cluster:
		c.recordMembership(e)
	case e.Kind == trace.Unsure:
		c.takeDoubt(e)
	case e.Kind == trace.Failure:
		c.recordFailure(e)
	case e.Kind == trace.Result:
		c.test = &Test{e.Text, e.Fields}
	}
	c.count(e)

	for set := observers[e.Kind] & c.active; set != 0; set &= set - 1 {
		i := bits.TrailingZeros32(set)
		c.observing = causesFirst[i]
		if c.observing.observe(c, e); c.breach != nil && c.convict(c.observing, c.now) {
			c.active &^= 1 << i
		}
	}
	return nil
}

// fail reports a breach, at the present event, of the invariant that is
// observing it. The logs are those that the nodes have now.
func (c *Checker) fail(message words.Phrase, index uint64, nodes ...trace.NodeID) *Violation {
	v := &Violation{Message: message, Index: index}
	for _, id := range nodes {
		if !slices.Contains(v.Nodes, id) {
			v.Nodes = append(v.Nodes, id)
			v.Logs = append(v.Logs, c.logOf(id, c.state.Node(id).Log, c.now))
		}
	}
	c.breach = v
	return v
}

// failWithLogs is fail for a breach that shows in logs as they once were.
func (c *Checker) failWithLogs(message words.Phrase, index uint64, logs ...NodeLog) *Violation {
	v := c.fail(message, index)
	v.Logs = logs
	for _, l := range logs {
		if !slices.Contains(v.Nodes, l.Node) {
			v.Nodes = append(v.Nodes, l.Node)
		}
	}
	return v
}

func (c *Checker) logOf(id trace.NodeID, l trace.Log, at moment) NodeLog {
	return NodeLog{Node: id, Name: c.state.Name(id), Log: l, Event: int(at.event)}
}

// file completes a violation and puts it in its place among the others.
func (c *Checker) file(inv *invariant, v *Violation, at moment) {
	v.Invariant, v.Class = inv.ID, inv.Class
	v.Event, v.Time, v.File, v.Line, v.Source = int(at.event), at.time, c.fileName(at), int(at.line), c.sources.name(at.source)
	c.tell(v, at)
	c.violations = append(slices.Clip(c.violations), *v)
	slices.SortStableFunc(c.violations, func(a, b Violation) int { return cmp.Compare(a.Event, b.Event) })
}

func (c *Checker) has(f trace.Facts) bool             { return c.header.Facts.Has(f) }
func (c *Checker) record(id trace.NodeID) *nodeRecord { return &c.nodes[id-1] }

// sent returns the message of a Send if a node really sent it to a node, or nil.
func sent(e *trace.Event) *trace.Message {
	if m := e.Msg; e.Kind == trace.Send && !m.Forged && m.From != 0 && m.To != 0 {
		return m
	}
	return nil
}

func isGrant(m *trace.Message) bool { return m.OK && m.Type == trace.RequestVoteReply }

func isAck(m *trace.Message) bool {
	return m.OK && (m.Type == trace.AppendEntriesReply || m.Type == trace.InstallSnapshotReply)
}
