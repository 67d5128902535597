package fuzz

import "github.com/raft-playground/raft-playground/trace"

// fingerprint is a hash of a run's events. It leaves out those for display, and
// with them the numbers by which events name their causes.
type fingerprint uint64

func (f *fingerprint) add(e *trace.Event) {
	if e.Kind == trace.Timer || e.Kind == trace.Progress || e.Kind == trace.Decision {
		return
	}
	f.mix(uint64(e.Kind)<<56|uint64(e.Node)<<48|uint64(e.Peer)<<40|uint64(e.Role)<<32|uint64(e.Digest), uint64(e.Time), e.Term, e.Index)
	if m := e.Msg; m != nil && e.Kind == trace.Send {
		f.mix(uint64(m.To), uint64(len(m.Type)), m.Ordinal, m.Term, m.Index, m.Entries, m.Bytes)
		if m.OK {
			f.mix(1)
		}
	}
	f.addConfig(e.Config)
	if e.Payload != nil {
		f.addConfig(e.Payload.Config)
	}
}

func (f *fingerprint) addConfig(c *trace.Config) {
	if c != nil {
		f.mix(uint64(c.Voters), uint64(c.Outgoing), uint64(c.Learners))
	}
}

func (f *fingerprint) mix(words ...uint64) {
	const odd = 0x9e3779b97f4a7c15
	for _, word := range words {
		*f = (*f ^ *f>>29 ^ fingerprint(word)) * odd
	}
}
