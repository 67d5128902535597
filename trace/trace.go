package trace

import "iter"

// Trace is a run held in memory. It is a Sink for one run. A copy shares the
// events, and must not be added to.
type Trace struct {
	Header
	// One growing slice would leave several times its size behind as garbage.
	blocks []*[blockSize]stored
	length int

	places       []place
	placeNumbers map[place]uint16
}

const blockSize = 1024

// Begin implements Sink. It discards what the Trace held.
func (t *Trace) Begin(h Header) error {
	*t = Trace{Header: h}
	return nil
}

// Add implements Sink.
func (t *Trace) Add(e *Event) error {
	if t.length%blockSize == 0 {
		t.blocks = append(t.blocks, new([blockSize]stored))
	}
	t.length++
	t.pack(t.stored(t.length), e)
	return nil
}

func (t *Trace) stored(n int) *stored { return &t.blocks[(n-1)/blockSize][(n-1)%blockSize] }

// Len is the number of events.
func (t *Trace) Len() int { return t.length }

// Event returns event number n, from 1 to Len.
func (t *Trace) Event(n int) (e Event) {
	t.unpack(t.stored(n), &e)
	return e
}

// KindOf returns the Kind of event number n.
func (t *Trace) KindOf(n int) Kind { return t.stored(n).kind }

// TimeOf returns the Time of event number n.
func (t *Trace) TimeOf(n int) Time { return t.stored(n).time }

// Range yields the events from number first through last, with their numbers.
// Each is good until the next.
func (t *Trace) Range(first, last int) iter.Seq2[int, *Event] {
	return func(yield func(int, *Event) bool) {
		var e Event
		for n := first; n <= last; n++ {
			if t.unpack(t.stored(n), &e); !yield(n, &e) {
				return
			}
		}
	}
}

// All is the Range of all the events.
func (t *Trace) All() iter.Seq2[int, *Event] { return t.Range(1, t.length) }

// Replay sends the run to sink.
func (t *Trace) Replay(sink Sink) error {
	if err := sink.Begin(t.Header); err != nil {
		return err
	}
	for _, e := range t.All() {
		if err := sink.Add(e); err != nil {
			return err
		}
	}
	return nil
}

// StateAt returns the cluster after the first n events.
func (t *Trace) StateAt(n int) (*State, error) {
	s := NewState(t.Facts)
	for _, e := range t.Range(1, n) {
		if err := s.Fold(e); err != nil {
			return nil, err
		}
	}
	return s, nil
}
