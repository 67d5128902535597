package session

import (
	"cmp"
	"errors"
	"hash/crc32"
	"io"
	"slices"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/render"
	"github.com/raft-playground/raft-playground/trace/verify"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	_ = handle("link", (*Session).openLink)
	_ = handle("open.at", (*Session).openAt)
)

// Opened describes a file that has been opened.
type Opened struct {
	// Runs has those that went wrong first. Shown is the Number of the one on the screen.
	Runs  []RunChoice `json:"runs"`
	Shown int         `json:"shown"`
	// Instead is the run to open instead, since it went wrong and the first did not.
	// Nothing is shown yet: keeping every run until that is known would double the memory.
	Instead int `json:"instead,omitempty"`
	// Select is what to tell of first: the run as a whole, a violated check, or nothing.
	Select *Selection `json:"select,omitempty"`
	// Problem is what stopped the reading, if something before it still counts.
	Problem words.Phrase `json:"problem,omitzero"`
	// Script says that the file is a script, and Text that the lines of its events are its own.
	Script bool `json:"script,omitempty"`
	Text   bool `json:"text,omitempty"`
	// Digest tells the file from another of its name and size.
	Digest uint32 `json:"digest,omitempty"`
}

// RunChoice is one of the runs in a file.
type RunChoice struct {
	Number  int           `json:"number"` // from 0
	Name    string        `json:"name"`
	Group   string        `json:"group,omitempty"`
	Events  int           `json:"events"`
	Verdict check.Verdict `json:"verdict"`
	// Standing is the first that applies of standings.
	Standing string `json:"standing"`
	// Quote is the tester's first line about a failure.
	Quote string `json:"quote,omitempty"`

	rank int
}

// Limits on a file: its runs, and its size after decompression.
const (
	maxRuns  = 1000
	maxBytes = 1 << 30
)

var loading = load.Options{Replay: script.Replay, Original: script.Original, Examine: script.Examine, MaxBytes: maxBytes}

func choiceOf(r *verify.Run) RunChoice {
	c := RunChoice{
		Number: r.Number - 1, Name: trace.Clip(r.Title(), longText), Group: trace.Clip(r.Header.Group, shortText),
		Events: r.Events, Verdict: r.Verdict, Standing: standing(r.Test(), r.Report),
	}
	c.rank = 2 * slices.Index(standings, c.Standing)
	if test := r.Test(); test.Failed() && len(test.Lines) > 0 {
		c.Quote = trace.Clean(trace.Clip(test.Lines[0].Text, 5*shortText))
	}
	// Of the runs of a failed test, the one to look at is violated, or else the last.
	if r.SharesResult && c.Standing == "failed" && r.Verdict != check.Violated {
		c.rank++
	}
	return c
}

// fewRuns refuses more runs than the page lists.
type fewRuns struct{ *verify.Judge }

func (f fewRuns) Begin(h trace.Header) error {
	if len(f.Names) == maxRuns {
		return words.Say("error.runs", maxRuns)
	}
	return f.Judge.Begin(h)
}

// judgeRuns judges every run that read gives it, and keeps the wanted one.
func judgeRuns(wanted int, skip []string, preview func(*Run), read func(trace.Sink) (load.Info, error)) (kept *Run, o Opened, info load.Info, err error) {
	j := &verify.Judge{
		Skip: skip,
		Keep: func(r *verify.Run) trace.Sink {
			if r.Number-1 != wanted {
				return nil
			}
			return newReading(r.Header, preview)
		},
		Done: func(r *verify.Run) error {
			if o.Runs = append(o.Runs, choiceOf(r)); r.Kept != nil {
				kept, o.Shown = r.Kept.(*reading).finish(r.Checker, r.Report), wanted
				kept.cutShort = r.CutShort
			}
			return nil
		},
	}
	info, err = read(fewRuns{j})
	if err = j.Finish(info, err); kept != nil {
		kept.passedOver = verify.PassedOver(&info)
	}
	slices.SortStableFunc(o.Runs, func(a, b RunChoice) int { return a.rank - b.rank })
	return kept, o, info, err
}

