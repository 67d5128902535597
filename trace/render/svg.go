package render

import (
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/words"
)

// The sheet, in pixels.
const (
	sheetWidth = 1200
	margin     = 24
	plotLeft   = 120
	plotRight  = sheetWidth - 2*margin
	lineHeight = 20
	charWidth  = 7 // generous for the body text
)

const style = `text{font:13px system-ui,sans-serif;fill:#1f2937}
.title{font-size:18px;font-weight:600}.head{font-weight:600}.small{font-size:11px;fill:#4b5563}
.term{font-size:11px}.middle{text-anchor:middle}.end{text-anchor:end}.bad{fill:#b91c1c;font-weight:600}
.follower{fill:#dbe4f0}.candidate,.pre-candidate{fill:#fcd34d}.leader{fill:#6ee7b7}.down{fill:#9ca3af}
.fault{fill:#fdebd3;stroke:#f0b36b}.grid{stroke:#e5e7eb}
.vote{stroke:#c2710c}.entries{stroke:#2563eb}.other{stroke:#b6c0ce}.lost{stroke-dasharray:3 3}
.append{fill:#2563eb}.commit{fill:#047857}.truncate{fill:#b91c1c}.snapshot{fill:#7c3aed}
.breach{stroke:#b91c1c;stroke-width:2;fill:none}.lesser{stroke-width:1;stroke-dasharray:5 3}.arrives{marker-end:url(#head)}.badge{fill:#1f2937}.number{font-size:11px;fill:#fff;text-anchor:middle}
.write{fill:#bfdbfe;stroke:#2563eb}.read{fill:#dbe4f0;stroke:#64748b}.stale{fill:#fecaca;stroke:#b91c1c}`

const arrowhead = `<marker id="head" markerWidth="5" markerHeight="4" refX="5" refY="2" orient="auto"><path d="M0 0L5 2L0 4z" fill="#64748b"/></marker>`

// sheet is a drawing that grows downwards.
type sheet struct {
	strings.Builder
	y int // where the next part goes
}

func (s *sheet) rect(class string, x, y, w, h int, tip string) {
	fmt.Fprintf(s, `<rect class="%s" x="%d" y="%d" width="%d" height="%d"`, class, x, y, max(w, 1), h)
	if tip == "" {
		s.WriteString("/>\n")
	} else {
		fmt.Fprintf(s, "><title>%s</title></rect>\n", escape(tip))
	}
}

func (s *sheet) line(class string, x1, y1, x2, y2 int) {
	fmt.Fprintf(s, `<line class="%s" x1="%d" y1="%d" x2="%d" y2="%d"/>`+"\n", class, x1, y1, x2, y2)
}

func (s *sheet) circle(class string, x, y, r int) {
	fmt.Fprintf(s, `<circle class="%s" cx="%d" cy="%d" r="%d"/>`+"\n", class, x, y, r)
}

func (s *sheet) text(class string, x, y int, text string) {
	fmt.Fprintf(s, `<text class="%s" x="%d" y="%d">%s</text>`+"\n", class, x, y, escape(text))
}

func (s *sheet) badge(x, y, number int) {
	s.circle("badge", x, y, 8)
	s.text("number", x, y+4, decimal(number))
}

// paragraph writes text from x to the right edge, on as many lines as it takes.
func (s *sheet) paragraph(class string, x int, text string) {
	for _, line := range Wrap(text, (plotRight-x)/charWidth) {
		s.text(class, x, s.y, line)
		s.y += lineHeight
	}
}

func escape(text string) string { return html.EscapeString(trace.Clean(text)) }

