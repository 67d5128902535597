package session

import (
	"io"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Session is one page's runs, and the moment that it shows.
type Session struct {
	program  *program // nil for our own Raft
	branches []*branch
	current  *branch
	compared *branch // or nil
	parting  parting

	// The moment shown: a time, and how many events have happened by then. Those
	// of that very instant may be only partly among them.
	now trace.Time
	at  int
	// focus is the event that the reader stepped to, or 0.
	focus int
	// halted is the check that an action has just violated, until a frame says so.
	halted string

	// worked says that the reader has written the script, or done something to the run.
	worked bool

	chaos *chaos
	// from is the time at the left of the diagram.
	from    trace.Time
	sent    sent
	version int // of frames

	experiments experiments

	input    io.Reader
	files    map[string][]byte // the page's own, for an export
	progress func(json []byte)
}

// branch is one of the session's runs. Of our own Raft's, only those on the screen
// are kept in memory; the others are made again from their recipes.
type branch struct {
	Name   branchName `json:"name"`
	Recipe string     `json:"recipe"`
	// Script is the text that the reader wrote and the run began as, or "".
	// Problems are that text's, in the branch that it made.
	Script   string    `json:"script,omitempty"`
	Problems []failure `json:"problems,omitempty"`
	run      *Run
}

// NewSession returns a session with no run yet. Long commands call progress.
func NewSession(progress func(json []byte)) *Session { return &Session{progress: progress} }

// The first run: its seed has one node time out early and win at once, and it
// opens shortly before that.
const (
	openingSeed = 247
	openingTime = 105 * trace.Millisecond
)

var (
	_ = handle("new", (*Session).start)
	_ = handle("branch", (*Session).switchBranch)
	_ = handle("compare", (*Session).compare)
)

// run returns the run that is shown.
func (s *Session) run() *Run { return s.current.run }

// show replaces all that the session holds with one run, at its start.
func (s *Session) show(r *Run, name words.Phrase) {
	s.current = &branch{Name: nameOf(name), run: r}
	s.branches, s.compared, s.chaos = []*branch{s.current}, nil, nil
	s.from, s.worked = 0, false
	s.changed()
	s.seekTime(0)
}

// changed makes the next frame a whole one.
func (s *Session) changed() {
	s.version++
	s.sent, s.parting = sent{}, parting{}
}

// start opens a fresh cluster, with some lines of set-up.
func (s *Session) start(args struct{ Setup [][]string }) (any, error) {
	settings := sim.Defaults(s.raft())
	settings.Seed = openingSeed
	r, err := restarted(settings, args.Setup)
	if err != nil {
		return nil, err
	}
	s.show(r, words.Say("branch.main"))
	s.advance(openingTime, 0)
	return nil, nil
}

func restarted(settings sim.Settings, setup [][]string) (*Run, error) {
	for _, line := range setup {
		if err := settings.Configure(line...); err != nil {
			return nil, err
		}
	}
	return simulate("", settings, nil, 0)
}

// maxBranches bounds what a reload has to store.
const maxBranches = 50

// addBranch shows a new run, and keeps the one that was shown.
func (s *Session) addBranch(r *Run, name words.Phrase) {
	b := &branch{Name: nameOf(name), Script: s.current.Script, run: r}
	s.branches = append(s.branches, b)
	s.use(b, s.compared)
}

func (s *Session) use(current, compared *branch) {
	s.current, s.compared = current, compared
	for _, b := range s.branches {
		if b != current && b != compared && b.run != nil && b.run.cluster != nil && s.program == nil {
			b.Recipe, b.run = b.run.recipe(), nil
		}
	}
	s.changed()
}

// wake returns branch number i, with its run in memory.
func (s *Session) wake(i int) (*branch, error) {
	if i < 0 || i >= len(s.branches) {
		return nil, words.Say("error.no-branch")
	}
	b := s.branches[i]
	if b.run != nil {
		return b, b.revive()
	}
	r, err := s.replay(b.Recipe)
	if err == nil {
		r.problems, b.run = b.Problems, r
	}
	return b, err
}

// replay makes the run of a branch that is not in memory.
func (s *Session) replay(recipe string) (*Run, error) {
	if s.program == nil {
		return replay(recipe, sim.Limits{})
	}
	script, err := script.ParseFor(s.program, "script", recipe)
	if err != nil {
		return nil, err
	}
	script.Name = ""
	r, _, err := play(script)
	return r, err
}

func (s *Session) switchBranch(args struct{ Index int }) (any, error) {
	b, err := s.wake(args.Index)
	if err != nil {
		return nil, err
	}
	compared := s.compared
	if compared == b {
		compared = s.current
	}
	s.use(b, compared)
	s.seekTime(s.now)
	return nil, nil
}

// compare shows another branch beside the current one, or for -1 none.
func (s *Session) compare(args struct{ Index int }) (any, error) {
	var b *branch
	if args.Index >= 0 {
		var err error
		if b, err = s.wake(args.Index); err != nil {
			return nil, err
		}
	}
	if b == s.current {
		b = nil
	}
	s.use(s.current, b)
	return nil, nil
}
