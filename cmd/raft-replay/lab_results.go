package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/raft-playground/raft-playground/sim/lab"
	"github.com/raft-playground/raft-playground/sim/lab/probe/wire"
	"github.com/raft-playground/raft-playground/trace/check"
)

// labResults adds up the runs of a lab.
type labResults struct {
	options *labOptions
	dir     string
	inFull  bool     // each cause will be told
	lab     *lab.Lab // nil if it does not build
	err     error

	tests  []*testTally
	causes []*labCause
	// remarks are the findings of runs that went well, each once.
	remarks []wire.Finding
	// checked has the checks that some run has passed.
	checked        map[string]bool
	firstViolation string
	worst          status
	runs           int
	simulated      time.Duration
	took           time.Duration
}

// testTally counts the runs of a test. A violation may come with a pass or with a failure.
type testTally struct {
	name                                     string
	runs, passed, failed, stopped, violation int
}

// labCause is the runs that went wrong in one way.
type labCause struct {
	text     string
	runs     int
	tests    []string
	shortest *labRun
}

func (l *labResults) status() status {
	if l.err != nil {
		return badInput
	}
	return l.worst
}

func (l *labResults) add(r *labRun) {
	l.runs, l.simulated, l.worst = l.runs+1, l.simulated+r.Simulated, l.worst.worse(r.status())
	l.count(r)
	if v := r.violation(); v != nil && l.firstViolation == "" {
		l.firstViolation = fmt.Sprintf("%s%s in %s, seed %d", v.Invariant, inCode(v.Source), r.test, r.seed)
	}
	l.noteChecks(r)
	for _, f := range r.Findings {
		known := slices.ContainsFunc(l.remarks, func(g wire.Finding) bool { return g.Kind == f.Kind && g.Source == f.Source })
		if !known && !r.wentWrong() {
			l.remarks = append(l.remarks, f)
		}
	}
	if r.wentWrong() && l.inFull {
		r = l.addToCause(r)
	}
	if r != nil && !r.kept {
		_ = os.Remove(r.file) // at worst it stays in a temporary folder
	}
}

func (l *labResults) count(r *labRun) {
	i := slices.IndexFunc(l.tests, func(t *testTally) bool { return t.name == r.test })
	if i < 0 {
		i, l.tests = len(l.tests), append(l.tests, &testTally{name: r.test})
	}
	t := l.tests[i]
	switch t.runs++; {
	case r.Passed:
		t.passed++
	case r.failed():
		t.failed++
	default:
		t.stopped++
	}
	if r.violation() != nil {
		t.violation++
	}
}

func (l *labResults) noteChecks(r *labRun) {
	if l.checked == nil {
		l.checked = map[string]bool{}
	}
	for _, group := range r.groups {
		for _, c := range check.All() {
			l.checked[c.ID] = l.checked[c.ID] || !slices.Contains(group.Unchecked, c.ID)
		}
	}
}

// addToCause returns the run that will not be told, if there is one.
func (l *labResults) addToCause(r *labRun) (untold *labRun) {
	text := r.cause()
	i := slices.IndexFunc(l.causes, func(c *labCause) bool { return c.text == text })
	if i < 0 {
		i, l.causes = len(l.causes), append(l.causes, &labCause{text: text})
	}
	c := l.causes[i]
	if c.runs++; !slices.Contains(c.tests, r.test) {
		c.tests = append(c.tests, r.test)
	}
	// A run whose test fails shows the harm too.
	if old := c.shortest; old == nil || cmp.Or(compareBools(r.Passed, old.Passed), cmp.Compare(r.length(), old.length())) < 0 {
		c.shortest, r = r, old
	}
	return r
}

// length is the number of events that lead up to what went wrong.
func (r *labRun) length() int {
	if v := r.violation(); v != nil {
		return v.Event
	}
	return r.events
}

func compareBools(a, b bool) int {
	rank := map[bool]int{true: 1}
	return rank[a] - rank[b]
}