// SVG draws a run as a space-time diagram, with its faults, its violations and
// the story of the gravest. If the run is too long for single steps to show, a
// second diagram enlarges the end of that story. Clients' operations are drawn
// if they cannot be ordered, or if the run has nothing else. The size of the
// drawing does not grow with the run. It fails on an event that makes no sense.
func SVG(out io.Writer, t *trace.Trace, v View) error {
	from, to := v.bounds(t)
	v.Violations = slices.DeleteFunc(slices.Clone(v.Violations), func(b check.Violation) bool { return b.Event < from || b.Event > to })
	gravest := Gravest(v.Violations)
	w := wording{state: Cast(t), limit: longestValue}

	s := &sheet{y: margin + 12}
	title := either(t.Name == "", words.Say("draw.title").String(), trace.Clip(t.Name, 100))
	s.paragraph("title", margin, title)
	if broken := Broken(t.Header); broken != "" {
		s.paragraph("bad", margin, broken)
	}

	if len(w.state.Nodes) > 0 && from <= to {
		const closeUp = 400 // events
		views := []View{{From: from, To: to, Violations: v.Violations}}
		if gravest != nil && to-from > 4*closeUp {
			views = append(views, View{From: max(gravest.Event-closeUp, from), To: min(gravest.Event+closeUp/10, to), Violations: v.Violations})
		}
		index, err := indexThrough(t, to)
		if err != nil {
			return err
		}
		for _, view := range views {
			s.diagram(t, index, w, view)
		}
		s.legend()
	}
	if i := slices.IndexFunc(v.Violations, func(b check.Violation) bool { return len(b.Ops) > 0 }); i >= 0 {
		s.operations(w, words.Say("draw.unordered"), v.Violations[i].Ops, v.Violations[i].Event)
	} else if len(w.state.Nodes) == 0 || !t.ShowsNodes() {
		ops := firstOperations(t, from, to)
		s.operations(w, words.Say("draw.operations", len(ops), from), ops, 0)
	}
	s.story(v.Violations, gravest)

	_, err := fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img">`+
		"\n<title>%s</title>\n<style>%s</style>\n"+`<rect width="100%%" height="100%%" fill="#fff"/>`+"\n%s\n%s</svg>\n",
		sheetWidth, s.y+margin/2, escape(title), style, arrowhead, s.String())
	return err
}

// Gravest returns the violation to tell of first: the earliest that is harm, or
// else the earliest. It returns nil if there is none.
func Gravest(violations []check.Violation) *check.Violation {
	if len(violations) == 0 {
		return nil
	}
	return &violations[max(slices.IndexFunc(violations, func(v check.Violation) bool { return v.Class != check.Warning }), 0)]
}

func (s *sheet) legend() {
	x := plotLeft
	for _, key := range [][2]string{
		{"follower", "follower"}, {"candidate", "candidate"}, {"leader", "leader"}, {"down", "down"}, {"fault", "fault"},
		{"append", "append"}, {"commit", "commit"}, {"truncate", "truncate"}, {"snapshot", "snapshot"},
		{"vote", "vote message"}, {"entries", "entries"}, {"other", "other"}, {"other lost", "lost"},
	} {
		if class := key[0]; slices.Contains([]string{"vote", "entries", "other", "other lost"}, class) {
			s.line(class, x, s.y-4, x+14, s.y-4)
		} else {
			s.rect(class, x+4, s.y-9, 10, 10, "")
		}
		s.text("small", x+18, s.y, key[1])
		x += 30 + width(key[1])*charWidth
	}
	s.y += 2 * lineHeight
}

// origin places a step in the text that it was read from, and in the traced program.
func origin(step check.Step) string {
	var parts []string
	if step.Line != 0 {
		parts = append(parts, words.Say("step.line", step.Line).String())
	}
	if step.Source != "" {
		parts = append(parts, trace.Clip(step.Source, 100))
	}
	return aside(parts)
}

func (s *sheet) story(violations []check.Violation, gravest *check.Violation) {
	for _, v := range violations {
		s.paragraph("bad", margin, words.Say("draw.at-event", v.Event, headline(v)).String())
	}
	if gravest == nil {
		return
	}
	s.y += lineHeight / 2
	for i, step := range gravest.Story {
		s.badge(margin+8, s.y-4, i+1)
		s.paragraph("", margin+24, step.Text.String()+origin(step))
	}
}
