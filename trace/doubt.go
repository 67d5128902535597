package trace

import "github.com/raft-playground/raft-playground/trace/words"

// Aspects are the parts of a run that a trace can show. The bits are part of
// the file format.
type Aspects uint32

// The aspects.
const (
	Terms    Aspects = 1 << iota
	Roles            // who leads, stands or follows
	Votes            // for whom each node voted
	Logs             // the index and term of each entry
	Data             // what the entries hold
	Commits          // commit indexes
	Applies          // what reached the state machines
	Calls            // what clients asked and were told
	Voters           // the membership
	Everyone         // that the trace has all the nodes, and only those of one cluster
	StepDown         // that a leader stepped down before it lost entries
	Applied          // that each apply ran the committed entry
	Digests          // what the state machines held

	// AllAspects also covers those of a later release.
	AllAspects = ^Aspects(0)
)

// Effect says what a Doubt means for the checks. The numbers are part of the
// file format.
type Effect uint8

// The effects.
const (
	// Incomplete: the events may hide a violation, so a check that reads these
	// aspects cannot pass. A violation that they do show is real.
	Incomplete Effect = iota
	// Misleading: from here on the events may also show a violation that did not
	// happen, so such a check stops.
	Misleading
	// LeftOut: the node does not show this aspect, until its next event about it.
	LeftOut
	// MaybeRestart: the node went back to an earlier state, and nothing says that
	// it restarted. A check that only a restart satisfies cannot pass.
	MaybeRestart
)

// Doubt is a point at which the input has two readings. The events follow the
// reading that is kinder to the program, and the Doubt keeps the checks from
// passing on it.
type Doubt struct {
	Effect Effect
	About  Aspects
	// Reason and Args are a sentence that gives both readings, and what would
	// settle the matter.
	Reason string
	Args   []Field
}

// NewDoubt returns the event that raises a doubt.
func NewDoubt(effect Effect, about Aspects, why words.Phrase) Event {
	args := make([]Field, len(why.Args))
	for i, arg := range why.Args {
		args[i] = Field{arg.Name, arg.Value}
	}
	return Event{Kind: Unsure, Doubt: &Doubt{effect, about, why.ID, args}}
}

var laterDoubt = words.Get("doubt.later")

// Why returns the sentence.
func (d *Doubt) Why() words.Phrase {
	if w := words.Find(d.Reason); w != nil {
		why, _ := w.From(func(name string) (string, bool) { return Lookup(d.Args, name) })
		return why
	}
	return laterDoubt.With(Clip(d.Reason, 60))
}
