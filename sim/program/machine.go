package program

import (
	"hash/crc32"
	"maps"
	"strconv"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
)

// machine is the state machine behind a program's node: a key-value store that
// runs each request once (§8). A snapshot is only the name of a copy of it.
type machine struct {
	index    uint64
	values   map[string]string
	sessions map[uint64]session // by client
	// digest is a hash of the requests that it has run, in order. It is never 0.
	digest uint32
}

// session is a client's latest request, and the answer to it.
type session struct {
	seq    uint64
	answer string
}

func newMachine() *machine {
	return &machine{values: map[string]string{}, sessions: map[uint64]session{}, digest: 1}
}

// size is the cost of a copy, in steps of work.
func (m *machine) size() int { return 16 * (len(m.values) + len(m.sessions)) }

func (m *machine) clone() *machine {
	return &machine{m.index, maps.Clone(m.values), maps.Clone(m.sessions), m.digest}
}

func (m *machine) apply(r *sim.Request) (answer string) {
	if last := m.sessions[r.Client]; r.Seq <= last.seq {
		return last.answer
	}
	switch r.Kind {
	case trace.OpPut:
		m.values[r.Key] = r.Value
	case trace.OpAppend:
		m.values[r.Key] += r.Value
	default:
		answer = m.values[r.Key]
	}
	m.sessions[r.Client] = session{r.Seq, answer}
	m.digest = max(crc32.Update(m.digest, crc32.IEEETable, strconv.AppendUint(nil, r.Client<<32|r.Seq, 16)), 1)
	return answer
}
