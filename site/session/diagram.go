package session

import (
	"slices"
	"sort"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/render"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Diagram is the part of a run between two times, in pixels from the left.
type Diagram struct {
	From  trace.Time `json:"from"`
	Span  trace.Time `json:"span"`
	Lanes []string   `json:"lanes"` // "" is all the clients
	// Bars has five numbers for each stretch of a lane: lane, left, right, role
	// (4 for down, 5 for a client's operation) and term.
	Bars []int `json:"bars"`
	// Traffic comes in strips, from left to right. One that is nil is as before.
	Traffic []*Strip `json:"traffic" js:"nullable"`
	// Dense says that there are too many messages to draw at this scale.
	Dense bool `json:"dense,omitempty"`
	// Cuts has the left and right of each stretch in which some link is cut.
	Cuts  []int  `json:"cuts"`
	Marks []Mark `json:"marks"`
	// Chain has lane and x of each event in the chain of causes that is lit.
	Chain []int `json:"chain"`
}

// Strip is the messages and operations of a stretch of a diagram.
type Strip struct {
	// Lines has six numbers for each message: lane and x of its start, lane and x
	// of its end, term, and its kind of line.
	Lines []int `json:"lines"`
	Bars  []int `json:"bars"` // as in Diagram

	final bool // later events cannot change it
}

// Mark is a milestone or a violation on the diagram.
type Mark struct {
	X     int          `json:"x"`
	Event int          `json:"event"`
	Kind  string       `json:"kind"` // leader, commit, fault, action, note, violation, part
	Term  uint64       `json:"term,omitempty"`
	Text  words.Phrase `json:"text,omitzero"` // none where those of its kind crowd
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
	stripEvents = 1024
	// The least pixels between two marks of a kind, and between two names of commits.
	markSpacing = 6
	nameSpacing = 40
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

// diagram leaves out the strips that were final in the diagram before, which is
// nil or one of the same times and width.
func (r *Run) diagram(from, span trace.Time, width int, chain []int, before *Diagram) *Diagram {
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
	for n := w.first; n <= w.last && !d.Dense; n += stripEvents {
		if i := len(d.Traffic); before.hasFinal(i) && slices.Equal(before.Lanes, d.Lanes) {
			d.Traffic = append(d.Traffic, nil)
		} else {
			d.Traffic = append(d.Traffic, w.strip(n, min(n+stripEvents-1, w.last)))
		}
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

func (d *Diagram) hasFinal(strip int) bool {
	return d != nil && strip < len(d.Traffic) && (d.Traffic[strip] == nil || d.Traffic[strip].final)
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

// strip has what starts at one of its events, or ends there having started before the window.
func (w *window) strip(first, last int) *Strip {
	d := &Strip{final: last-first+1 == stripEvents}
	for n := first; n <= last; n++ {
		start, end := n, w.partner(n)
		if end != 0 && end < n {
			if start, end = end, n; start >= w.first {
				continue
			}
		}
		switch w.events.KindOf(start) {
		case trace.Call:
			right := w.future()
			d.final = d.final && end != 0
			if end != 0 {
				right = w.x(end)
			}
			if lane := w.laneOf(w.event(start)); lane >= 0 {
				d.Bars = append(d.Bars, lane, w.x(start), right, operation, 0)
			}
		case trace.Send, trace.Duplicate:
			e := w.event(start)
			d.final = d.final && end != 0
			kind, right := lineOpen, w.xAt(e.Msg.Due)
			switch {
			case end != 0 && w.events.KindOf(end) == trace.Drop:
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
	return d
}

func (w *window) marks() []Mark {
	var marks []Mark
	for _, v := range w.checker.Violations() {
		if w.first <= v.Event && v.Event <= w.last {
			marks = append(marks, Mark{X: w.x(v.Event), Event: v.Event, Kind: "violation", Text: checkTitle(v.Invariant)})
		}
	}
	all := w.index.milestones
	lastX, namedX := map[string]int{}, -nameSpacing
	for _, n := range all[countThrough(all, w.first-1):countThrough(all, w.last)] {
		e := w.event(int(n))
		x, kind := w.x(int(n)), w.milestoneKind(e)
		if before, seen := lastX[kind]; seen && x-before < markSpacing {
			continue
		}
		lastX[kind] = x
		switch {
		case kind == "commit" && x-namedX < nameSpacing:
			marks = append(marks, Mark{X: x, Event: int(n), Kind: kind})
			continue
		case kind == "commit":
			namedX = x
		}
		marks = append(marks, w.milestone(int(n), x, kind))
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
		m.Text = words.Say("mark.leads", node)
	case trace.Decision:
		m.Text, _ = words.Get("mark.decided." + e.Text).From(func(name string) (string, bool) {
			return trace.Clip(field(e.Fields, name), shortText), true
		})
	case trace.Crash:
		m.Text = words.Say("mark.crash", node)
	case trace.Restart:
		m.Text = words.Say("mark.restart", node)
	case trace.Wipe:
		m.Text = words.Say("mark.wipe", node)
	case trace.Fault:
		m.Text = words.Say("mark.heal")
		if len(e.Faults.Cut) > 0 {
			m.Text = words.Say("mark.cut")
		}
	default:
		text := e.Text
		if f := strings.Fields(text); e.Kind == trace.Action && len(f) > 3 && (f[0] == "put" || f[0] == "append") {
			text = strings.Join(f[:3], " ") // without who sent it where
		}
		m.Text = words.Say("plain", trace.Clip(text, 2*shortText))
	}
	return m
}