// open shows one run of the file that comes with the command, by default the one
// that went most wrong: at its gravest violation, or at its end. Several files
// are merged into one run.
func (s *Session) open(args struct {
	Opening
	Run  *int
	Skip []string
	// View asks for frames of the run while it is read, which come as progress.
	View *View
},
) (any, error) {
	// A log may start with a word such as "start", so a text that is no script is tried as a trace.
	var notScript error
	if args.namedAsScript() || s.resemblesScript(args.Opening) {
		opened, err := s.openScript(args.Opening)
		if notScript = err; err == nil || args.namedAsScript() {
			return opened, err
		}
	}
	collectLate()
	wanted, digest := *cmp.Or(args.Run, new(0)), crc32.NewIEEE()
	kept, opened, info, err := judgeRuns(wanted, args.Skip, s.previews(args.View), func(sink trace.Sink) (load.Info, error) {
		inputs := s.inputs(args.Opening)
		for i := range inputs {
			inputs[i].Reader = io.TeeReader(inputs[i].Reader, digest)
		}
		if len(inputs) > 1 {
			return load.Merge(inputs, sink, loading)
		}
		return load.Read(inputs[0].Name, inputs[0].Reader, sink, loading)
	})
	opened.Digest, opened.Text = digest.Sum32(), info.Format != load.FormatFile
	switch {
	case err == nil:
	case notScript != nil && info.Format == "":
		return nil, notScript
	case atLimit(err) || !info.Sound || len(opened.Runs) == 0:
		return nil, err
	default:
		if refused, ok := errors.AsType[*verify.ReadError](err); ok {
			err = refused.Err // what was passed over is told with the run
		}
		opened.Problem = phraseOf(err)
	}
	switch {
	case args.Run == nil && len(opened.Runs) > 0 && opened.Runs[0].Number != wanted:
		return Opened{Instead: opened.Runs[0].Number}, nil
	case kept == nil:
		return nil, words.Say("error.no-branch")
	}
	s.show(kept, words.Say("branch.main"))
	if info.Format == load.FormatLink {
		s.seekPosition(info.At)
		return Opened{Select: s.firstQuestion(), Digest: opened.Digest}, nil
	}
	s.seekVerdict()
	opened.Select = s.firstQuestion()
	return opened, nil
}

// atLimit reports whether an error is that of a limit of the page, and not of the file.
func atLimit(err error) bool {
	p, ok := errors.AsType[words.Phrase](err)
	return ok && (p.Wording == words.Get("error.runs") || p.Wording == words.Get("error.too-large"))
}

func (s *Session) openScript(o Opening) (any, error) {
	text, err := script.ReadText(o.Name, s.inputs(o)[0])
	if err != nil {
		return nil, err
	}
	script, err := script.ParseFor(s.raft(), o.Name, text)
	if err != nil {
		return nil, err
	}
	r, player, err := playScript(script.AsLesson())
	if err != nil {
		return nil, err
	}
	s.show(r, words.Say("branch.main"))
	s.keepScript(text, player)
	s.seekVerdict()
	return Opened{Select: s.firstQuestion(), Script: true}, nil
}

// seekVerdict goes to the gravest violation, or to the end.
func (s *Session) seekVerdict() {
	r := s.run()
	r.judge(false)
	if v := render.Gravest(r.report.Violations); v != nil {
		s.seekEvent(v.Event, v.Event)
	} else {
		s.seekTime(r.end())
	}
}

// firstQuestion returns what to tell of when a run opens at the present moment.
// A failed test or script comes first, then a violation that happens just now.
func (s *Session) firstQuestion() *Selection {
	r := s.run()
	r.judge(false)
	now := render.Gravest(slices.DeleteFunc(slices.Clone(r.report.Violations), func(v check.Violation) bool { return v.Event != s.at }))
	switch h := r.headline(); {
	case now != nil && !r.test().Failed() && len(r.problems) == 0:
		return &Selection{Kind: "check", ID: now.Invariant}
	case h != nil && !h.slight:
		return &Selection{Kind: "run"}
	}
	return nil
}

// openAt goes to the event that an address names, and returns what to tell of there.
func (s *Session) openAt(args struct{ Event int }) (any, error) {
	s.seekEvent(args.Event, 0)
	return Opened{Select: s.firstQuestion()}, nil
}

// openLink shows the run of a link, and the one beside it if the link has two.
func (s *Session) openLink(args struct{ Link string }) (any, error) {
	r, at, err := runOfLink(args.Link)
	if err != nil {
		return nil, err
	}
	other, names, err := besideOf(args.Link)
	if err != nil {
		return nil, err
	}
	s.show(r, words.Say("branch.main"))
	if other != nil {
		s.current.Name, s.branches = names[0], append(s.branches, &branch{Name: names[1], run: other})
		s.use(s.current, s.branches[1])
	}
	s.seekPosition(at)
	return Opened{Select: s.firstQuestion()}, nil
}

func runOfLink(link string) (kept *Run, at trace.Position, err error) {
	keeping := loading
	keeping.Replay = func(recipe string) (_ *trace.Trace, err error) {
		if kept, err = replay(recipe, script.LinkLimits); err != nil {
			return nil, err
		}
		return &kept.events, nil
	}
	t, at, err := load.Link(link, keeping)
	if err == nil && kept == nil {
		kept, _, _, err = judgeRuns(0, nil, nil, func(sink trace.Sink) (load.Info, error) { return load.Info{}, t.Replay(sink) })
	}
	return kept, at, err
}

// seekPosition goes to the moment of a link, which may lie after the last event.
func (s *Session) seekPosition(at trace.Position) {
	r := s.run()
	n := r.events.Len()
	if r.timed() {
		n = r.eventsBy(at.Time)
	}
	s.seekEvent(n-at.Pending, 0)
	_, _ = s.drivableWithin(script.LinkLimits.Work) // a run that cannot go on is shown all the same
	s.seekMoment(s.at, at.Time)
}
