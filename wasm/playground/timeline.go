package playground

import (
	"slices"
	"sort"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/render"
)

// timelineIndex is what the space-time diagram and the steps need of a whole run.
type timelineIndex struct {
	roles      [][]roleSpan // for each node
	faults     []int32      // the events after which links are cut, and are whole again, in turn
	notes      []int32      // the events of note
	milestones []int32      // those of them that the diagram names
	lastDrawn  int          // the latest event that changed the diagram
	clients    []string     // the first few
}

// roleSpan is a node's role and term, from an event on.
type roleSpan struct {
	event int32
	role  int // a trace.Role, or down
	term  uint64
}

const (
	down        = int(trace.Leader) + 1
	clientLanes = 12
)

func (x *timelineIndex) add(r *Run, e *trace.Event) {
	n := int32(r.events.Len())
	switch e.Kind {
	case trace.Boot:
		x.roles = append(x.roles, []roleSpan{{event: n}})
	case trace.Term, trace.Become, trace.Crash, trace.Restart:
		node := r.head.Node(e.Node)
		span := roleSpan{n, int(node.Role), node.Term}
		if node.Down {
			span.role = down
		}
		x.roles[e.Node-1] = append(x.roles[e.Node-1], span)
	case trace.Fault:
		if cut, wasCut := len(e.Faults.Cut) > 0, len(x.faults)%2 == 1; cut != wasCut {
			x.faults = append(x.faults, n)
		}
	case trace.Call:
		if len(x.clients) < clientLanes && !slices.Contains(x.clients, e.Op.Client) {
			x.clients = append(x.clients, e.Op.Client)
			slices.Sort(x.clients)
		}
	default:
	}
	if r.drawn(e) {
		x.lastDrawn = r.events.Len()
	}
	if r.ofNote(e) {
		x.notes = append(x.notes, n)
	}
	if r.milestoneKind(e) != "" {
		x.milestones = append(x.milestones, n)
	}
}

// drawn reports whether an event changes the diagram. A message that arrives
// when it was due does not: its line was drawn when it left.
func (r *Run) drawn(e *trace.Event) bool {
	switch e.Kind {
	case trace.Deliver:
		return e.Time != e.Msg.Due
	case trace.Vote, trace.Append, trace.Truncate, trace.Sync, trace.Commit, trace.Apply, trace.Timer, trace.Progress, trace.Decision:
		return r.milestoneKind(e) != ""
	default:
		return true
	}
}

// Diagram is the part of a run between two times, in pixels from the left.
type Diagram struct {
	From  trace.Time `json:"from"`
	Span  trace.Time `json:"span"`
	Lanes []string   `json:"lanes"` // "" is all the clients
	// Bars has five numbers for each stretch of a lane: lane, left, right, role
	// (4 for down, 5 for a client's operation) and term.
	Bars []int `json:"bars"`
	// Lines has six for each message: lane and x of its start, lane and x of its
	// end, term, and a lineKind.
	Lines []int `json:"lines"`
	// Dense says that there are too many messages to draw at this scale.
	Dense bool `json:"dense,omitempty"`
	// Cuts has the left and right of each stretch in which some link is cut.
	Cuts  []int  `json:"cuts"`
	Marks []Mark `json:"marks"`
	// Chain has lane and x of each event in the chain of causes that is lit.
	Chain []int `json:"chain"`
}

// Mark is a milestone or a violation on the diagram.
type Mark struct {
	X     int    `json:"x"`
	Event int    `json:"event"`
	Kind  string `json:"kind"` // leader, commit, fault, action, note, violation, part
	Term  uint64 `json:"term,omitempty"`
	Text  *Text  `json:"text"`
}

// The kinds of line.
const (
	lineArrives = iota
	lineLost
	lineOpen // still under way
)

const (
	operation = down + 1
	// denseEvents is the most events in a window for which messages are drawn.
	denseEvents = 12_000
	markSpacing = 6 // pixels
)

// window maps events to the pixels of a diagram.
type window struct {
	*Run
	from, span  trace.Time
	width       int
	first, last int            // the events in it
	order       []trace.NodeID // of the lanes
}

func (w *window) xAt(t trace.Time) int {
	return int(max(min(float64(t-w.from)/float64(w.span), 50), -50) * float64(w.width))
}

func (w *window) x(event int) int { return w.xAt(w.timeOf(event)) }

// future is the right end of whatever still goes on. The page clips it.
func (w *window) future() int { return w.width }

