package spacetime_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/spacetime"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

// window shows a small run from 20 µs to 120 µs, at a pixel for each, with node 2 on top.
func window(t *testing.T) *spacetime.Window {
	early, lost, open := &trace.Message{ID: 1, From: 1, To: 2}, &trace.Message{ID: 2, From: 2, To: 1}, &trace.Message{ID: 3, From: 1, Client: "c", Due: 130}
	cut := []trace.Route{{From: 2, To: 1}}
	run := tracetest.Of(trace.Header{},
		trace.Event{Kind: trace.Boot, Node: 1, Text: "a"},
		trace.Event{Kind: trace.Boot, Node: 2, Text: "b"},
		trace.Event{Time: 10, Kind: trace.Send, Node: 1, Msg: early},
		trace.Event{Time: 10, Kind: trace.Fault, Faults: &trace.Faults{Cut: cut}},
		trace.Event{Time: 30, Kind: trace.Deliver, Node: 2, Msg: early}, // the first in the window
		trace.Event{Time: 40, Kind: trace.Term, Node: 1, Term: 1},
		trace.Event{Time: 40, Kind: trace.Become, Node: 1, Role: trace.Leader},
		trace.Event{Time: 45, Kind: trace.Become, Node: 1, Role: trace.Leader},
		trace.Event{Time: 45, Kind: trace.Fault, Faults: &trace.Faults{Cut: cut, Loss: 1}},
		trace.Event{Time: 45, Kind: trace.Send, Node: 2, Msg: lost},
		trace.Event{Time: 70, Kind: trace.Drop, Node: 1, Msg: lost},
		trace.Event{Time: 70, Kind: trace.Fault, Faults: &trace.Faults{}},
		trace.Event{Time: 70, Kind: trace.Call, Op: &trace.Op{Client: "c"}},
		trace.Event{Time: 95, Kind: trace.Send, Node: 1, Msg: open},
		trace.Event{Time: 95, Kind: trace.Crash, Node: 1},
		trace.Event{Time: 95, Kind: trace.Fault, Faults: &trace.Faults{Cut: cut}},
	)
	state, index := trace.NewState(0), new(spacetime.Index)
	for _, e := range run.All() {
		if err := state.Fold(e); err != nil {
			t.Fatal(err)
		}
		index.Add(state, e)
	}
	axis := spacetime.Axis{From: 20, Span: 100, Width: 100, Timed: true}
	return &spacetime.Window{Axis: axis, Trace: run, Index: index, First: 5, Last: run.Len(), Nodes: []trace.NodeID{2, 1}}
}

func TestBarsSkipWhatLastsNoPixelAndJoinWhatLooksAlike(t *testing.T) {
	want := []spacetime.Bar{
		{Stint: spacetime.Stint{Event: 1}, Left: -20, Right: 20},
		{Stint: spacetime.Stint{Event: 7, Role: trace.Leader, Term: 1}, Left: 20, Right: 75},
		{Stint: spacetime.Stint{Event: 15, Down: true, Term: 1}, Left: 75, Right: 100},
	}
	if got := window(t).Bars(1); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAnOutageLastsWhileItsLabelDoes(t *testing.T) {
	got := window(t).Outages(func(f *trace.Faults) string { return map[bool]string{true: "cut"}[len(f.Cut) > 0] })
	if want := []spacetime.Outage{{Label: "cut", Left: -10, Right: 50}, {Label: "cut", Left: 75, Right: 100}}; !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestEachLineComesOnce(t *testing.T) {
	w := window(t)
	var got []string
	for _, l := range slices.Concat(slices.Collect(w.Lines(5, 10)), slices.Collect(w.Lines(11, w.Last))) {
		got = append(got, fmt.Sprintf("lane %d at %d to lane %d at %d, lost %t", l.From, l.Left, l.To, l.Right, l.Lost))
	}
	want := []string{
		"lane 1 at -10 to lane 0 at 10, lost false", "lane 0 at 25 to lane 1 at 50, lost true",
		"lane 2 at 50 to lane 2 at 100, lost false", "lane 1 at 75 to lane 2 at 110, lost false",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTicksAreRoundAndNeverSplitAnEvent(t *testing.T) {
	axis := window(t).Axis
	if got := maps.Collect(axis.Ticks(axis.Step(21))); !maps.Equal(got, map[trace.Time]int{50: 30, 100: 80}) {
		t.Errorf("got %v", got)
	}
	if step := (spacetime.Axis{Span: 2 * spacetime.EventTime, Width: 1000}).Step(10); step != spacetime.EventTime {
		t.Errorf("without a clock, the step is %v", step)
	}
}
