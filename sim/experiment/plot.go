package experiment

import (
	"fmt"
	"math"
	"strconv"

	"github.com/raft-playground/raft-playground/trace/words"
)

// Plot is one measure, laid out as SVG elements that have classes and no colours.
// The command line writes them to a file, and the page into its document.
//
// Each trial is a dot. Those of a level and series stand side by side from the
// least to the most, which shows their whole distribution and hides none behind
// a summary. A marker shows their median.
type Plot struct {
	Title  words.Phrase `json:"title"`
	Width  int          `json:"width"`
	Height int          `json:"height"`
	Shapes []Shape      `json:"shapes" js:"nonnull"`
	// Dots has a column for each level and series, left to right.
	Dots [][]Dot `json:"dots,omitempty"`
}

// Shape is an SVG element. Its Text is to be joined by spaces.
type Shape struct {
	Tag        string            `json:"tag"`
	Attributes map[string]string `json:"attributes" js:"nonnull"`
	Text       []words.Phrase    `json:"text,omitempty"`
}

// Dot is a trial's place in a plot.
type Dot struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Seed   uint64  `json:"seed"`
	Figure string  `json:"figure"`
}

// Key is an entry of the legend: a marker around the origin, and what it stands for.
type Key struct {
	Marker Shape        `json:"marker"`
	Label  words.Phrase `json:"label"`
}

// HowToRead explains a plot.
var HowToRead = words.Say("experiment.how-to-read")

var logarithmic = words.Say("experiment.logarithmic")

// The outlines of the markers, from their centres: one for each series, since
// colour must not be all that tells them apart, and a cross for the paper.
var outlines = []string{"m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0z", "m-4-4h8v8h-8z", "m0-5.5l5.5 9.5h-11z", "m0-5.5l5.5 5.5-5.5 5.5-5.5-5.5z"}

const cross = "m-4-4l8 8m0-8l-8 8"

func seriesClass(series int) string { return "series-" + strconv.Itoa(series+1) }

func path(class, d string) Shape {
	return Shape{Tag: "path", Attributes: map[string]string{"class": class, "d": d}}
}

func label(class string, x, y float64, text ...words.Phrase) Shape {
	return Shape{"text", map[string]string{"class": class, "transform": "translate(" + pair(x, y) + ")"}, text}
}

func tenths(v float64) float64 { return math.Round(10*v) / 10 }

func pair(x, y float64) string {
	return strconv.FormatFloat(x, 'f', 1, 64) + " " + strconv.FormatFloat(y, 'f', 1, 64)
}

func marker(series int, x, y float64) Shape {
	return path("marker "+seriesClass(series), "M"+pair(x, y)+outlines[series])
}

// Legend explains the markers of an experiment's plots.
func (e *Experiment) Legend() (keys []Key) {
	for s, series := range e.Series {
		keys = append(keys, Key{marker(s, 0, 0), series.Label})
	}
	if len(e.Published) > 0 {
		keys = append(keys, Key{path("published", "M0 0"+cross), thePaper})
	}
	return keys
}

// The margins of a plot, and the width of a digit in its type.
const (
	leftMargin, rightMargin, topMargin = 54.0, 8.0, 22.0
	digitWidth                         = 7.0
)

// layout is a plot being made.
type layout struct {
	*Result
	plot         Plot
	measure      int
	scale        scale
	band, bottom float64 // the width of a level, and where its axis lies
}

// Plot lays a measure out in so many pixels.
func (r *Result) Plot(measure, width, height int) Plot {
	l := &layout{Result: r, measure: measure, plot: Plot{Title: r.Measures[measure].Label, Width: width, Height: height}}
	l.band = (float64(width) - leftMargin - rightMargin) / float64(len(r.Levels))
	l.chooseScale()
	l.drawAxes()
	l.drawTrials()
	l.drawPublished()
	return l.plot
}

func (l *layout) add(shapes ...Shape) { l.plot.Shapes = append(l.plot.Shapes, shapes...) }

