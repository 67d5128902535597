package spacetime

import (
	"iter"

	"github.com/raft-playground/raft-playground/trace"
)

// EventTime is what one event counts as in a run that has no clock.
const EventTime = trace.Millisecond

// TimeOf places the moment after n events on the time axis.
func TimeOf(t *trace.Trace, timed bool, n int) trace.Time {
	if n == 0 || !timed {
		return trace.Time(n) * EventTime
	}
	return t.TimeOf(n)
}

// Axis spreads a Span of time, which must be positive, over Width pixels.
type Axis struct {
	From, Span trace.Time
	Width      int
	Timed      bool // the run has a clock
}

// At returns the pixel of a time, which may lie outside the diagram.
func (a Axis) At(t trace.Time) int {
	const farthest = 50 // widths, so that the pixel of any time fits an int
	return int(max(min(float64(t-a.From)/float64(a.Span), farthest), -farthest) * float64(a.Width))
}

// Step returns the least round time that takes so many pixels: 1, 2, 5, 10, …
func (a Axis) Step(pixels int) trace.Time {
	step := EventTime
	if a.Timed {
		step = 1
	}
	for i := 0; float64(step)*float64(max(a.Width, 1)) < float64(a.Span)*float64(max(pixels, 1)); i++ {
		step = step * [...]trace.Time{4, 5, 4}[i%3] / 2
	}
	return step
}

// Ticks yields the multiples of a step on the axis, each with its pixel.
func (a Axis) Ticks(step trace.Time) iter.Seq2[trace.Time, int] {
	return func(yield func(trace.Time, int) bool) {
		for t := (a.From + step - 1) / step * step; t <= a.From+a.Span && yield(t, a.At(t)); {
			t += step
		}
	}
}
