package probe

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/raft-playground/raft-playground/trace/emit"
)

// mapping is where a Raft keeps each part of its state. A route is nil if that is not known.
type mapping struct {
	lock, term, vote, role, log, first, commit *route
	snapshotIndex, snapshotTerm, next, match   *route
	entryTerm, command                         *route // from an entry, or with "[]" from the Raft
	leader, candidate                          string // values of role
	applies                                    string
}

// How the indexes on applyCh count.
const (
	countEntries  = "entries"
	countCommands = "commands" // and so leave out the no-ops
)

// parseMapping reads the routes for a type of Raft.
func parseMapping(texts map[string]string, raft reflect.Type) (m *mapping, err error) {
	m = &mapping{leader: texts["leader"], candidate: texts["candidate"], applies: texts["applies"]}
	parse := func(part string, from reflect.Type, expected string, fits func(reflect.Type) bool) (*route, reflect.Type) {
		if texts[part] == "" || from == nil || err != nil {
			return nil, nil
		}
		r, t, wrong := parseRoute(texts[part], from)
		if wrong == nil && !fits(t) {
			wrong = fmt.Errorf("that is a %v, expected %s", t, expected)
		}
		if wrong != nil {
			err = fmt.Errorf("%s = %s: %w", part, texts[part], wrong)
		}
		return r, t
	}
	number := func(part string, from reflect.Type) *route {
		r, _ := parse(part, from, "an integer", isInteger)
		return r
	}
	m.lock, _ = parse("lock", raft, "a mutex", isLock)
	m.role, _ = parse("role", raft, "an integer, a string or a bool", func(t reflect.Type) bool {
		_, is := scalar(reflect.Zero(t))
		return is
	})
	m.term, m.vote, m.commit, m.first = number("term", raft), number("vote", raft), number("commit", raft), number("first", raft)
	m.snapshotIndex, m.snapshotTerm = number("snapshot-index", raft), number("snapshot-term", raft)
	m.next, m.match = number("next", raft), number("match", raft)
	var log reflect.Type
	if m.log, log = parse("log", raft, "a slice", func(t reflect.Type) bool { return t.Kind() == reflect.Slice }); err == nil && log != nil {
		start := func(part string) reflect.Type {
			if strings.Contains(texts[part], "[]") {
				return raft
			}
			return log.Elem()
		}
		m.entryTerm = number("entry-term", start("entry-term"))
		m.command, _ = parse("command", start("command"), "", func(reflect.Type) bool { return true })
	}
	if err == nil && !slices.Contains([]string{"", countEntries, countCommands}, m.applies) {
		err = fmt.Errorf("applies = %s: expected %s or %s", m.applies, countEntries, countCommands)
	}
	m.dropIncomplete()
	return m, err
}

// dropIncomplete forgets each part that means nothing without one that is not known.
func (m *mapping) dropIncomplete() {
	if m.term == nil {
		*m = mapping{lock: m.lock}
	}
	if m.leader == "" {
		m.role = nil
	}
	if m.log == nil || m.entryTerm == nil || m.first == nil {
		m.log, m.first, m.commit, m.next, m.match, m.snapshotIndex, m.applies = nil, nil, nil, nil, nil, nil, ""
	}
	if m.snapshotIndex == nil || m.snapshotTerm == nil {
		m.snapshotIndex, m.snapshotTerm = nil, nil
	}
	if m.applies == countCommands && (m.commit == nil || m.command == nil) {
		m.applies = ""
	}
}

// leftOut returns the keys of a trace's lines of which nothing is known.
func (m *mapping) leftOut() (keys []string) {
	for key, r := range map[string]*route{"term": m.term, "vote": m.vote, "role": m.role, "log": m.log, "first": m.log, "commit": m.commit, "data": m.command} {
		if r == nil {
			keys = append(keys, key)
		}
	}
	return keys
}

func isLock(t reflect.Type) bool {
	return t == reflect.TypeFor[Mutex]() || t == reflect.TypeFor[RWMutex]()
}

// entry is one of a log.
type entry struct {
	term    int
	command any
}

