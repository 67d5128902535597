package render

import (
	"cmp"
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/spacetime"
	"github.com/raft-playground/raft-playground/trace/words"
)

const (
	laneHeight  = 56
	bandHeight  = 16
	tickSpacing = 94
	// mostArrows is how many messages can be told apart across a diagram.
	mostArrows = 1500
)

// diagram draws a window on a sheet. At most one thing of a kind is drawn in a
// lane at a pixel.
type diagram struct {
	spacetime.Window
	*sheet
	wording wording
	top     int
}

type mark struct {
	class string
	node  trace.NodeID
	x     int
}

// indexThrough indexes a run's first events. It fails on one that makes no sense.
func indexThrough(t *trace.Trace, last int) (*spacetime.Index, error) {
	state, index := trace.NewState(t.Facts), new(spacetime.Index)
	for _, e := range t.Range(1, last) {
		if err := state.Fold(e); err != nil {
			return nil, err
		}
		index.Add(state, e)
	}
	return index, nil
}

func (s *sheet) diagram(t *trace.Trace, index *spacetime.Index, w wording, v View) {
	timed := t.TimeOf(v.To) > t.TimeOf(v.From)
	start, end := spacetime.TimeOf(t, timed, v.From), spacetime.TimeOf(t, timed, v.To)
	d := &diagram{sheet: s, wording: w, top: s.y + 2*lineHeight + 6, Window: spacetime.Window{
		Axis:  spacetime.Axis{From: start, Span: max(end-start, 1), Width: plotRight - plotLeft, Timed: timed},
		Trace: t, Index: index, First: v.From, Last: v.To, Nodes: Order(w.state),
	}}
	drawn, heading := d.chooseMessages()
	s.y += lineHeight / 2
	s.paragraph("head", margin, heading.With(v.From, v.To).String())

	// The layers, from the back.
	d.outages()
	d.axes()
	terms := d.roles()
	d.messages(drawn)
	s.WriteString(terms)
	d.marks()
	d.breaches(v)
	s.y = d.bottom() + 2*lineHeight
}

// middle is the height of a lane on the sheet.
func (d *diagram) middle(lane int) int { return d.top + lane*laneHeight + laneHeight/2 }

func (d *diagram) lane(id trace.NodeID) int { return d.middle(d.Lane(id, "")) }

func (d *diagram) bottom() int { return d.top + len(d.Nodes)*laneHeight + 4 }

// onSheet moves a pixel of the window to the sheet, and cuts at the window's edges.
func (d *diagram) onSheet(x int) int { return plotLeft + min(max(x, 0), d.Width) }

func (d *diagram) x(n int) int { return d.onSheet(d.X(n)) }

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
func (d *diagram) chooseMessages() (drawn func(*trace.Message) bool, heading *words.Wording) {
	counts := map[string]int{}
	for _, e := range d.Trace.Range(d.First, d.Last) {
		if e.Kind == trace.Send || e.Kind == trace.Duplicate {
			counts[messageClass(e.Msg)]++
		}
	}
	classes, total := []string{"vote", "entries", "other"}, 0
	heading = words.Get("draw.events")
	for i, class := range classes {
		if total += counts[class]; total > mostArrows {
			classes = classes[:i]
			heading = []*words.Wording{words.Get("draw.events.no-messages"), words.Get("draw.events.votes"), words.Get("draw.events.votes-and-entries")}[i]
			break
		}
	}
	return func(m *trace.Message) bool {
		return m.From != 0 && m.To != 0 && slices.Contains(classes, messageClass(m))
	}, heading
}

// messages draws those that both start and end in the window.
func (d *diagram) messages(drawn func(*trace.Message) bool) {
	for l := range d.Lines(d.First, d.Last) {
		if whole := d.First <= l.Start && l.End != 0 && l.End <= d.Last; !whole || l.Msg == nil || !drawn(l.Msg) {
			continue
		}
		class, x0, y0, x, y := messageClass(l.Msg), d.onSheet(l.Left), d.middle(l.From), d.onSheet(l.Right), d.middle(l.To)
		edge := cmp.Compare(y, y0) * bandHeight / 2
		if l.Lost {
			// It stops short, so that it cannot be taken for one that arrived.
			d.line(class+" lost", x0, y0+edge, (x0+x)/2, y0+4*edge)
		} else {
			d.line(class+" arrives", x0, y0+edge, x, y-edge)
		}
	}
}

