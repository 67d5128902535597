// Package verify judges each run of an input, gives it the result of the test
// that printed it, and decides what counts if reading fails midway. The CLI and
// the page both go through it, so they give the same answers. It prints nothing.
package verify

import (
	"errors"
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/load"
)

// Judge is a Sink for one input. Set its fields, read into it, and call Finish.
type Judge struct {
	// Only is the number of the one run to take, or 0 for all.
	Only int
	// Skip names the checks to leave out.
	Skip []string
	// AwaitPass holds back the runs that name no test until a result comes, since
	// go test without -v says only at its end that all of them passed.
	AwaitPass bool
	// Keep, if set, is asked at the start of each run that is taken. The Sink that
	// it may return gets the run's events, after the checker.
	Keep func(*Run) trace.Sink
	// Done gets the runs that count, in order, each as soon as all is known of it.
	// Without Done nothing is checked.
	Done func(*Run) error

	// Names has the name of each run so far, taken or not.
	Names []string
	// Actors is who was at work in the runs that were taken.
	Actors Actors

	header  trace.Header
	current *Run // nil if the run under way is not taken
	kept    *Run // the latest with a Sink
	queue   []*Run
	// waiting has, for each test, the ended runs that lack its result.
	waiting map[string][]*Run
	// Groups are printed side by side and arrive one after the other. So an error
	// cuts short all the runs from number firstOpen on.
	firstOpen int
	grouped   bool
}

// Begin implements trace.Sink.
func (j *Judge) Begin(h trace.Header) error {
	j.endRun()
	j.Names = append(j.Names, h.Name)
	number := len(j.Names)
	sameTest := h.Test == j.header.Test
	if j.grouped = h.Group != "" || j.grouped && sameTest; !j.grouped || !sameTest {
		j.firstOpen = number
	}
	j.header = h
	if j.Only != 0 && j.Only != number {
		return nil
	}
	for len(j.queue) > 0 && j.isSettled(j.queue[0]) {
		r := j.queue[0]
		j.queue[0], j.queue, r.OneOfSeveral = nil, j.queue[1:], true
		if err := j.Done(r); err != nil {
			return err
		}
	}
	return j.beginRun(&Run{Number: number, Header: h})
}

// isSettled reports whether nothing in the rest of the input can change what is said of a run.
func (j *Judge) isSettled(r *Run) bool {
	unnamed := j.waiting[""]
	awaitsPass := len(unnamed) > 0 && unnamed[0].Number <= r.Number
	return r.Report.Test != nil || r.Header.Test == "" && r.Number < j.firstOpen && !awaitsPass
}

func (j *Judge) beginRun(r *Run) error {
	if j.current = r; j.Done != nil {
		r.Checker = check.New(r.Header)
		for _, id := range j.Skip {
			if err := r.Checker.Skip(id); err != nil {
				return err
			}
		}
		j.queue = append(j.queue, r)
	}
	if j.Keep != nil {
		r.Kept = j.Keep(r)
	}
	if r.Kept == nil {
		return nil
	}
	j.kept = r
	return r.Kept.Begin(r.Header)
}

// Add implements trace.Sink.
func (j *Judge) Add(e *trace.Event) error {
	if e.Kind == trace.Result {
		if err := j.share(*e); err != nil {
			return err
		}
	}
	if j.current == nil {
		return nil
	}
	return j.current.add(e)
}

// share makes a test's result the last event of its earlier runs too. A later
// repetition of the test starts with nobody waiting.
func (j *Judge) share(result trace.Event) error {
	runs := j.waiting[j.header.Test]
	delete(j.waiting, j.header.Test)
	delete(j.waiting, "")
	if j.header.Test == "" && result.Text != trace.Passed {
		return nil // only the last run is known to be that of the test which failed
	}
	for _, r := range runs {
		r.Report.Test, r.SharesResult = &check.Test{Outcome: result.Text, Lines: result.Fields}, true
		r.Events++
		r.noteResult(&result)
		if result.Time, result.Cause = r.time, 0; r == j.kept {
			if err := r.add(&result); err != nil {
				return err
			}
		}
	}
	return nil
}

func (j *Judge) endRun() {
	r := j.current
	if j.current = nil; r == nil {
		return
	}
	if r.Checker != nil {
		r.Report, r.State = r.Checker.Report(), r.Checker.State()
		j.Actors.add(r)
	}
	if r.Kept == nil {
		r.Checker = nil
	}
	if (r.Header.Test != "" || j.AwaitPass) && !r.hasResult {
		if j.waiting == nil {
			j.waiting = map[string][]*Run{}
		}
		j.waiting[r.Header.Test] = append(j.waiting[r.Header.Test], r)
	}
}

// Finish takes what reading returned, and gives Done the remaining runs. A run
// that an error cut short has no verdict, unless it is known to be violated. An
// error of reading comes back as a *ReadError.
func (j *Judge) Finish(info load.Info, err error) error {
	j.endRun()
	runs := slices.DeleteFunc(j.queue, func(r *Run) bool {
		r.CutShort = err != nil && r.Number >= j.firstOpen && r.Report.Test == nil
		return err != nil && !info.Sound || r.CutShort && r.Verdict != check.Violated
	})
	j.queue = nil
	if err != nil {
		err = &ReadError{err, PassedOver(&info)}
	}
	for i, r := range runs {
		if r.OneOfSeveral = len(j.Names) > 1; i == len(runs)-1 {
			r.Info = &info
		}
		if refused := j.Done(r); refused != nil {
			return errors.Join(err, refused)
		}
	}
	return err
}
