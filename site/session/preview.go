package session

// This file shows a run while its file is still being read.

import (
	"runtime"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/words"
)

// firstPreview is the number of events at which a run is first shown. It is shown
// again whenever it has grown fourfold.
const firstPreview = 1 << 14

// reading is a Sink for a run that is not judged yet. Nothing that the checks have
// found may be shown before the end of the file, which may turn out to be damaged.
type reading struct {
	*Run
	preview func(*Run) // may be nil
	due     int
}

func newReading(h trace.Header, preview func(*Run)) *reading {
	return &reading{&Run{checker: check.New(h), unread: true}, preview, firstPreview}
}

func (r *reading) Add(e *trace.Event) error {
	if r.events.Len() == r.due && r.preview != nil {
		r.preview(r.Run)
		r.due *= 4
	}
	if r.events.Len()%pageSize == 0 {
		runtime.Gosched() // a wasm has one thread, on which the cleanup of collectLate needs a turn
	}
	return r.Run.Add(e)
}

// finish returns the run, with the checker that has had all its events, and that one's report.
func (r *reading) finish(checker *check.Checker, report check.Report) *Run {
	r.checker, r.unread = checker, false
	r.report, r.judged, r.unjudged = report, r.events.Len(), 0
	return r.Run
}

// previews returns the function that reports a frame of a run's latest moment, or for no view nil.
func (s *Session) previews(v *View) func(*Run) {
	if v == nil {
		return nil
	}
	return func(r *Run) {
		aside := new(Session)
		aside.show(r, words.Say("branch.main"))
		aside.seekTime(r.end())
		f := new(Frame)
		aside.fill(f, v, 0, false)
		s.report(f)
	}
}