func (l *layout) chooseScale() {
	least, most := Value(math.MaxInt64), Value(0)
	for _, t := range l.Trials {
		least, most = min(least, t.Values[l.measure]), max(most, t.Values[l.measure])
	}
	for _, p := range l.published() {
		least, most = min(least, p.Value), max(most, p.Value)
	}
	if l.scale = linearScale(most); l.Measures[l.measure].Log {
		l.scale = logScale(least, most)
	}
}

func (l *layout) published() []Published {
	if l.measure > 0 {
		return nil
	}
	return l.Published
}

// x places a share, from 0 to 1, of the column of a level and series.
func (l *layout) x(level, series int, share float64) float64 {
	column := 0.84 * l.band / float64(len(l.Series))
	return leftMargin + l.band*(float64(level)+0.08) + column*(float64(series)+0.12+0.76*share)
}

func (l *layout) y(v Value) float64 { return l.bottom - (l.bottom-topMargin)*l.scale.share(v) }

func (l *layout) drawAxes() {
	crowded := false
	for _, level := range l.Levels {
		crowded = crowded || digitWidth*float64(len(level.Name)+1) > l.band
	}
	right, foot := float64(l.plot.Width)-rightMargin, float64(l.plot.Height)
	if l.bottom = foot - 44; crowded {
		l.bottom -= 28
	}
	for i, level := range l.Levels {
		left := leftMargin + l.band*float64(i)
		if i%2 == 1 {
			l.add(path("band", fmt.Sprintf("M%sh%.1fV%.1fh%.1fz", pair(left, topMargin), l.band, l.bottom, -l.band)))
		}
		name := label("middle", left+l.band/2, l.bottom+19, words.Say("plain", level.Name))
		if crowded {
			name = label("end", left+l.band/2+6, l.bottom+14, words.Say("plain", level.Name))
			name.Attributes["transform"] += " rotate(-45)"
		}
		l.add(name)
	}
	for _, tick := range l.scale.ticks {
		y := l.y(tick)
		l.add(path("rule", fmt.Sprintf("M%sH%.1f", pair(leftMargin, y), right)), label("soft end", leftMargin-6, y+4, words.Say("plain", tick.String())))
	}
	l.add(label("soft middle", (leftMargin+right)/2, foot-6, l.Axis))
	if l.scale.log {
		l.add(label("soft end", right, topMargin-9, logarithmic))
	}
}

func (l *layout) drawTrials() {
	var markers []Shape
	l.plot.Dots = make([][]Dot, len(l.Levels)*len(l.Series))
	for s := range l.Series {
		var dots, line []byte
		for level := range l.Levels {
			trials := l.ranked(level, s, l.measure)
			column := make([]Dot, len(trials))
			for i, t := range trials {
				x, y := l.x(level, s, (float64(i)+0.5)/float64(len(trials))), l.y(t.Values[l.measure])
				column[i] = Dot{tenths(x), tenths(y), t.Seed, t.Figure(l.measure).String()}
				dots = append(dots, "M"+pair(x, y)+"h0"...)
			}
			l.plot.Dots[level*len(l.Series)+s] = column

			x, y := l.x(level, s, 0.5), column[median(len(column))].Y
			markers, line = append(markers, marker(s, x, y)), append(line, " "+pair(x, y)...)
		}
		if l.Ordered {
			l.add(path("line "+seriesClass(s), "M"+string(line)))
		}
		l.add(path("trials "+seriesClass(s), string(dots)))
	}
	l.add(markers...)
}

func (l *layout) drawPublished() {
	for _, p := range l.published() {
		share := 0.5
		if p.Statistic == Worst {
			share = 1
		}
		x, y := l.x(p.Level, 0, share), l.y(p.Value)
		l.add(path("published", "M"+pair(x, y)+cross))
		if text := []words.Phrase{p.Statistic.Label(), words.Say("plain", p.String())}; l.band > 8*digitWidth {
			// Ends of the plot have no room for half a label.
			const half = 7 * digitWidth
			if y += 17; y > l.bottom {
				y -= 26
			}
			l.add(label("note middle", min(max(x, leftMargin+half), float64(l.plot.Width)-half*0.7), y, text...))
		}
	}
}
