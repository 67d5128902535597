package experiment

import "math"

// scale places values along an axis, which runs from its first tick to its last.
// Floats are safe here: they decide where a dot is drawn, never what was measured.
type scale struct {
	ticks []Value
	log   bool
}

// linearScale starts at 0, with up to five steps of 1, 2 or 5 times a power of ten.
func linearScale(most Value) scale {
	step := unit
	for i := 0; 5*step < most; i++ {
		step = step * [...]Value{4, 5, 4}[i%3] / 2
	}
	s := scale{ticks: []Value{0, step}}
	for tick := step; tick < most; tick += step {
		s.ticks = append(s.ticks, tick+step)
	}
	return s
}

// logScale has ticks at 1 and 3 times the powers of ten.
func logScale(least, most Value) scale {
	s := scale{ticks: []Value{1}, log: true}
	for i, tick := 0, Value(1); tick < most || len(s.ticks) < 2; i++ {
		if tick = tick * [...]Value{9, 10}[i%2] / 3; tick <= least {
			s.ticks = nil
		}
		s.ticks = append(s.ticks, tick)
	}
	return s
}

// share returns where a value lies, from 0 to 1.
func (s scale) share(v Value) float64 {
	first, last := s.ticks[0].Float(), s.ticks[len(s.ticks)-1].Float()
	if s.log {
		return math.Log(max(v.Float(), first)/first) / math.Log(last/first)
	}
	return v.Float() / last
}
