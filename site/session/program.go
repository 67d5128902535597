package session

// This file lets a session drive a user's program in place of our own Raft. Two
// things differ. A live run holds a process, so it has to be closed. And a program
// may not repeat a run, so its events are never dropped in order to make them again.

import (
	"errors"
	"reflect"
	"slices"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	_ = handle("resume", (*Session).resume)
	_ = handle("scenarios", (*Session).scenarios)
)

// program is a user's Raft, with those runs of one session that hold a process.
type program struct {
	sim.Raft
	command string
	live    []*Run
}

// NewProgramSession returns a session, with no run yet, whose runs are those of
// another Raft. The page shows command, and nothing stores it. Close it after use.
func NewProgramSession(raft sim.Raft, command string) *Session {
	return &Session{program: &program{Raft: raft, command: command}, progress: func([]byte) {}}
}

// Close frees the processes of a program's session.
func (s *Session) Close() { s.program.releaseExcept() }

// raft returns the Raft of the session's new runs.
func (s *Session) raft() sim.Raft {
	if s.program == nil {
		return core.Raft
	}
	return s.program
}

// program returns what makes the run, or nil for our own Raft and for a recording.
func (r *Run) program() *program {
	p, _ := r.settings.Raft.(*program)
	return p
}

// The commands of a program's session: those that need no run, and those that do.
// The others are about our own Raft or about files, and are left to the browser.
var (
	openingCommands = []string{"catalogue", "vocabulary", "scenarios", "resume", "restore", "new", "script", "open.script"}
	drivingCommands = []string{
		"frame", "describe", "seek", "step", "offers", "act", "chaos", "settings", "configure", "branch", "compare",
		"export.msgpack", "export.script", "export.svg", "export.link",
	}
)

// admit returns why the session does not take a command, or nil.
func (s *Session) admit(name string) error {
	switch {
	case s.program == nil || slices.Contains(openingCommands, name):
		return nil
	case !slices.Contains(drivingCommands, name):
		return words.Say("error.program.command", trace.Clip(name, shortText))
	case s.current == nil:
		return words.Say("error.program.no-run")
	}
	return nil
}

// releaseUnseen follows each command, so that however a run came to be dropped,
// only those on the screen hold a process.
func (s *Session) releaseUnseen() {
	if s.program != nil {
		s.program.releaseExcept(s.current, s.compared)
	}
}

func (p *program) releaseExcept(shown ...*branch) {
	p.live = slices.DeleteFunc(p.live, func(r *Run) bool {
		if slices.ContainsFunc(shown, func(b *branch) bool { return b != nil && b.run == r }) {
			return false
		}
		r.released, r.releasedAt = r.script(), r.cluster.Now()
		r.cluster.Close()
		r.cluster = nil
		return true
	})
}

func (r *Run) revivable() bool { return r.released != nil && r.unrepeatable == nil }

// revive gives a branch whose run was released a process again. If the program
// does not repeat that run, the branch keeps it as a recording.
func (b *branch) revive() error {
	r := b.run
	if !r.revivable() {
		return nil
	}
	again, _, err := play(r.released)
	if err != nil {
		return err
	}
	if r.unrepeatable = r.repeatedBy(again, r.events.Len()); r.unrepeatable == nil {
		again.scriptEnd, again.problems, b.run = r.scriptEnd, r.problems, again
	}
	return nil
}

// repeatedBy says where a replay parts from the first n events of a program's run, or returns nil.
func (r *Run) repeatedBy(again *Run, n int) *words.Phrase {
	if r.program() == nil {
		return nil
	}
	same := 0
	for same < min(n, again.events.Len()) && alike(r.events.Event(same+1), again.events.Event(same+1)) {
		same++
	}
	if same == n && same == again.events.Len() {
		return nil
	}
	return new(words.Say("error.program.differs", same+1))
}

func alike(a, b trace.Event) bool {
	if a.Kind == trace.Failure {
		a.Fields, b.Fields = nil, nil // standard error may hold addresses and times of day
	}
	return reflect.DeepEqual(a, b)
}

// roomForBranch returns why the session cannot hold one more run, or nil.
func (s *Session) roomForBranch() error {
	events := 0
	for _, b := range s.branches {
		if b.run != nil && b.run.program() != nil {
			events += b.run.events.Len()
		}
	}
	if len(s.branches) >= maxBranches || events >= MaxEvents {
		return words.Say("error.branches", len(s.branches))
	}
	return nil
}

// resume is for a page that comes back to a session. It reports whether there is a run to show.
func (s *Session) resume(struct{}) (any, error) {
	s.changed()
	return s.current != nil, nil
}

// Scenario is the scenario of a rule.
type Scenario struct {
	ID    string       `json:"id"`
	Title words.Phrase `json:"title"`
	// Refusal says why the session's Raft cannot play it.
	Refusal words.Phrase `json:"refusal,omitzero"`
}

func (s *Session) scenarios(struct{}) (any, error) {
	var all []Scenario
	for _, id := range script.IDs("rules") {
		scenario := Scenario{ID: id, Title: words.Say("rule.name." + id)}
		if _, err := script.Borrow(s.raft(), id); err != nil {
			unable, is := errors.AsType[*sim.UnableError](err)
			if !is {
				return nil, err
			}
			scenario.Refusal = refusal(unable)
		}
		all = append(all, scenario)
	}
	return all, nil
}

func refusal(e *sim.UnableError) words.Phrase {
	switch what := trace.Clip(e.What, longText); {
	case e.Needs != "":
		return words.Say("error.program.unable", what, string(e.Needs))
	case e.Fixed != "":
		return words.Say("error.program.fixed", what, e.Fixed)
	default:
		return words.Say("error.program.built-in", what)
	}
}
