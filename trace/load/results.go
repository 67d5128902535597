package load

// This file joins the results of tests to the runs that those printed.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/gotest"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/jsonl"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	unfinishedTest = words.Get("input.unfinished")
	cutShortDoubt  = words.Get("doubt.cut-short")
)

// result is that of a test in one of the files.
type result struct {
	gotest.Result
	file     int32
	attached bool // to a run
}

// runs is the sink of the importers. It ends each run with the result of its test.
type runs struct {
	sink    trace.Sink
	refusal error // of the sink

	events   int // that show a node or a client at work
	failures int
	// open says that the sink's last run may get more events, and whole that it
	// ended before any error.
	open, whole bool
	cutShort    bool
	mixed       bool         // several tests are printing
	header      trace.Header // of the last run
	now         trace.Time
	// ending has the results of the span whose runs the importer is finishing.
	ending map[string]*result
}

// Begin implements trace.Sink.
func (r *runs) Begin(h trace.Header) error {
	if r.open && r.close() != nil {
		return r.refusal
	}
	if r.mixed {
		// The importer knows only the first of them.
		h.Name, h.Test = strings.TrimLeft(strings.TrimPrefix(h.Name, h.Test), ", "), ""
	}
	r.open, r.whole, r.header, r.now = true, false, h, 0
	r.refusal = r.sink.Begin(h)
	return r.refusal
}

// Add implements trace.Sink.
func (r *runs) Add(e *trace.Event) error {
	switch e.Kind {
	case trace.Boot, trace.Cluster, trace.Note, trace.Fault, trace.Unsure, trace.Result:
	default:
		r.events++
	}
	r.now = e.Time
	r.refusal = r.sink.Add(e)
	return r.refusal
}

// close ends the open run. After an error it must not look whole.
func (r *runs) close() error {
	res := cmp.Or(r.ending[r.header.Group], r.ending[r.header.Test], r.ending[""])
	if r.cutShort && r.refusal == nil {
		doubt := trace.NewDoubt(trace.Incomplete, trace.AllAspects, cutShortDoubt.With())
		doubt.Time = r.now
		_ = r.Add(&doubt)
	}
	if res != nil && res.Outcome != "" && r.refusal == nil {
		res.attached = true
		_ = r.Add(&trace.Event{
			Kind: trace.Result, Time: r.now, File: res.file, Line: res.Line, Text: res.Outcome,
			Fields: append([]trace.Field{{Name: "test", Value: res.Test}}, res.Lines...),
		})
	}
	r.open, r.whole = false, !r.cutShort
	return r.refusal
}

// owners says whose result a run gets, by the name of its group or test, or else under "".
func (t *textReader) owners(results []result) map[string]*result {
	var printed []*result
	for i := range results {
		if results[i].Printed || len(results) == 1 || len(t.files) > 1 {
			printed = append(printed, &results[i])
		}
	}
	owners := map[string]*result{}
	switch failed := slices.IndexFunc(printed, (*result).Failed); {
	case len(printed) == 1 || len(printed) > 0 && len(t.files) > 1:
		owners[""] = printed[max(failed, 0)]
	default:
		// Of tests that ran at the same time, only such a name can tell which printed what.
		for _, r := range printed {
			if r.Test != "" {
				owners[r.Test] = r
			}
		}
	}
	return owners
}

// endSpan ends the runs under way with their results. A failure that has no run
// becomes a run of its own. What follows belongs to the test named next.
func (t *textReader) endSpan(l *text.Line, results []result, next string) (err error) {
	t.ending, t.test, t.doubts = t.owners(results), next, doubts{}
	// An importer may still hold events from before an error.
	if t.importer != nil {
		err = t.importer.NextRun(l, next)
	}
	if t.open {
		_ = t.close()
	}
	t.mixed = false
	for i := range results {
		if r := &results[i]; r.Failed() {
			if t.failures++; !r.attached && t.refusal == nil && t.Begin(t.headerOfTest(r.Test)) == nil {
				t.ending = map[string]*result{"": r}
				_ = t.close()
			}
		}
	}
	t.ending = nil
	return cmp.Or(err, t.refusal)
}

func (t *textReader) headerOfTest(name string) trace.Header {
	return trace.Header{Name: name, Test: name, Source: string(FormatGoTest), Files: t.files}
}

// results returns those of the span of a file that is over.
func (t *textReader) results(f *textFile) (results []result) {
	for _, r := range f.tests.Results() {
		// A run shows by itself that its test has no result.
		if results = append(results, result{Result: r, file: f.File}); r.Outcome == "" && !r.Printed {
			f.at(r.Line).PassOver(unfinishedTest, []byte(r.Test))
		}
	}
	t.passOverOutput(f, results)
	return results
}

// at returns an earlier line of the file, without its text.
func (f *textFile) at(number int32) *text.Line {
	return &text.Line{Name: f.Name, File: f.File, Number: number, Ahead: f.Ahead, Omissions: f.Omissions}
}

// newSpan moves on to another test. A merge is one run, whatever its files say.
func (t *textReader) newSpan(f *textFile) error {
	if len(t.files) > 1 {
		t.merged, f.spanEnded = append(t.merged, t.results(f)...), f.events > 0
		return nil
	}
	return t.endSpan(&f.Line, t.results(f), f.tests.Running())
}

// announceEvent tells the tests of a file that the present line is an event.
func (t *textReader) announceEvent(f *textFile) (err error) {
	startsRun := (f.tests.Seen && !f.tests.Alone() || f.events == 0) && jsonl.HeadingOf(f.Object).StartsRun()
	if f.tests.Event(startsRun) {
		err = t.newSpan(f)
	}
	t.mixed = t.mixed || f.tests.Mixed() && f.tests.Running() == ""
	if f.events++; f.spanEnded {
		err = f.Locate(words.Say("load.merge.second-test"))
	}
	return err
}

// follow gives a line without an event to the tests of its file, and reports whether it was theirs.
func (t *textReader) follow(f *textFile) (theirs bool, err error) {
	step := f.tests.Read(gotest.Line{Number: f.Number, Text: f.Text}, f.Holds != text.Output)
	switch {
	case step == gotest.NewSpan:
		err = t.newSpan(f)
	case step == gotest.Subtest && t.importer != nil && len(t.files) == 1 && !t.cutShort:
		err = t.importer.Subtest(&f.Line, f.tests.Started)
	}
	return step != gotest.Other, err
}

// skipToEnd reads the rest of a file after an error, for the results of its tests alone.
func (t *textReader) skipToEnd(f *textFile) {
	for t.refusal == nil && f.Scan() == nil {
		switch {
		case f.Holds != text.Event:
			_, _ = t.follow(f)
		case !f.tests.Seen:
			return // it may be a server, whose output never ends
		default:
			_ = t.announceEvent(f)
		}
	}
}
