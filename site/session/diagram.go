package session

import (
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/render"
	"github.com/raft-playground/raft-playground/trace/spacetime"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Diagram is the part of a run between two times, in pixels from the left.
type Diagram struct {
	From  trace.Time `json:"from"`
	Span  trace.Time `json:"span"`
	Lanes []string   `json:"lanes"` // "" is all the clients
	// Ticks has the time and x of each line of the ruler. They are Step apart.
	Ticks []int64    `json:"ticks"`
	Step  trace.Time `json:"step"`
	// Bars has five numbers for each stretch of a lane: lane, left, right, role
	// (4 for down, 5 for a client's operation) and term.
	Bars []int `json:"bars"`
	// Traffic comes in strips, from left to right. One that is nil is as before.
	Traffic []*Strip `json:"traffic" js:"nullable"`
	// Held has the messages that were held, which the strips leave out. Each is
	// a line as in a Strip, and then the left and right of each stretch that it stood still.
	Held [][]int `json:"held"`
	// Dense says that there are too many messages to draw at this scale.
	Dense bool `json:"dense,omitempty"`
	// Cuts has the left and right of each stretch in which some link is cut.
	Cuts []int `json:"cuts"`
	// Marks is nil if they are as before.
	Marks []Mark `json:"marks,omitzero"`
	// Chain has lane and x of each event in the chain of causes that is lit.
	Chain []int `json:"chain"`
}

// Strip is the messages and operations of a stretch of a diagram.
type Strip struct {
	// Lines has seven numbers for each message: lane and x of its start, lane and x
	// of its end, term, the bits of its kind of line, and the event that sent it.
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

// The bits of a kind of line.
const (
	lineLost = 1 << iota
	lineOpen // still under way
	lineCopy // the network made it of another
)

const (
	// The kinds of bar, after the roles.
	down      = int(trace.Leader) + 1
	operation = down + 1
	// denseEvents is the most events in a window for which messages are drawn.
	denseEvents = 12_000
	stripEvents = 256
	lineNumbers = 7
	maxHeld     = 1000
	// The least pixels between two marks of a kind, and between two names of commits.
	markSpacing = 6
	nameSpacing = 40
)

// window is a part of a run, laid out. This file packs it into numbers for the
// page, and adds the marks.
type window struct {
	*Run
	spacetime.Window
}

func (r *Run) window(from, span trace.Time, width int) *window {
	return &window{r, spacetime.Window{
		Axis:  spacetime.Axis{From: from, Span: span, Width: width, Timed: r.timed()},
		Trace: &r.events, Index: &r.layout, Nodes: render.Order(r.head.State),
		First: r.eventsBy(from-1) + 1, Last: r.eventsBy(from + span),
	}}
}

// diagram gives all but the marks. It leaves out the strips that were final in the
// diagram before, which is nil or one of the same axis.
func (w *window) diagram(tickSpacing int, chain []int, before *Diagram) *Diagram {
	r := w.Run
	d := &Diagram{From: w.From, Span: w.Span, Step: w.Step(tickSpacing), Dense: w.Last-w.First > denseEvents}
	for t, x := range w.Ticks(d.Step) {
		d.Ticks = append(d.Ticks, int64(t), int64(x))
	}
	labels := shortNames(r.head.State)
	for lane, id := range w.Nodes {
		d.Lanes = append(d.Lanes, labels[id-1])
		for _, b := range w.Bars(id) {
			kind := int(b.Role)
			if b.Down {
				kind = down
			}
			d.Bars = append(d.Bars, lane, b.Left, b.Right, kind, int(b.Term))
		}
	}
	if clients := r.layout.Clients(); len(d.Lanes) == 0 {
		d.Lanes = clients
	} else if len(clients) > 0 {
		d.Lanes = append(d.Lanes, "")
	}
	for n := w.First; n <= w.Last && !d.Dense; n += stripEvents {
		if i := len(d.Traffic); before.hasFinal(i) && slices.Equal(before.Lanes, d.Lanes) {
			d.Traffic = append(d.Traffic, nil)
		} else {
			d.Traffic = append(d.Traffic, w.strip(n, min(n+stripEvents-1, w.Last)))
		}
	}
	for l, stills := range w.Held() {
		if !d.Dense && len(d.Held) < maxHeld {
			d.Held = append(d.Held, append(packLine(nil, l), stills...))
		}
	}
	for _, o := range w.Outages(someCut) {
		d.Cuts = append(d.Cuts, o.Left, o.Right)
	}
	for _, n := range chain {
		if lane := w.LaneOf(r.event(n)); lane >= 0 {
			d.Chain = append(d.Chain, lane, w.X(n))
		}
	}
	return d
}

func someCut(f *trace.Faults) string {
	if len(f.Cut) == 0 {
		return ""
	}
	return "cut"
}

func (d *Diagram) hasFinal(strip int) bool {
	return d != nil && strip < len(d.Traffic) && (d.Traffic[strip] == nil || d.Traffic[strip].final)
}

func (w *window) strip(first, last int) *Strip {
	// About one event in four sends a message.
	s := &Strip{Lines: make([]int, 0, lineNumbers*(last-first)/4), final: last-first+1 == stripEvents}
	for l := range w.Lines(first, last) {
		s.final = s.final && l.End != 0
		switch {
		case l.Msg == nil:
			if l.From >= 0 {
				s.Bars = append(s.Bars, l.From, l.Left, l.Right, operation, 0)
			}
		case w.layout.Stops(l.Start) != nil:
		case l.End != 0 || l.Msg.Due > w.end(): // or else it was never heard of again
			s.Lines = packLine(s.Lines, l)
		}
	}
	return s
}

func packLine(numbers []int, l spacetime.Line) []int {
	kind := 0
	if l.Lost {
		kind = lineLost
	} else if l.End == 0 {
		kind = lineOpen
	}
	if l.Msg.CopyOf != 0 {
		kind |= lineCopy
	}
	return append(numbers, l.From, l.Left, l.To, l.Right, int(l.Msg.Term), kind, l.Start)
}

func (w *window) marks(parting *Parting) []Mark {
	marks := []Mark{}
	for _, v := range w.checker.Violations() {
		if w.First <= v.Event && v.Event <= w.Last {
			marks = append(marks, Mark{X: w.X(v.Event), Event: v.Event, Kind: "violation", Text: checkTitle(v.Invariant)})
		}
	}
	all := w.index.milestones
	lastX, namedX := map[string]int{}, -nameSpacing
	for _, n := range all[countThrough(all, w.First-1):countThrough(all, w.Last)] {
		e := w.event(int(n))
		x, kind := w.X(int(n)), w.milestoneKind(e)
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
	if parting != nil {
		marks = append(marks, Mark{X: w.At(parting.Time), Event: parting.A.Event, Kind: "part", Text: words.Say("mark.part")})
	}
	return marks
}

func (w *window) milestone(n, x int, kind string) Mark {
	e := w.event(n)
	m := Mark{X: x, Event: n, Kind: kind}
	switch node := w.head.Name(e.Node); e.Kind {
	case trace.Become:
		m.Term = w.layout.StintAt(e.Node, n).Term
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
