package render

import (
	"cmp"
	"slices"

	"github.com/raft-playground/raft-playground/trace"
)

const (
	laneHeight = 56
	bandHeight = 16
	// mostArrows is how many messages can be told apart across a diagram.
	mostArrows = 1500
)

// diagram is a space-time diagram being drawn: a lane for each node, and time
// from left to right. At most one thing of a kind is drawn in a lane at a pixel.
type diagram struct {
	trace    *trace.Trace
	words    wording
	from, to int
	timed    bool // the axis is time, as against the events' numbers
	top      int
	lanes    []trace.NodeID

	// The layers, from the back.
	faults, bands, arrows, marks sheet

	fault  band
	roles  []band
	marked map[mark]bool
	sent   map[*trace.Message]int // where each message under way left
}

// band is a stretch, still open, in which something stays as it is.
type band struct {
	x           int
	class, text string
}

type mark struct {
	class string
	node  trace.NodeID
	x     int
}

func (s *sheet) diagram(t *trace.Trace, words wording, v View) error {
	d := &diagram{
		trace: t, words: words, from: v.From, to: v.To, timed: t.TimeOf(v.To) > t.TimeOf(v.From),
		top: s.y + 2*lineHeight + 6, lanes: Order(words.state), roles: make([]band, len(words.state.Nodes)),
		marked: map[mark]bool{}, sent: map[*trace.Message]int{},
	}
	drawn, omitted := d.chooseMessages()
	s.y += lineHeight / 2
	s.paragraph("head", margin, "Events "+decimal(v.From)+" to "+decimal(v.To)+omitted)

	state := trace.NewState(t.Facts)
	for n, e := range t.Range(1, v.To) {
		if err := state.Fold(e); err != nil {
			return err
		}
		if n == v.From {
			d.setFault(plotLeft, &state.Faults)
			for i := range state.Nodes {
				d.setRole(plotLeft, &state.Nodes[i])
			}
		}
		if n >= v.From && (e.Msg == nil || drawn(e.Msg)) {
			d.add(state, e, d.x(n))
		}
	}
	d.setFault(plotRight, &trace.Faults{})
	for id := range d.roles {
		d.closeRole(trace.NodeID(id+1), plotRight)
	}

	s.WriteString(d.faults.String())
	d.axes(s)
	s.WriteString(d.bands.String() + d.arrows.String() + d.marks.String())
	d.breaches(s, v)
	s.y = d.bottom() + 2*lineHeight
	return nil
}

func (d *diagram) lane(id trace.NodeID) int {
	return d.top + slices.Index(d.lanes, id)*laneHeight + laneHeight/2
}

func (d *diagram) bottom() int { return d.top + len(d.lanes)*laneHeight + 4 }

// place is event n's value on the axis.
func (d *diagram) place(n int) int64 {
	if d.timed {
		return int64(d.trace.TimeOf(n))
	}
	return int64(n)
}

func (d *diagram) x(n int) int { return d.scale(d.place(n)) }

func (d *diagram) scale(place int64) int {
	start, end := d.place(d.from), d.place(d.to)
	return plotLeft + int(float64(place-start)/float64(max(end-start, 1))*(plotRight-plotLeft))
}

func messageClass(m *trace.Message) string {
	switch {
	case m.Type == trace.RequestVote || m.Type == trace.RequestVoteReply || m.Type == trace.PreVote || m.Type == trace.PreVoteReply:
		return "vote"
	case m.Entries > 0 || m.Type == trace.InstallSnapshot:
		return "entries"
	}
	return "other"
}

// chooseMessages leaves out the less telling messages until the rest can be told apart.
func (d *diagram) chooseMessages() (drawn func(*trace.Message) bool, omitted string) {
	counts := map[string]int{}
	for _, e := range d.trace.Range(d.from, d.to) {
		if e.Kind == trace.Send || e.Kind == trace.Duplicate {
			counts[messageClass(e.Msg)]++
		}
	}
	classes, total := []string{"vote", "entries", "other"}, 0
	for i, class := range classes {
		if total += counts[class]; total > mostArrows {
			classes = classes[:i]
			omitted = []string{", without messages", ", with only the messages of elections", ", with only the messages of elections and those that carry entries"}[i]
			break
		}
	}
	return func(m *trace.Message) bool {
		return m.From != 0 && m.To != 0 && slices.Contains(classes, messageClass(m))
	}, omitted
}