// logCopy is a log as it was last read.
type logCopy struct {
	entries []entry
	// original keeps alive what memory points to, so that an equal address means an equal value.
	original reflect.Value
}

func memoryOf(slice reflect.Value) []byte {
	return unsafe.Slice((*byte)(slice.UnsafePointer()), slice.Len()*int(slice.Type().Elem().Size()))
}

// update reads a log. If it has only grown, as it mostly has, the old entries are not read again.
func (c *logCopy) update(m *mapping, raft, log reflect.Value) (readable bool) {
	log = reflect.ValueOf(exposed(log))
	start := func(r *route, i int) reflect.Value {
		if r.hasEach {
			return raft
		}
		return log.Index(i)
	}
	if !c.original.IsValid() || m.entryTerm.hasEach || !bytes.HasPrefix(memoryOf(log), memoryOf(c.original)) {
		c.entries, c.original = c.entries[:0], reflect.Zero(log.Type())
	}
	if len(c.entries) < log.Len() {
		c.original = reflect.AppendSlice(c.original, log.Slice(len(c.entries), log.Len()))
	}
	for i := len(c.entries); i < log.Len(); i++ {
		var e entry
		if e.term, readable = m.entryTerm.number(start(m.entryTerm, i), i, 0); !readable && i > 0 { // a dummy may be nil
			return false
		}
		if m.command != nil && readable {
			e.command = exposed(m.command.follow(start(m.command, i), i))
		}
		c.entries = append(c.entries, e)
	}
	return true
}

// firstIndex corrects the index of a log's first entry. Some logs start with a dummy only until their first snapshot.
func firstIndex(first int, startsWithDummy bool) int {
	if first == 1 && startsWithDummy {
		return 0
	}
	return first
}

// read returns a Raft's state, or the name of a part that is not there.
func (m *mapping) read(raft reflect.Value, peers int, log *logCopy) (s emit.State[entry], missing string) {
	number := func(part string, r *route, otherwise int) int {
		if r == nil {
			return otherwise
		}
		n, there := r.number(raft, 0, s.First)
		if !there {
			missing = part
		}
		return n
	}
	if s.Term, s.Vote, s.Role = number("term", m.term, 0), number("vote", m.vote, -1), m.readRole(raft); s.Vote < 0 || s.Vote >= peers {
		s.Vote = -1
	}
	if m.log == nil {
		return s, missing
	}
	if entries := m.log.follow(raft, 0); !entries.IsValid() || !log.update(m, raft, entries) {
		return s, "log"
	}
	s.Log = log.entries
	if _, there := m.first.number(raft, 0, 0); there || len(s.Log) > 0 {
		s.First = firstIndex(number("first", m.first, 0), len(s.Log) > 0 && s.Log[0].term <= 0)
	} else if m.snapshotIndex == nil || !m.snapshotIndex.plusFirst {
		// No entry tells its index, but an empty log starts right after the snapshot.
		s.First = max(number("snapshot-index", m.snapshotIndex, 0), 0) + 1
	} else {
		return s, "first"
	}
	s.Commit = max(number("commit", m.commit, 0), 0)
	if s.SnapshotIndex = max(number("snapshot-index", m.snapshotIndex, 0), 0); s.SnapshotIndex > 0 {
		s.SnapshotTerm = number("snapshot-term", m.snapshotTerm, 0)
	}
	if s.Role == "leader" && m.next != nil && m.match != nil {
		s.Next, s.Match = make([]int, peers), make([]int, peers)
		for i := range peers {
			next, _ := m.next.number(raft, i, s.First)
			match, _ := m.match.number(raft, i, s.First)
			s.Next[i], s.Match[i] = max(next, 0), max(match, 0)
		}
	}
	return s, missing
}

func (m *mapping) readRole(raft reflect.Value) string {
	if m.role != nil {
		switch value, is := scalar(m.role.follow(raft, 0)); {
		case is && value == m.leader:
			return "leader"
		case is && value == m.candidate && m.candidate != "":
			return "candidate"
		}
	}
	return "follower"
}