// markOffsets has, for each kind of event that is marked, how far below the middle of its lane.
var markOffsets = [trace.Kinds]int{
	trace.Truncate: -bandHeight/2 - 13, trace.Append: -bandHeight/2 - 6, trace.Commit: bandHeight/2 + 1, trace.Snapshot: bandHeight/2 + 8,
}

func (d *diagram) marks() {
	const size = 5
	marked := map[mark]bool{}
	for n := d.First; n <= d.Last; n++ {
		offset := markOffsets[d.Trace.KindOf(n)]
		if offset == 0 {
			continue
		}
		e, x := d.Trace.Event(n), d.x(n)
		if key := (mark{e.Kind.String(), e.Node, x / size}); !marked[key] {
			marked[key] = true
			d.rect(key.class, x-size/2, d.lane(e.Node)+offset, size, size, d.wording.sentence(new(e)))
		}
	}
}

// roles draws the bars, and returns the terms to write on them, above the messages.
func (d *diagram) roles() string {
	if !d.Trace.ShowsNodes() {
		return ""
	}
	var terms sheet
	for lane, id := range d.Nodes {
		for _, b := range d.Bars(id) {
			left, right, y := d.onSheet(b.Left), d.onSheet(b.Right), d.middle(lane)
			if left == right {
				continue
			}
			class, term := either(b.Down, "down", b.Role.String()), "term "+decimal(b.Term)
			d.rect(class, left, y-bandHeight/2, right-left-1, bandHeight, class+", "+term)
			for _, text := range []string{term, decimal(b.Term)} {
				if width(text)*charWidth+4 < right-left {
					terms.text("term", left+3, y+4, text)
					break
				}
			}
		}
	}
	return terms.String()
}

func (d *diagram) outages() {
	label := func(f *trace.Faults) (text string) {
		if parts := d.wording.outages(f); len(parts) > 0 {
			text = allOf(parts).String()
		}
		return text
	}
	for _, o := range d.Outages(label) {
		left, right := d.onSheet(o.Left), d.onSheet(o.Right)
		if left == right {
			continue
		}
		d.rect("fault", left, d.top-lineHeight, right-left, d.bottom()-d.top+lineHeight, trace.Clip(o.Label, 200))
		if room := (right - left - 4) / (charWidth - 1); room >= 8 {
			d.text("small", left+3, d.top-6, trace.Clip(o.Label, room))
		}
	}
}

func (d *diagram) axes() {
	for _, n := range d.wording.state.Nodes {
		d.text("head end", plotLeft-14, d.lane(n.ID)+4, trace.Clip(trace.Lettered(n.Name), 12))
	}
	for tick, x := range d.Ticks(d.Step(tickSpacing)) {
		d.line("grid", d.onSheet(x), d.top, d.onSheet(x), d.bottom())
		d.text("small middle", d.onSheet(x), d.bottom()+14, either(d.Timed, tick.String(), words.Say("place.event", int(tick/spacetime.EventTime)).String()))
	}
}

// breaches marks the violations, and the steps of the gravest one's story.
func (d *diagram) breaches(v View) {
	within := func(n int) bool { return d.First <= n && n <= d.Last }
	for _, b := range v.Violations {
		if within(b.Event) {
			d.line("breach lesser", d.x(b.Event), d.top, d.x(b.Event), d.bottom())
		}
	}
	gravest := Gravest(v.Violations)
	if gravest == nil {
		return
	}
	x := d.x(gravest.Event)
	d.line("breach", x, d.top, x, d.bottom())
	for _, id := range gravest.Nodes {
		d.circle("breach", x, d.lane(id), 12)
	}
	free := map[trace.NodeID]int{} // where a lane has room for the next badge
	for i, step := range gravest.Story {
		n := step.Events[0]
		if !within(n) || i > 0 && n < gravest.Story[i-1].Events[0] {
			continue
		}
		if node := actor(new(d.Trace.Event(n))); node != 0 {
			x := max(d.x(n), free[node])
			d.badge(x, d.lane(node)+bandHeight+6, i+1)
			free[node] = x + 17
		}
	}
}