func (d *diagram) add(s *trace.State, e *trace.Event, x int) {
	switch e.Kind {
	case trace.Boot, trace.Term, trace.Become, trace.Crash, trace.Restart, trace.Wipe:
		d.setRole(x, s.Node(e.Node))
	case trace.Fault:
		d.setFault(x, e.Faults)
	case trace.Append:
		d.mark(e, x, -bandHeight/2-6)
	case trace.Truncate:
		d.mark(e, x, -bandHeight/2-13)
	case trace.Commit:
		d.mark(e, x, bandHeight/2+1)
	case trace.Snapshot:
		d.mark(e, x, bandHeight/2+8)
	case trace.Send, trace.Duplicate:
		d.sent[e.Msg] = x
	case trace.Deliver, trace.Drop:
		start, seen := d.sent[e.Msg]
		if !seen {
			return
		}
		delete(d.sent, e.Msg)
		class, y0, y := messageClass(e.Msg), d.lane(e.Msg.From), d.lane(e.Msg.To)
		edge := cmp.Compare(y, y0) * bandHeight / 2
		if e.Kind == trace.Drop {
			// It stops short, so that it cannot be taken for one that arrived.
			d.arrows.line(class+" lost", start, y0+edge, (start+x)/2, y0+4*edge)
		} else {
			d.arrows.line(class+" arrives", start, y0+edge, x, y-edge)
		}
	default:
	}
}

func (d *diagram) mark(e *trace.Event, x, offset int) {
	const size = 5
	if key := (mark{e.Kind.String(), e.Node, x / size}); !d.marked[key] {
		d.marked[key] = true
		d.marks.rect(key.class, x-size/2, d.lane(e.Node)+offset, size, size, d.words.sentence(e))
	}
}

func (d *diagram) setRole(x int, n *trace.Node) {
	if !d.trace.ShowsNodes() {
		return
	}
	next := band{x, either(n.Down, "down", n.Role.String()), "term " + decimal(n.Term)}
	if open := d.roles[n.ID-1]; open.class != next.class || open.text != next.text {
		d.closeRole(n.ID, x)
		d.roles[n.ID-1] = next
	}
}

func (d *diagram) closeRole(id trace.NodeID, x int) {
	b, y := d.roles[id-1], d.lane(id)
	if b.class == "" || x == b.x {
		return
	}
	d.bands.rect(b.class, b.x, y-bandHeight/2, x-b.x-1, bandHeight, b.class+", "+b.text)
	for _, text := range []string{b.text, b.text[len("term "):]} {
		if width(text)*charWidth+4 < x-b.x {
			d.marks.text("term", b.x+3, y+4, text)
			break
		}
	}
}

func (d *diagram) setFault(x int, f *trace.Faults) {
	text := ""
	for _, part := range d.words.outages(f) {
		text += either(text == "", "", "; ") + part.String()
	}
	b := d.fault
	if text == b.text {
		return
	}
	d.fault = band{x: x, text: text}
	if b.text == "" || x == b.x {
		return
	}
	d.faults.rect("fault", b.x, d.top-lineHeight, x-b.x, d.bottom()-d.top+lineHeight, trace.Clip(b.text, 200))
	if room := (x - b.x - 4) / (charWidth - 1); room >= 8 {
		d.faults.text("small", b.x+3, d.top-6, trace.Clip(b.text, room))
	}
}

func (d *diagram) axes(s *sheet) {
	for _, n := range d.words.state.Nodes {
		s.text("head end", plotLeft-14, d.lane(n.ID)+4, trace.Clip(trace.Lettered(n.Name), 12))
	}
	start, end := d.place(d.from), d.place(d.to)
	step := int64(1)
	for i := 0; (end-start)/step > 10; i++ {
		step = step * [...]int64{4, 5, 4}[i%3] / 2 // 1, 2, 5, 10, ...
	}
	for tick := (start + step - 1) / step * step; tick <= end; tick += step {
		x := d.scale(tick)
		s.line("grid", x, d.top, x, d.bottom())
		s.text("small middle", x, d.bottom()+14, either(d.timed, trace.Time(tick).String(), "event "+decimal(int(tick))))
	}
}

// breaches marks the violations, and the steps of the gravest one's story.
func (d *diagram) breaches(s *sheet, v View) {
	within := func(n int) bool { return d.from <= n && n <= d.to }
	for _, b := range v.Violations {
		if within(b.Event) {
			s.line("breach lesser", d.x(b.Event), d.top, d.x(b.Event), d.bottom())
		}
	}
	gravest := Gravest(v.Violations)
	if gravest == nil {
		return
	}
	x := d.x(gravest.Event)
	s.line("breach", x, d.top, x, d.bottom())
	for _, id := range gravest.Nodes {
		s.circle("breach", x, d.lane(id), 12)
	}
	free := map[trace.NodeID]int{} // where a lane has room for the next badge
	for i, step := range gravest.Story {
		n := step.Events[0]
		if !within(n) || i > 0 && n < gravest.Story[i-1].Events[0] {
			continue
		}
		if node, _ := actor(new(d.trace.Event(n))); node != 0 {
			x := max(d.x(n), free[node])
			s.badge(x, d.lane(node)+bandHeight+6, i+1)
			free[node] = x + 17
		}
	}
}
