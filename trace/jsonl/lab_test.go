package jsonl_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

// lab is a Raft as a student writes it, on a network that loses, repeats and
// reorders, with one bug planted or none.
type lab struct {
	style
	bug   string
	rng   *rand.Rand
	out   bytes.Buffer
	lines int
	peers []*peer
	net   []rpc
	sent  int
}

// style is what a lab prints.
type style struct{ events, data, snapshots bool }

type item struct{ term, data int }

type peer struct {
	id, term, vote, commit, applied, snapshot int
	role                                      string
	log, printed                              []item // from index 0, which is a placeholder
	votes                                     map[int]bool
	next, match                               []int
}

type rpc struct {
	kind                                  string
	id, from, to, term, index, prev, lead int
	entries                               []item
	ok                                    bool
}

func runLab(seed uint64, s style, bug string, steps int) []byte {
	l := &lab{style: s, bug: bug, rng: rand.New(rand.NewPCG(seed, 3))}
	n := 3 + 2*int(seed%2)
	if s.events {
		l.print(`"ev":"cluster","voters":[%s]`, "0,1,2,3,4"[:2*n-1])
	}
	for id := range n {
		l.peers = append(l.peers, &peer{id: id, vote: -1, role: "follower", log: []item{{}}, printed: []item{{}}})
		l.unlock(l.peers[id])
	}
	for step := range steps {
		p := l.peers[l.rng.IntN(n)]
		switch dice := l.rng.IntN(100); {
		case dice < 78 && len(l.net) > 0:
			i := l.rng.IntN(len(l.net))
			m := l.net[i]
			if dice > 3 {
				l.net = slices.Delete(l.net, i, i+1)
			}
			if p = l.peers[m.to]; dice > 62 {
				continue
			}
			l.receive(p, m)
		case p.role == "leader" && dice < 98:
			if dice%2 == 0 {
				p.log = append(p.log, item{p.term, step})
			}
			l.replicate(p)
		case dice == 98:
			l.restart(p)
		case dice > 95 && p.role != "leader":
			p.term, p.vote, p.role, p.votes = p.term+1, p.id, "candidate", map[int]bool{p.id: true}
			for to := range n {
				l.send(p, rpc{kind: "RequestVote", to: to, index: len(p.log) - 1, prev: p.log[len(p.log)-1].term})
			}
		default:
			continue
		}
		l.unlock(p)
	}
	return l.out.Bytes()
}

func (l *lab) restart(p *peer) {
	p.role, p.commit, p.applied = "follower", p.snapshot, p.snapshot
	if l.bug == "forget-vote" {
		p.vote = -1
	}
	if l.bug == "forget-tail" {
		p.log = p.log[:max(len(p.log)-2, p.snapshot+1)]
	}
	if l.events {
		l.print(`"ev":"restart","node":%d`, p.id)
	}
}

func (l *lab) replicate(p *peer) {
	for to, next := range p.next {
		if next <= p.snapshot {
			l.send(p, rpc{kind: "InstallSnapshot", to: to, index: p.snapshot, entries: slices.Clone(p.log[:p.snapshot+1])})
		} else {
			entries := slices.Clone(p.log[next:min(next+1+l.rng.IntN(4), len(p.log))])
			l.send(p, rpc{kind: "AppendEntries", to: to, index: next - 1, prev: p.log[next-1].term, entries: entries, lead: p.commit})
		}
	}
}

func (l *lab) send(p *peer, m rpc) {
	if l.sent++; m.to != p.id {
		m.id, m.from, m.term = l.sent, p.id, p.term
		l.net = append(l.net, m)
		if l.events {
			l.print(`"ev":"send","node":%d,"id":%d,"to":%d,"type":%q,"term":%d,"success":%t,"index":%d`, p.id, m.id, m.to, m.kind, m.term, m.ok, m.index)
		}
	}
}

func (l *lab) receive(p *peer, m rpc) {
	if l.events {
		l.print(`"ev":"recv","node":%d,"id":%d`, p.id, m.id)
	}
	if m.term > p.term {
		p.term, p.vote, p.role = m.term, -1, "follower"
	}
	last := len(p.log) - 1
	switch {
	case m.term < p.term:
	case m.kind == "RequestVote":
		fresh := m.prev > p.log[last].term || m.prev == p.log[last].term && m.index >= last || l.bug == "any-log"
		if fresh && (p.vote == -1 || p.vote == m.from) {
			p.vote = m.from
			l.send(p, rpc{kind: "RequestVoteReply", to: m.from, ok: true})
		}
	case m.kind == "RequestVoteReply" && p.role == "candidate":
		if p.votes[m.from] = true; 2*len(p.votes) > len(l.peers) {
			p.role, p.next, p.match = "leader", slices.Repeat([]int{last + 1}, len(l.peers)), make([]int, len(l.peers))
			l.replicate(p)
		}
	case m.kind == "InstallSnapshot":
		if p.role = "follower"; m.index > p.commit {
			if m.index > last || p.log[m.index].term != m.entries[m.index].term {
				p.log = slices.Clone(m.entries)
			}
			p.snapshot, p.commit, p.applied = m.index, m.index, m.index
		}
		l.send(p, rpc{kind: "AppendEntriesReply", to: m.from, ok: true, index: m.index})
	case m.kind == "AppendEntries":
		p.role = "follower"
		l.accept(p, m)
	case m.kind == "AppendEntriesReply" && p.role == "leader" && m.ok && m.index <= last:
		p.match[m.from], p.match[p.id] = max(p.match[m.from], m.index), last
		p.next[m.from] = p.match[m.from] + 1
		if at := slices.Sorted(slices.Values(p.match))[len(l.peers)/2]; at > p.commit && p.log[at].term == p.term {
			p.commit = at
		}
	case m.kind == "AppendEntriesReply" && p.role == "leader":
		p.next[m.from] = max(min(m.index, last+1), p.match[m.from]+1)
	}
}

