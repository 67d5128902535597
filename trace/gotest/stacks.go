package gotest

// This file picks, from the stacks that follow a crash or a data race, the few
// lines that point into the user's code.

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/lazy"
)

// How much of a report is kept.
const (
	maxHeadLines  = 5
	maxStacks     = 6
	maxCandidates = 200 // different stacks, of which maxStacks are chosen
	framesOfCrash = 6
	framesOfRace  = 3
)

var (
	goroutineHead = lazy.Regexp(`^goroutine \d+ .*?\[([^,\]]+).*\]:$`)
	accessHead    = lazy.Regexp(`^(?i:(previous )?(atomic )?(read|write)) at 0x`)
	location      = lazy.Regexp(`^\s+(\S.*\.(go|s):\d+)( \+0x.*)?$`)
	arguments     = lazy.Regexp(`\([^()]*\)$`)
	runningTest   = lazy.Regexp(`^\s+(Test[^\s/]*) \(\w+\)$`)
	// notTheUsers matches the functions of the standard library, and those that start a goroutine.
	notTheUsers = lazy.Regexp(`^(created by |panic\(|(runtime|testing|internal|sync|time|reflect|syscall|os|io|bufio|net|context|` +
		`fmt|log|encoding|bytes|strings|strconv|sort|slices|maps|math|container)[./])`)
	// blocked matches the states of a goroutine in which a deadlock usually shows.
	blocked = lazy.Regexp(`Mutex|semacquire|chan send|^runn`)
)

// report is what the runtime printed about a crash or a race.
type report struct {
	outcome string
	// sure is false while the first line may be the program's own talk of a panic.
	sure bool
	// hang says that every goroutine matters, and not only the first.
	hang   bool
	test   string // that was running, if the report says
	head   []quote
	stacks []*stack
	open   *stack
	called quote // the function whose location comes next
	done   bool
}

// stack is the user's part of one goroutine.
type stack struct {
	state string
	lines []quote // the heading, then a function and its location for each frame
}

func newCrash(l Line, at int, sure bool) *report {
	r := &report{outcome: trace.Panicked, sure: sure, head: []quote{quoted(l.Number, l.Text[at:])}}
	if has(l.Text, "panic: test timed out after ") {
		r.outcome, r.sure = trace.TimedOut, true
	}
	r.hang = r.outcome == trace.TimedOut || has(l.Text, "deadlock")
	return r
}

func newRace(l Line) *report {
	return &report{outcome: trace.Raced, sure: true, head: []quote{quoted(l.Number, l.Text)}}
}

func (r *report) read(l Line) {
	if r == nil || r.done || len(l.Text) == 0 {
		return
	}
	race := r.outcome == trace.Raced
	if m := goroutineHead.FindSubmatch(l.Text); m != nil || race && accessHead.Match(l.Text) {
		r.close()
		if r.done = !race && !r.hang && len(r.stacks) > 0; r.done {
			return
		}
		if r.sure, r.open = true, (&stack{lines: []quote{quoted(l.Number, l.Text)}}); m != nil {
			r.open.state = string(m[1])
		}
		return
	}
	switch {
	case race && (starts(l.Text, "Goroutine ") || starts(l.Text, "=====")):
		r.done = true
	case r.open != nil:
		r.readFrame(l)
	case len(r.head) < maxHeadLines:
		if m := runningTest.FindSubmatch(l.Text); m != nil && r.test == "" {
			r.test = string(m[1])
		}
		r.head = append(r.head, quoted(l.Number, l.Text))
	default:
		r.done = !r.sure
	}
}

func (r *report) readFrame(l Line) {
	frames := framesOfCrash
	if r.hang {
		frames = 1
	} else if r.outcome == trace.Raced {
		frames = framesOfRace
	}
	if len(r.open.lines) > 2*frames {
		return
	}
	m := location.FindSubmatchIndex(l.Text)
	switch {
	case m == nil && !notTheUsers.Match(bytes.TrimSpace(l.Text)):
		r.called = quoted(l.Number, arguments.ReplaceAll(l.Text, []byte("(...)")))
		return
	case m != nil && r.called.number != 0 && !has(l.Text, "_testmain.go"):
		r.open.lines = append(r.open.lines, r.called, quoted(l.Number, l.Text[:m[3]]))
	}
	r.called = quote{}
}

// close keeps the open stack if it enters the user's code, and in a hang only
// the first of those that wait at the same place.
func (r *report) close() {
	s := r.open
	if r.open = nil; s == nil || len(s.lines) == 1 || len(r.stacks) == maxCandidates {
		return
	}
	same := func(o *stack) bool { return o.state == s.state && o.lines[2].text == s.lines[2].text }
	if !r.hang || !slices.ContainsFunc(r.stacks, same) {
		r.stacks = append(r.stacks, s)
	}
}

func (r *report) lines() []quote {
	r.close()
	r.done = true
	rank := func(s *stack) int {
		if blocked.MatchString(s.state) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(r.stacks, func(a, b *stack) int { return cmp.Compare(rank(a), rank(b)) })
	lines := slices.Clone(r.head)
	for _, s := range r.stacks[:min(len(r.stacks), maxStacks)] {
		lines = append(lines, s.lines...)
	}
	return lines
}
