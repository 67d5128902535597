package gotest

// This file follows which tests are running, and divides the output into spans.
// A span is the output of one top-level test, or of several that overlap. It
// lasts until the next starts, because goroutines outlive their test.

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/lazy"
)

// Step is what a line means for the reader of the events around it.
type Step uint8

// The steps.
const (
	Other    Step = iota // it is not a line of go test
	Progress             // it is, and the span goes on
	Subtest              // a subtest starts
	NewSpan              // the span is over, and its Results are due
)

// Tests follows the output of go test. The zero value is ready, and finds
// nothing in output that is not of go test, other than a crash.
type Tests struct {
	// Seen says that a line of go test was met.
	Seen bool
	// Started is the test or subtest that started last.
	Started string

	events   int
	clusters bool // some event started a cluster
	running  map[string]*test
	silent   int   // how many of those have seen no event
	serial   *test // the one among them that has not called t.Parallel
	speaker  *test // whose output comes now, if not that of outside
	outside  *test // stands for the tests that the output does not name, as without -v
	ended    []*test
	mixed    bool
	paused   int // subtests
	process
	failures int
	build    []quote
}

// process is what is known of one run of a test binary.
type process struct {
	verbose     bool
	explained   bool // one of its tests failed
	crash, race *report
	// verdict is its own last line, and exit has what go test adds if it fails.
	verdict   marker
	verdictAt quote
	exit      []quote
}

var compilerError = lazy.Regexp(`^\S+\.go:\d+:\d+: `)

// Read takes a line that holds no event. If torn is set, it holds part of one.
func (t *Tests) Read(l Line, torn bool) Step {
	if t.outside == nil {
		t.outside, t.running = &test{}, map[string]*test{}
	}
	l.Text = undecorated(l.Text)
	m := markerOf(l.Text)
	// A test may print these words itself.
	if m.verb == "" || m.name == "" && m.verb != "exit" && len(t.running) > 0 {
		t.hear(l, torn)
		return Other
	}
	t.Seen = true
	q := quoted(l.Number, l.Text)
	switch {
	case m.ofTest():
		q.text = q.text[max(strings.Index(q.text, m.verb), 0):]
		return t.readTest(m, q)
	case m.verb == "exit":
		t.exit = latest(t.exit, q, maxLastWords)
	case m.name == "":
		t.verdict, t.verdictAt = m, q
	case m.verb == "ok":
		t.verdict, t.verdictAt = marker{verb: "PASS"}, q
		t.endProcess(m.name)
		return NewSpan
	default:
		if t.exit = append(t.exit, q); strings.HasSuffix(q.text, " failed]") {
			t.exit, t.build = append(t.exit, t.build...), nil
		}
		t.endProcess(m.name)
		return NewSpan
	}
	return Progress
}

func (t *Tests) hear(l Line, torn bool) {
	last := t.speaker
	if last != nil && last.Outcome != "" && !starts(l.Text, " ") {
		// Without -v, the messages of a test follow its result, indented.
		t.speaker = nil
	}
	switch at := crashStart(l.Text); {
	case at >= 0 && (t.crash == nil || !t.crash.sure):
		t.crash = newCrash(l, at, at == 0 || torn)
		// A test that panics is first reported as failed.
		if n := len(t.ended); n > 0 && t.ended[n-1].Failed() && (last == t.ended[n-1] && at == 0 || has(l.Text, "[recovered")) {
			t.ended[n-1].report = t.crash
		}
		if t.crash.sure {
			return
		}
	case t.race == nil && has(l.Text, "WARNING: DATA RACE"):
		t.race = newRace(l)
		return
	case t.race != nil && !t.race.done:
		t.race.read(l)
		return
	case t.crash != nil:
		if t.crash.read(l); t.crash.sure && !t.crash.done {
			return
		}
	case len(t.build) < maxMessages && has(l.Text, ".go:") && compilerError.Match(l.Text):
		t.build = append(t.build, quoted(l.Number, l.Text))
	}
	cmp.Or(t.speaker, t.outside).hear(l)
}

func (t *Tests) readTest(m marker, q quote) Step {
	name, _, _ := strings.Cut(m.name, "/")
	if m.verb == "=== RUN" && !m.ofSubtest() && t.over() {
		t.endProcess("")
	}
	named := t.running[name]
	if named != nil {
		t.speaker = named
	}
	switch {
	case m.ofSubtest():
		return t.readSubtest(m, q)
	case m.verb == "=== RUN" || m.verb == "=== CONT" && named == nil:
		t.start(m, q.number)
	case m.verb == "=== PAUSE" && named != nil:
		// The nodes that a test has started do not wait with it.
		if t.serial = nil; named.since == t.events {
			t.stop(named)
		}
		return Progress
	case strings.HasPrefix(m.verb, "---"):
		t.endTest(m, q)
	default:
		return Progress
	}
	if len(t.running) > 0 && t.silent == len(t.running) {
		return NewSpan
	}
	return Progress
}

func (t *Tests) readSubtest(m marker, q quote) Step {
	switch m.verb {
	case "=== RUN":
		t.Started = m.name
		return Subtest
	case "=== PAUSE":
		t.paused++
	case "--- FAIL":
		parent := cmp.Or(t.speaker, t.outside)
		parent.messages = latest(parent.messages, q, maxMessages)
	}
	return Progress
}