func (l *lab) accept(p *peer, m rpc) {
	if m.index >= len(p.log) || p.log[m.index].term != m.prev && l.bug != "no-prev-term" {
		l.send(p, rpc{kind: "AppendEntriesReply", to: m.from, index: min(m.index-2, len(p.log))})
		return
	}
	for i, e := range m.entries {
		if at := m.index + 1 + i; at > p.snapshot && (at == len(p.log) || p.log[at].term != e.term || l.bug == "always-truncate") {
			p.log = append(p.log[:at], e)
		}
	}
	end := m.index + len(m.entries)
	p.commit = min(max(p.commit, min(m.lead, end)), len(p.log)-1)
	l.send(p, rpc{kind: "AppendEntriesReply", to: m.from, ok: true, index: end})
}

// unlock prints the node. As in many labs, it applies before it prints.
func (l *lab) unlock(p *peer) {
	for ; p.applied < p.commit; p.applied++ {
		if l.data {
			l.print(`"ev":"apply","node":%d,"index":%d,"data":%d`, p.id, p.applied+1, p.log[p.applied+1].data)
		}
	}
	if l.snapshots && p.commit >= p.snapshot+5 {
		p.snapshot = p.commit
	}
	state := fmt.Sprintf(`"ev":"state","node":%d,"term":%d,"role":%q,"vote":%d`, p.id, p.term, p.role, p.vote)
	if !l.events {
		var entries []string
		for _, e := range p.log[p.snapshot+1:] {
			if entries = append(entries, fmt.Sprint(e.term)); l.data {
				entries[len(entries)-1] = fmt.Sprintf(`{"term":%d,"data":%d}`, e.term, e.data)
			}
		}
		l.print(`%s,"commit":%d,"first":%d,"log":[%s]`, state, p.commit, p.snapshot+1, strings.Join(entries, ","))
		return
	}
	same := min(len(p.log), len(p.printed))
	for p.log[same-1] != p.printed[same-1] {
		same--
	}
	if same < len(p.printed) {
		l.print("%s", state)
		l.print(`"ev":"truncate","node":%d,"from":%d`, p.id, same)
	}
	if p.printed = append(p.printed[:same], p.log[same:]...); p.snapshot >= same {
		l.print(`"ev":"snapshot","node":%d,"index":%d,"term":%d`, p.id, p.snapshot, p.log[p.snapshot].term)
	}
	for at := max(same, p.snapshot+1); at < len(p.log); at++ {
		l.print(`"ev":"append","node":%d,"index":%d,"term":%d,"data":%d`, p.id, at, p.log[at].term, p.log[at].data)
	}
	l.print(`%s,"commit":%d`, state, p.commit)
}

func (l *lab) print(format string, args ...any) {
	l.lines++
	fmt.Fprintf(&l.out, "{\"t\":%d,%s}\n", l.lines, fmt.Sprintf(format, args...))
}

var styles = []style{{}, {snapshots: true}, {data: true, snapshots: true}, {events: true, data: true}, {events: true, data: true, snapshots: true}}

func TestCorrectLabRaisesNoAlarm(t *testing.T) {
	for _, s := range styles {
		var committed uint64
		for seed := range uint64(30) {
			r := verifyOne(t, string(runLab(seed, s, "", 2000)))
			if committed += r.Summary.Committed; r.Verdict != check.OK {
				t.Fatalf("%+v, seed %d, line %d: %s", s, seed, r.Violations[0].Line, r.Violations[0].Message)
			}
		}
		if committed < 300 {
			t.Errorf("%+v: only %d entries were committed", s, committed)
		}
	}
}

func TestLabBugsAreFound(t *testing.T) {
	for bug, want := range map[string]string{
		"forget-vote": "single-vote", "forget-tail": "leader-completeness", "any-log": "leader-completeness",
		"no-prev-term": "log-matching", "always-truncate": "commit-kept",
	} {
		for _, s := range styles {
			found := false
			for seed := uint64(0); seed < 500 && !found; seed++ {
				found = strings.Contains(outcome(verifyOne(t, string(runLab(seed, s, bug, 2000)))), want)
			}
			if !found {
				t.Errorf("%s, %+v: %s never fired", bug, s, want)
			}
		}
	}
}

func BenchmarkVerify(b *testing.B) {
	for name, s := range map[string]style{"dumps": styles[2], "events": styles[4]} {
		b.Run(name, func(b *testing.B) {
			tracetest.Scaling(b, func(size int) func() int {
				input := string(runLab(1, s, "", 50_000*size))
				return func() int { return verifyOne(b, input).Events }
			})
		})
	}
}
