package trace

import (
	"encoding/binary"
	"hash/crc32"
)

// Fingerprint is a Sink that hashes what a run did by Raft's own terms: who
// entered which term and role, voted, appended and committed, and when. It does
// not depend on how events are encoded, nor on what else is reported.
type Fingerprint struct {
	sum uint32
	buf []byte
}

// Begin implements Sink.
func (f *Fingerprint) Begin(Header) error {
	f.sum = 0
	return nil
}

// Add implements Sink. It never fails.
func (f *Fingerprint) Add(e *Event) error {
	switch e.Kind {
	case Term, Become, Vote, Append, Truncate, Commit:
	default:
		return nil
	}
	b := f.buf[:0]
	b = append(b, byte(e.Kind), byte(e.Node), byte(e.Peer), byte(e.Role))
	for _, n := range [...]uint64{uint64(e.Time), e.Term, e.Index} {
		b = binary.BigEndian.AppendUint64(b, n)
	}
	switch p := e.Payload; {
	case p == nil:
	case p.Op != nil:
		b = append(b, p.Op.String()...)
	case p.Config != nil:
		for _, set := range [...]NodeSet{p.Config.Voters, p.Config.Outgoing, p.Config.Learners} {
			b = binary.BigEndian.AppendUint64(b, uint64(set))
		}
	}
	f.sum, f.buf = crc32.Update(f.sum, crc32.IEEETable, b), b
	return nil
}

// Sum returns the hash of the events so far.
func (f *Fingerprint) Sum() uint32 { return f.sum }

// Fingerprint returns the fingerprint of the whole run.
func (t *Trace) Fingerprint() uint32 {
	var f Fingerprint
	_ = t.Replay(&f)
	return f.Sum()
}
