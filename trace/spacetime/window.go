package spacetime

import (
	"iter"
	"slices"

	"github.com/raft-playground/raft-playground/trace"
)

// Window is the diagram of the events from First through Last. What began
// before them has its left end at or below 0. What goes on after them has its
// right end at or beyond Width.
type Window struct {
	Axis
	Trace       *trace.Trace
	Index       *Index
	First, Last int
	// Nodes has the node of each lane, from the top. The clients share the lane
	// below them.
	Nodes []trace.NodeID
}

// X returns the pixel of event n.
func (w *Window) X(n int) int { return w.At(TimeOf(w.Trace, w.Timed, n)) }

// Lane returns the lane of a node, or for 0 that of a client. It is -1 if there is none.
func (w *Window) Lane(id trace.NodeID, client string) int {
	switch {
	case id != 0:
		return slices.Index(w.Nodes, id)
	case len(w.Nodes) > 0:
		return len(w.Nodes)
	}
	return slices.Index(w.Index.clients, client)
}

// LaneOf returns the lane in which an event happens, or -1.
func (w *Window) LaneOf(e *trace.Event) int {
	switch {
	case e.Op != nil:
		return w.Lane(0, e.Op.Client)
	case e.Node != 0 || e.Msg != nil && e.Msg.Client != "":
		return w.Lane(e.Node, "")
	}
	return -1
}

// Bar is a stint in its node's lane.
type Bar struct {
	Stint
	Left, Right int
}

// Bars returns the roles and terms in the lane of a node. Each pixel has at most
// one bar, the last that starts in it, so their number does not grow with the run.
func (w *Window) Bars(id trace.NodeID) (bars []Bar) {
	stints := w.Index.stintsFrom(id, w.First-1)
	for i := 0; i < len(stints) && int(stints[i].Event) <= w.Last; i++ {
		b := Bar{stints[i], w.X(int(stints[i].Event)), w.Width}
		if i+1 < len(stints) {
			b.Right = w.X(int(stints[i+1].Event))
		}
		switch last := len(bars) - 1; {
		case b.Right <= b.Left:
		case last >= 0 && bars[last].looksLike(b.Stint):
			bars[last].Right = b.Right
		default:
			bars = append(bars, b)
		}
	}
	return bars
}

func (s Stint) looksLike(t Stint) bool {
	t.Event = s.Event
	return s == t
}

// Outage is a stretch of the diagram with some faults in force.
type Outage struct {
	Label       string
	Left, Right int
}

// Outages returns the stretches in which the faults have the same label, other than "".
func (w *Window) Outages(label func(*trace.Faults) string) (outages []Outage) {
	faults := w.Index.faults
	first, _ := slices.BinarySearch(faults, int32(w.First))
	var current string
	for _, n := range faults[max(first-1, 0):] {
		if int(n) > w.Last {
			break
		}
		next := label(w.Trace.Event(int(n)).Faults)
		if next == current {
			continue
		}
		if current != "" {
			outages[len(outages)-1].Right = w.X(int(n))
		}
		if current = next; current != "" {
			outages = append(outages, Outage{current, w.X(int(n)), w.Width})
		}
	}
	return outages
}

// Line is a message from one lane to another, or a client's operation within one.
type Line struct {
	Msg *trace.Message // nil for an operation
	// Start and End are its events. End is 0 while there is none: a message
	// then runs to when it is due, and an operation to the right edge.
	Start, End  int
	Lost        bool
	From, To    int // lanes
	Left, Right int
}

// Lines yields what starts at one of the events from first through last, or ends
// there having started before the window.
func (w *Window) Lines(first, last int) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for n := first; n <= last; n++ {
			start, end := n, w.Index.Partner(n)
			if end != 0 && end < n {
				if start, end = end, n; start >= w.First {
					continue
				}
			}
			if kind := w.Trace.KindOf(start); kind != trace.Call && kind != trace.Send && kind != trace.Duplicate {
				continue
			}
			if !yield(w.line(start, end)) {
				return
			}
		}
	}
}

// Held yields the messages that were held at some time and are under way in the
// window, even those that neither start nor end in it. With each come the left and
// right of every stretch in which it stood still.
func (w *Window) Held() iter.Seq2[Line, []int] {
	return func(yield func(Line, []int) bool) {
		for _, h := range w.Index.holds {
			start, end := int(h.sent), w.Index.Partner(int(h.sent))
			if start > w.Last || end != 0 && end < w.First {
				continue
			}
			l, last := w.line(start, end), w.Trace.Event(int(h.stops[len(h.stops)-1]))
			var stills []int
			for _, n := range h.stops {
				stills = append(stills, w.X(int(n)))
			}
			if end == 0 {
				l.Right = max(w.At(last.Deadline), stills[len(stills)-1])
			}
			if last.Kind == trace.Hold {
				if end == 0 {
					l.Right = max(l.Right, w.Width)
				}
				stills = append(stills, l.Right)
			}
			if !yield(l, stills) {
				return
			}
		}
	}
}

func (w *Window) line(start, end int) Line {
	e := w.Trace.Event(start)
	l := Line{Msg: e.Msg, Start: start, End: end, Left: w.X(start), Right: w.Width}
	if e.Msg == nil {
		l.From = w.LaneOf(&e)
		l.To = l.From
	} else {
		l.From, l.To, l.Right = w.Lane(e.Msg.From, e.Msg.Client), w.Lane(e.Msg.To, e.Msg.Client), w.At(e.Msg.Due)
	}
	if end != 0 {
		l.Right, l.Lost = w.X(end), w.Trace.KindOf(end) == trace.Drop
	}
	return l
}