func (t *Tests) start(m marker, line int32) {
	for _, unfinished := range []*test{t.serial, t.running[m.name]} {
		if unfinished != nil && t.running[unfinished.Test] == unfinished {
			t.abandon(unfinished, t.crashed())
			t.crash = nil
		}
	}
	t.verbose, t.Started = true, m.name
	t.speaker = &test{Result: Result{Test: m.name, Line: line}, since: t.events}
	t.running[m.name] = t.speaker
	if t.silent++; m.verb == "=== RUN" {
		t.serial = t.speaker
	}
}

func (t *Tests) stop(x *test) {
	x.Printed = x.since < t.events
	if t.running[x.Test] != x {
		return
	}
	if delete(t.running, x.Test); !x.Printed {
		t.silent--
	}
	if t.serial == x {
		t.serial = nil
	}
}

func (t *Tests) end(x *test, outcome string, line int32) {
	t.stop(x)
	x.Outcome, x.Line, t.ended = outcome, line, append(t.ended, x)
	t.outside = &test{since: t.events}
	if x.Failed() {
		t.explained, t.failures = true, t.failures+1
	}
}

func (t *Tests) endTest(m marker, q quote) {
	x := cmp.Or(t.running[m.name], t.outside)
	// The process lives, so any crash so far was that of a child process.
	x.Test, t.speaker, t.crash, t.exit = m.name, x, nil, nil
	switch m.verb {
	case "--- PASS":
		t.end(x, trace.Passed, q.number)
	case "--- FAIL":
		x.closing, x.report, t.race = []quote{q}, t.race, nil
		t.end(x, trace.Failed, q.number)
	default:
		t.end(x, trace.Skipped, q.number)
	}
}

// abandon ends a test whose own result will not come.
func (t *Tests) abandon(x *test, cause *report) {
	x.closing, x.died, x.report = t.exit, true, cause
	switch {
	case cause != nil:
		t.end(x, trace.Failed, cause.head[0].number)
	case len(t.exit) > 0:
		t.end(x, trace.Failed, t.exit[0].number)
	default:
		t.end(x, "", x.Line)
	}
}

func (t *Tests) crashed() *report {
	if t.crash != nil && t.crash.sure && t.verdict.verb != "PASS" {
		return t.crash
	}
	return nil
}

// over reports whether the test binary has said its last.
func (t *Tests) over() bool { return t.verdict.verb != "" || len(t.exit) > 0 }

func (t *Tests) endProcess(pkg string) {
	crash := t.crashed()
	cause, rest := cmp.Or(crash, t.race), t.outside
	reported := crash != nil && slices.ContainsFunc(t.ended, func(x *test) bool { return x.report == crash })
	// A binary that gives no verdict was stopped, as by log.Fatal.
	stopped := t.verdict.verb == "" && (rest.since < t.events || len(rest.lastWords) > 0)
	if reported {
		cause, t.exit = nil, nil
	}
	switch {
	case len(t.running) > 0:
		for _, x := range slices.SortedFunc(maps.Values(t.running), func(a, b *test) int { return cmp.Compare(a.Line, b.Line) }) {
			t.abandon(x, cause)
		}
	case cause != nil || len(t.exit) > 0 && (stopped || !t.explained):
		if cause == nil || cause.test == "" {
			rest.Test = pkg
		}
		t.abandon(rest, cause)
	case t.verdict.verb == "FAIL" && t.failures == 0:
		rest.closing = []quote{t.verdictAt}
		t.end(rest, trace.Failed, t.verdictAt.number)
	case t.verdict.verb == "PASS" && !t.verbose && !t.explained:
		t.end(rest, trace.Passed, t.verdictAt.number)
	}
	t.process, t.speaker, t.outside = process{}, nil, &test{since: t.events}
}

// Event notes that an event comes next, and reports whether a new span starts with it.
func (t *Tests) Event(startsCluster bool) (newSpan bool) {
	if t.Seen && len(t.running) == 0 {
		// Without -v nothing marks the start of a test, except that of its cluster.
		next := startsCluster || !t.clusters
		if startsCluster && t.over() {
			t.endProcess("")
		}
		if newSpan = next && !t.verbose && len(t.ended) > 0; !newSpan && len(t.ended) > 0 {
			t.outside.since++
		}
		t.speaker = nil
	}
	t.events++
	t.silent, t.clusters = 0, t.clusters || startsCluster
	t.mixed = t.mixed || len(t.running) > 1 || t.paused > 1 && startsCluster
	return newSpan
}

// Alone reports whether one test is running by itself. Then it does not matter
// to Event whether a cluster starts.
func (t *Tests) Alone() bool { return len(t.running) == 1 && !t.mixed && t.paused < 2 }

// Mixed reports whether the events of this span may be those of several tests
// that ran at the same time.
func (t *Tests) Mixed() bool { return t.mixed }

// Running returns the name of the test that is running, if there is just one.
func (t *Tests) Running() string {
	if len(t.running) == 1 {
		for name := range t.running {
			return name
		}
	}
	return ""
}

// Close ends the output, and with it the last span.
func (t *Tests) Close() {
	if t.outside != nil {
		t.endProcess("")
	}
}

// Results returns those of the span that is over.
func (t *Tests) Results() (results []Result) {
	for _, x := range t.ended {
		results = append(results, x.result())
	}
	if t.ended, t.mixed, t.paused = nil, false, 0; t.speaker != nil && t.running[t.speaker.Test] != t.speaker {
		t.speaker = nil
	}
	return results
}
