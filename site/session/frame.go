package session

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// View is how the page is looking at the run.
type View struct {
	Selection Selection `json:"selection"`
	// Columns is the room in the log grid, and LogIndex the place to show: 0 for the end.
	Columns  int    `json:"columns"`
	LogIndex uint64 `json:"logIndex"`
	// The diagram is Width pixels for a Span of time: 0 for the whole run.
	Width int        `json:"width"`
	Span  trace.Time `json:"span"`
	// TickSpacing is the least pixels between two lines of its ruler.
	TickSpacing int `json:"tickSpacing"`
	// Chain is the event whose causes are lit, or 0.
	Chain int `json:"chain"`
}

// Frame is what the page draws. A part that is nil is as in the frame before.
type Frame struct {
	Now    trace.Time `json:"now"`
	End    trace.Time `json:"end"`
	At     int        `json:"at"`
	Events int        `json:"events"`
	// Version changes whenever the runs do, other than by going on.
	Version int  `json:"version"`
	Chaos   bool `json:"chaos"`
	// Stop says why playing has to stop, and Check names the violated check.
	Stop  string `json:"stop,omitempty" enum:"violation,reached,end,limit"`
	Check string `json:"check,omitempty"`

	// Saved comes with the frame, so that what is on the screen can always be restored.
	Saved   *Saved   `json:"saved,omitempty"`
	Run     *RunInfo `json:"run,omitempty"`
	Scene   *Scene   `json:"scene,omitempty"`
	Story   *Story   `json:"story,omitempty"`
	Diagram *Diagram `json:"diagram,omitempty"`
	Offers  *Offers  `json:"offers,omitempty"`
	// Other is the run that is compared, at the same time.
	Other *Scene `json:"other,omitempty"`
}

// RunInfo is what holds for the whole of the shown run.
type RunInfo struct {
	Timed bool `json:"timed"`
	// Drivable says that the reader can act on it.
	Drivable bool `json:"drivable"`
	// Reading says that this is only the start of a file, and that nothing has been judged.
	Reading  bool           `json:"reading,omitempty"`
	Branches []words.Phrase `json:"branches" js:"nonnull"`
	Current  int            `json:"current"`
	Compared int            `json:"compared"` // -1 for none
	// Remarks point out what looks wrong in somebody else's trace, short of a violation.
	Remarks []words.Phrase `json:"remarks"`
	Limit   int            `json:"limit"`
	// Nodes says whose Raft made the run, and Command names a program that the session drives.
	Nodes   string `json:"nodes" enum:"ours,program,other"`
	Command string `json:"command,omitempty"`
	// Headline leads to the report on the run, if there is more to tell than the checks.
	Headline *Headline `json:"headline,omitempty"`
}

// Story is the words beside the picture.
type Story struct {
	// Latest is what just happened, and Selected the answer about the selection.
	Latest   *Why   `json:"latest" js:"nullable"`
	Selected *Why   `json:"selected" js:"nullable"`
	Earlier  []Step `json:"earlier"` // of note, before Latest
	Chain    []Step `json:"chain"`
	// Parting is where the two runs part, if two are compared and they do.
	Parting *Parting `json:"parting" js:"nullable"`
}

// sent is what the parts of the last frame were made from.
type sent struct {
	version             int
	run                 string
	scene, other, story sceneKey
	diagram             diagramKey
	diagramAt, drawnAt  trace.Time
	drawn               *Diagram
	offers              *Offers
}

type sceneKey struct {
	valid             bool
	at, focus, judged int
	view              View
	parting           *Parting
}

type axisKey struct {
	from, span trace.Time
	width      int
}

type marksKey struct {
	axis                   axisKey
	milestones, violations int
	parting                *Parting
}

type diagramKey struct {
	marksKey
	tickSpacing, chain, events int
}

var _ = handle("frame", (*Session).frame)

// frame plays on for Advance, but not past the event Until, and describes the
// moment. Pan moves the diagram by so many of its widths, until the next seek.
func (s *Session) frame(args struct {
	Advance trace.Time
	Until   int
	Pan     float64
	View    View
},
) (any, error) {
	if s.current == nil {
		return nil, words.Say("error.no-branch")
	}
	f := new(Frame)
	if s.halted != "" {
		f.Stop, f.Check, s.halted = stopViolation, s.halted, ""
	} else if args.Advance > 0 {
		f.Stop, f.Check = s.advance(args.Advance, args.Until)
	}
	playing := args.Advance > 0 && f.Stop == ""
	s.run().judge(playing)
	s.fill(f, &args.View, args.Pan, playing)
	return f, nil
}