func (r *Run) diagram(from, span trace.Time, width int, chain []int) *Diagram {
	w := &window{r, from, span, width, r.eventsBy(from-1) + 1, r.eventsBy(from + span), render.Order(r.head.State)}
	d := &Diagram{From: from, Span: span, Dense: w.last-w.first > denseEvents}
	labels := shortNames(r.head.State)
	for i, id := range w.order {
		d.Lanes = append(d.Lanes, labels[id-1])
		d.Bars = w.appendBars(d.Bars, i)
	}
	if len(d.Lanes) == 0 {
		d.Lanes = r.index.clients
	} else if len(r.index.clients) > 0 {
		d.Lanes = append(d.Lanes, "")
	}
	if !d.Dense {
		w.drawTraffic(d)
	}
	faults := r.index.faults
	for i := countThrough(faults, w.first-1) &^ 1; i < len(faults) && int(faults[i]) <= w.last; i += 2 {
		right := w.future()
		if i+1 < len(faults) {
			right = w.x(int(faults[i+1]))
		}
		d.Cuts = append(d.Cuts, w.x(int(faults[i])), right)
	}
	d.Marks = w.marks()
	for _, n := range chain {
		if lane := w.laneOf(r.event(n)); lane >= 0 {
			d.Chain = append(d.Chain, lane, w.x(n))
		}
	}
	return d
}

// appendBars gives each pixel at most one bar: the last that starts in it.
func (w *window) appendBars(bars []int, lane int) []int {
	spans := w.index.roles[w.order[lane]-1]
	start := sort.Search(len(spans), func(i int) bool { return int(spans[i].event) >= w.first })
	for i := max(start-1, 0); i < len(spans) && int(spans[i].event) <= w.last; i++ {
		left, right := w.x(int(spans[i].event)), w.future()
		if i+1 < len(spans) {
			right = w.x(int(spans[i+1].event))
		}
		if right > left {
			bars = append(bars, lane, left, right, spans[i].role, int(spans[i].term))
		}
	}
	return bars
}

func (w *window) lane(id trace.NodeID, client string) int {
	switch {
	case id != 0:
		return slices.Index(w.order, id)
	case len(w.head.Nodes) > 0:
		return len(w.head.Nodes)
	}
	return slices.Index(w.index.clients, client)
}

func (w *window) laneOf(e *trace.Event) int {
	switch {
	case e.Op != nil:
		return w.lane(0, e.Op.Client)
	case e.Node != 0 || e.Msg != nil && e.Msg.Client != "":
		return w.lane(e.Node, "")
	}
	return -1
}

// drawTraffic adds the messages and operations that start or end in the window.
func (w *window) drawTraffic(d *Diagram) {
	for n := w.first; n <= w.last; n++ {
		start, end := n, w.partner(n)
		if end != 0 && end < n {
			if start, end = end, n; start >= w.first {
				continue
			}
		}
		switch e := w.event(start); e.Kind {
		case trace.Call:
			right := w.future()
			if end != 0 {
				right = w.x(end)
			}
			if lane := w.laneOf(e); lane >= 0 {
				d.Bars = append(d.Bars, lane, w.x(start), right, operation, 0)
			}
		case trace.Send, trace.Duplicate:
			kind, right := lineOpen, w.xAt(e.Msg.Due)
			switch {
			case end != 0 && w.event(end).Kind == trace.Drop:
				kind, right = lineLost, w.x(end)
			case end != 0:
				kind, right = lineArrives, w.x(end)
			case e.Msg.Due <= w.end():
				continue // held, or never heard of again
			}
			d.Lines = append(d.Lines, w.lane(e.Msg.From, e.Msg.Client), w.x(start), w.lane(e.Msg.To, e.Msg.Client), right, int(e.Msg.Term), kind)
		default:
		}
	}
}

func (w *window) marks() []Mark {
	var marks []Mark
	for _, v := range w.checker.Violations() {
		if w.first <= v.Event && v.Event <= w.last {
			marks = append(marks, Mark{X: w.x(v.Event), Event: v.Event, Kind: "violation", Text: checkTitle(v.Invariant)})
		}
	}
	all := w.index.milestones
	lastX := map[string]int{}
	for _, n := range all[countThrough(all, w.first-1):countThrough(all, w.last)] {
		e := w.event(int(n))
		x, kind := w.x(int(n)), w.milestoneKind(e)
		if before, seen := lastX[kind]; !seen || x-before >= markSpacing {
			lastX[kind] = x
			marks = append(marks, w.milestone(int(n), x, kind))
		}
	}
	return marks
}

func (w *window) milestone(n, x int, kind string) Mark {
	e := w.event(n)
	m := Mark{X: x, Event: n, Kind: kind}
	switch node := w.head.Name(e.Node); e.Kind {
	case trace.Become:
		spans := w.index.roles[e.Node-1]
		m.Term = spans[sort.Search(len(spans), func(i int) bool { return int(spans[i].event) >= n })].term
		m.Text = say("mark.leads", "node", node)
	case trace.Decision:
		m.Text = say("mark.committed", "index", field(e.Fields, "index"))
	case trace.Crash:
		m.Text = say("mark.crash", "node", node)
	case trace.Restart:
		m.Text = say("mark.restart", "node", node)
	case trace.Fault:
		m.Text = say("mark.heal")
		if len(e.Faults.Cut) > 0 {
			m.Text = say("mark.cut")
		}
	default:
		text := e.Text
		if words := strings.Fields(text); e.Kind == trace.Action && len(words) > 3 && (words[0] == "put" || words[0] == "append") {
			text = strings.Join(words[:3], " ") // without who sent it where
		}
		m.Text = say("plain", "text", clip(text, shortText))
	}
	return m
}
