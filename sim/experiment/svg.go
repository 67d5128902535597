package experiment

import (
	"fmt"
	"html"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/trace/words"
)

const sheet = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %[1]d %[2]d" width="%[1]d" height="%[2]d" font-family="system-ui, sans-serif" font-size="12">
<style>
text{fill:#1b2030}.soft{fill:#586174}.title{font-size:18px;font-weight:700}.measure{font-size:14px;font-weight:600}.note{font-size:11px}
.middle{text-anchor:middle}.end{text-anchor:end}.band{fill:#f5f6f9}.rule{stroke:#dde0e7}
.series-1{color:#2563ad}.series-2{color:#a34f06}.series-3{color:#166f4b}.series-4{color:#7d42b0}
.trials{stroke:currentColor;stroke-width:3.5;stroke-linecap:round;opacity:.6}.line{fill:none;stroke:currentColor;opacity:.6}
.marker{fill:#fff;stroke:currentColor;stroke-width:2}.published{stroke:#1b2030;stroke-width:2}
</style>
<rect width="100%%" height="100%%" fill="#fff"/>
`

// WriteSVG draws the result in English, a plot for each measure.
func (r *Result) WriteSVG(w io.Writer) error {
	const width, margin, head, height, caption = 1000, 16, 90, 360, 20
	across := min(len(r.Measures), 2)
	each := (width - margin*(across+1)) / across

	var b strings.Builder
	fmt.Fprintf(&b, sheet, width, head+(len(r.Measures)+across-1)/across*(caption+height))
	group := func(x, y int, shapes ...Shape) {
		fmt.Fprintf(&b, "<g transform=\"translate(%d %d)\">\n", x, y)
		for _, shape := range shapes {
			shape.write(&b)
		}
		b.WriteString("</g>\n")
	}
	group(margin, 28, label("title", 0, 0, r.Title), label("soft", 0, 20, words.Say("plain", fmt.Sprintf("Seeds 1 to %d, %s.", r.Done, r.Assumed())), HowToRead))
	x := margin + 6
	for _, key := range r.Legend() {
		group(x, 68, key.Marker, label("", 11, 4, key.Label))
		x += 36 + int(digitWidth)*len(key.Label.String())
	}
	for m := range r.Measures {
		plot := r.Plot(m, each, height)
		group(margin+m%across*(each+margin), head+caption+m/across*(caption+height), append(plot.Shapes, label("measure", 0, 0, plot.Title))...)
	}
	_, err := io.WriteString(w, b.String()+"</svg>\n")
	return err
}

// write trusts the attributes, which hold only this package's classes and numbers.
func (s Shape) write(b *strings.Builder) {
	b.WriteString("<" + s.Tag)
	for _, name := range slices.Sorted(maps.Keys(s.Attributes)) {
		fmt.Fprintf(b, " %s=%q", name, s.Attributes[name])
	}
	b.WriteString(">")
	for i, text := range s.Text {
		if i > 0 {
			b.WriteString(" ")
		}
		b.WriteString(html.EscapeString(text.String()))
	}
	b.WriteString("</" + s.Tag + ">\n")
}
