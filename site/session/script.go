package session

import (
	"slices"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var _ = handle("script", (*Session).loadScript)

// ScriptRequest says which script to play, and how.
type ScriptRequest struct {
	// ID names a built-in script. Without one, Text is the script.
	ID   string `json:"id,omitempty"`
	Text string `json:"text,omitempty"`
	// Contrast plays the script's other run, and Setup adds lines of set-up.
	Contrast bool       `json:"contrast,omitempty"`
	Setup    [][]string `json:"setup,omitempty"`
	// Both keeps the script as written as a second branch, and compares the two.
	Both bool `json:"both,omitempty"`
	// Own says that the reader wrote Text, so the run keeps it and tells its problems.
	Own bool `json:"own,omitempty"`
}

// Played is what a script has to say of its run.
type Played struct {
	Title  [2]string `json:"title"` // in English and Chinese
	Events int       `json:"events"`
	// Marks is the narration.
	Marks []Narration `json:"marks"`
	// Problems are those of the reader's own script: failed expectations, and lines that did nothing or make no sense.
	Problems []failure `json:"problems"`
	// Violation is the first event that violates a check, or 0.
	Violation int `json:"violation"`
	// Detour is the line at which a scenario went another way in a program than in our Raft, or 0.
	Detour int `json:"detour,omitempty"`
}

// Narration is what a script says at some moment.
type Narration struct {
	Line   int        `json:"line"`
	Events int        `json:"events"`
	Time   trace.Time `json:"time"`
	Text   [2]string  `json:"text"` // in English and Chinese
}

func (q *ScriptRequest) parse(raft sim.Raft) (written, wanted *script.Script, err error) {
	if q.ID != "" {
		written, err = script.Borrow(raft, q.ID)
	} else {
		written, err = script.ParseFor(raft, "script", q.Text)
	}
	if err != nil {
		return nil, nil, err
	}
	setup := q.Setup
	if q.Contrast {
		setup = slices.Concat(written.Contrast, setup)
	}
	wanted, err = written.With(setup...)
	return written, wanted, err
}

// loadScript shows the start of a script's run. If it fails, the session is as before.
func (s *Session) loadScript(q ScriptRequest) (any, error) {
	written, wanted, err := q.parse(s.raft())
	if err != nil {
		return nil, err
	}
	r, player, err := playScript(wanted)
	if err != nil {
		return nil, err
	}
	var (
		other  *Run
		detour *script.Error
	)
	if wanted.Borrowed {
		if detour, err = player.Detour(); err != nil {
			return nil, err
		}
	}
	if q.Both {
		if other, _, err = playScript(written); err != nil {
			return nil, err
		}
	}
	s.show(r, words.Say("branch.main"))
	if other != nil {
		s.branches = append(s.branches, &branch{run: other})
		s.current.Name, s.branches[1].Name = nameOf(words.Say("branch.contrast")), nameOf(words.Say("branch.written"))
		if len(r.header.Broken) > len(other.header.Broken) {
			s.current.Name, s.branches[1].Name = nameOf(words.Say("branch.without")), nameOf(words.Say("branch.with"))
		}
		s.use(s.current, s.branches[1])
	}
	s.seekEvent(r.firstStep(), 0)

	played := Played{Title: [2]string{wanted.Title.English, wanted.Title.Chinese}, Events: r.events.Len(), Violation: r.firstViolation()}
	if detour != nil {
		played.Detour = detour.Line
	}
	for _, m := range player.Marks {
		played.Marks = append(played.Marks, Narration{m.Line, m.Events, m.Time, [2]string{m.Text.English, m.Text.Chinese}})
	}
	if q.Own {
		s.keepScript(q.Text, player)
		played.Problems = r.problems
	}
	return played, nil
}

// maxProblems is the most that the page tells of one script.
const maxProblems = 20

// keepScript notes that the shown run is that of a text which the reader wrote.
func (s *Session) keepScript(text string, played *script.Player) {
	b, problems := s.current, played.Problems()
	for _, problem := range problems[:min(len(problems), maxProblems)] {
		f := failureOf(problem.Err)
		f.Line = problem.Line
		b.Problems = append(b.Problems, f)
	}
	b.Script, b.run.problems, s.worked = text, b.Problems, true
}

// firstStep returns how many events merely set the cluster up.
func (r *Run) firstStep() int {
	n := r.eventsBy(0)
	if len(r.actions) > 0 {
		n = min(n, int(r.actions[0])-1)
	}
	return n
}

func (r *Run) firstViolation() int {
	if r.judge(false); len(r.report.Violations) > 0 {
		return r.report.Violations[0].Event
	}
	return 0
}