// fill gives a frame the moment, and those parts that have changed.
func (s *Session) fill(f *Frame, v *View, pan float64, playing bool) {
	r := s.run()
	f.Now, f.End, f.At, f.Events, f.Version, f.Chaos = s.now, r.end(), s.at, r.events.Len(), s.version, s.chaos != nil
	// What can be said of a program's run changes as that goes on.
	if changes(&s.sent.run, fmt.Sprint(r.headline(), r.remarks())) {
		f.Run = s.runInfo()
	}

	if changes(&s.sent.version, s.version) {
		f.Saved = s.save()
	}

	sceneView := View{Selection: v.Selection, Columns: v.Columns, LogIndex: v.LogIndex}
	if s.compared != nil {
		other := s.compared.run
		if other.cluster != nil {
			other.runUntil(s.now)
		}
		other.judge(true)
		s.findParting()
		at := other.inStep(r, s.at, s.now)
		if changes(&s.sent.other, sceneKey{valid: true, at: at, judged: other.judged, view: sceneView}) {
			f.Other = other.scene(other.after(at), v)
			f.Other.Name = s.compared.Name.phrase()
		}
	}
	if changes(&s.sent.scene, sceneKey{valid: true, at: s.at, judged: r.judged, view: sceneView}) {
		f.Scene = r.scene(r.after(s.at), v)
		f.Scene.Name = s.current.Name.phrase()
		if offers := r.offers(r.after(s.at), v.Selection); !reflect.DeepEqual(offers, s.sent.offers) {
			f.Offers, s.sent.offers = offers, offers
		}
	}
	var chain []int
	if 0 < v.Chain && v.Chain <= r.events.Len() {
		chain = r.causes(v.Chain)
	}
	story := sceneKey{valid: true, focus: s.focus, judged: r.judged, view: View{Selection: v.Selection, Chain: v.Chain}, parting: s.parting.found}
	if story.focus == 0 {
		story.focus = r.lastNote(s.at)
	}
	if story.focus == 0 && !r.driven() {
		story.focus = s.at
	}
	if v.Selection.Kind != "" {
		story.at = s.at
	}
	if changes(&s.sent.story, story) {
		f.Story = &Story{Selected: r.explain(r.after(s.at), v), Chain: r.chainSteps(chain), Parting: s.parting.found}
		if story.focus != 0 {
			f.Story.Latest, f.Story.Earlier = r.whyEvent(story.focus), r.earlierNotes(story.focus)
		}
	}
	f.Diagram = s.diagram(v, pan, chain, playing)
}

// changes stores a key, and reports whether it is a new one.
func changes[K comparable](old *K, key K) bool {
	changed := *old != key
	*old = key
	return changed
}

func (s *Session) runInfo() *RunInfo {
	r := s.run()
	info := &RunInfo{
		Timed: r.timed(), Drivable: r.drivable(), Reading: r.unread, Limit: MaxLiveEvents, Headline: r.headline(), Remarks: r.remarks(),
		Current: slices.Index(s.branches, s.current), Compared: slices.Index(s.branches, s.compared),
	}
	switch {
	case r.simulated():
		info.Nodes = "ours"
	case r.driven():
		info.Nodes = "program"
	default:
		info.Nodes = "other"
	}
	if s.program != nil {
		info.Command = s.program.command
	}
	for _, b := range s.branches {
		info.Branches = append(info.Branches, b.Name.phrase())
	}
	return info
}

// playheadPixels is the width of the line that marks the moment on the diagram, and of its edges.
const playheadPixels = 3

// diagram returns the diagram if it has changed. It stays put while the moment
// moves across it, and turns over like a page at the edge.
func (s *Session) diagram(v *View, pan float64, chain []int, playing bool) *Diagram {
	r, span := s.run(), v.Span
	if span <= 0 {
		// A live run outgrows its diagram by steps.
		for span = 20 * trace.Millisecond; span < r.end()+r.end()/50; {
			span += span / 8
		}
		s.from = 0
	}
	moved := changes(&s.sent.diagramAt, s.now) || span != s.sent.diagram.axis.span
	switch {
	case v.Span <= 0:
	case pan != 0:
		s.from = min(s.from+trace.Time(pan*float64(span)), r.end()-span/10)
	case moved && (s.now < s.from || s.now > s.from+span-span/50):
		s.from = s.now - span/2
	}
	s.from = max(s.from, 0)
	axis := axisKey{s.from, span, v.Width}
	if axis != s.sent.diagram.axis {
		s.sent.drawn = nil
	}
	last := r.eventsBy(s.from + span)
	marks := marksKey{axis, countThrough(r.index.milestones, last), len(r.checker.Violations()), s.parting.found}
	newMarks := marks != s.sent.diagram.marksKey
	key := diagramKey{marks, v.TickSpacing, v.Chain, min(last, r.index.lastDrawn)}
	// The lines that have just started are still under the playhead.
	if playing && !newMarks && s.now-s.sent.drawnAt < playheadPixels*span/trace.Time(max(v.Width, 1)) {
		key.events = s.sent.diagram.events
	}
	if !changes(&s.sent.diagram, key) {
		return nil
	}
	w := r.window(s.from, span, v.Width)
	d := w.diagram(v.TickSpacing, chain, s.sent.drawn)
	s.sent.drawn, s.sent.drawnAt = d, s.now
	if newMarks {
		d.Marks = w.marks(s.parting.found)
	}
	return d
}
