package render

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Detail says which events a listing has.
type Detail uint8

// The levels of detail.
const (
	Normal Detail = iota // all but timers, next and match indexes, and decisions
	Brief                // neither messages nor syncs
	Full                 // every event
)

// Shows reports whether a listing has events of a kind.
func (d Detail) Shows(kind trace.Kind) bool {
	switch kind {
	case trace.Timer, trace.Progress, trace.Decision:
		return d == Full
	case trace.Sync, trace.Send, trace.Deliver, trace.Drop, trace.Duplicate, trace.Hold, trace.Release:
		return d != Brief
	default:
		return true
	}
}

// View picks a part of a run. The zero View is all of it.
type View struct {
	// From and To are the first and the last event; 0 stands for the run's own.
	From, To int
	// Violations are marked where they happen.
	Violations []check.Violation
	// Detail applies to Listing.
	Detail Detail
}

func (v View) bounds(t *trace.Trace) (from, to int) {
	to = t.Len()
	if v.To != 0 {
		to = min(v.To, to)
	}
	return max(v.From, 1), to
}

// Events yields the events in view with their numbers: those of its Detail, and
// any at which there is a violation.
func (v View) Events(t *trace.Trace) iter.Seq2[int, *trace.Event] {
	return func(yield func(int, *trace.Event) bool) {
		for n, e := range t.Range(v.bounds(t)) {
			marked := slices.ContainsFunc(v.Violations, func(b check.Violation) bool { return b.Event == n })
			if (marked || v.Detail.Shows(e.Kind)) && !yield(n, e) {
				return
			}
		}
	}
}

// Cast returns a state that has a run's nodes and nothing else, which is all
// that Tell needs.
func Cast(t *trace.Trace) *trace.State {
	s := trace.NewState(t.Facts)
	for n := 1; n <= t.Len(); n++ {
		if t.KindOf(n) == trace.Boot {
			e := t.Event(n)
			s.Nodes = append(s.Nodes, trace.Node{ID: e.Node, Name: e.Text})
		}
	}
	return s
}

// Listing writes a run with one event to a line and a column for each node.
// What clients and the network do runs across the columns.
func Listing(out io.Writer, t *trace.Trace, v View) error {
	from, to := v.bounds(t)
	if from > to {
		return nil
	}
	describer := NewDescriber(t)
	names := describer.wording
	nodes := Order(names.state)
	column := min(max(80/max(len(nodes), 1), 6), 20)
	lane := fmt.Sprintf("%-*s", column, "│")
	last := t.Event(to)
	numbers, times := max(len(decimal(to)), len("event")), len(milliseconds(last.Time))
	var lastLine int32
	for _, e := range t.Range(from, to) {
		lastLine = max(lastLine, e.Line)
	}
	lines := max(len(decimal(int(lastLine))), numbers)

	w := bufio.NewWriter(out)
	row := func(event, line, time, text string) {
		fmt.Fprintf(w, "%*s  ", numbers, event)
		if lastLine != 0 {
			fmt.Fprintf(w, "%*s  ", lines, line)
		}
		if last.Time != 0 {
			fmt.Fprintf(w, "%*s  ", times, time)
		}
		fmt.Fprintln(w, strings.TrimRight(text, " "))
	}

	var heading strings.Builder
	for _, id := range nodes {
		fmt.Fprintf(&heading, "%-*s", column, trace.Clip(names.name(id), column-1))
	}
	row("event", "line", "ms", heading.String())
	for n, e := range v.Events(t) {
		text := describer.Line(n)
		if node := actor(e); node != 0 {
			place := slices.Index(nodes, node)
			text = strings.Repeat(lane, place) + strings.TrimPrefix(text, names.name(node)+" ") + " "
			for next := place + 1; next < len(nodes); next++ {
				if gap := next*column - width(text); gap >= 0 {
					text += strings.Repeat(" ", gap) + "│"
				}
			}
		} else {
			text = either(len(nodes) > 0, "── ", "") + text
		}
		row(decimal(n), decimal(int(e.Line)), milliseconds(e.Time), text)
		for _, b := range v.Violations {
			if b.Event == n {
				row("", "", "", "^^ "+headline(b))
			}
		}
	}
	return w.Flush() // a bufio.Writer keeps its first error
}

func milliseconds(t trace.Time) string {
	return fmt.Sprintf("%d.%03d", t/trace.Millisecond, t%trace.Millisecond)
}

func headline(v check.Violation) string {
	return trace.Clean(words.Say("draw.violated", v.Invariant, v.Message).String())
}
