package check

import (
	"slices"
	"sort"

	"github.com/raft-playground/raft-playground/trace"
)

// ledger is what is committed: at each index, the first entry that any node's
// commit index covered.
type ledger struct {
	end uint64 // the highest committed index
	// branches hold the entries. There is one, unless logs disagreed or a part
	// of them is unknown.
	branches []branch
	// firsts tell who first committed each index, in order.
	firsts []firstCommit
	// stairs give commit terms. Both their terms and their indexes rise.
	stairs []stair

	news commitNews
}

// branch holds the committed entries from an index through the end of its log.
type branch struct {
	from uint64
	log  trace.Log
}

type firstCommit struct {
	through, term uint64
	at            moment
	copies        trace.NodeSet
	node          trace.NodeID
	leading       bool
}

// stair says that the log through index was committed in this term or earlier.
type stair struct{ term, index uint64 }

// commitNews is what the present event meant for the ledger.
type commitNews struct {
	from, to uint64 // the node's commit index came to cover these; none if to is 0
	conflict uint64 // the first of them at which another entry was committed, or 0
	oldEnd   uint64
	stepped  bool // some entry got a commit term, or a lower one
}

// logAt returns a log whose entry at index is the committed one.
func (l *ledger) logAt(index uint64) trace.Log {
	i := sort.Search(len(l.branches), func(i int) bool { return l.branches[i].from > index })
	if i == 0 {
		return trace.Log{}
	}
	return l.branches[i-1].log
}

// at returns the committed entry at index, or nil if there is none or it is unknown.
func (l *ledger) at(index uint64) *trace.Entry { return l.logAt(index).At(index) }

// first returns the first commit that covered index, or nil.
func (l *ledger) first(index uint64) *firstCommit {
	i := sort.Search(len(l.firsts), func(i int) bool { return l.firsts[i].through >= index })
	if index == 0 || i == len(l.firsts) {
		return nil
	}
	return &l.firsts[i]
}

// conflict returns the lowest index in from..to at which log holds an entry
// other than the committed one, or 0.
func (l *ledger) conflict(log trace.Log, from, to uint64) (index uint64) {
	to = min(to, log.LastIndex(), l.end)
	for i := len(l.branches) - 1; i >= 0 && to >= from; i-- {
		br := l.branches[i]
		if br.from > to {
			continue
		}
		low := max(from, br.from)
		for a, b := log.At(to), br.log.At(to); a != nil && b != nil && a != b && a.Index >= low; a, b = a.Prev(), b.Prev() {
			if !a.Matches(b) {
				index = a.Index
			}
		}
		to = br.from - 1
	}
	return index
}

// missing returns the lowest index up to through whose committed entry log lacks, or 0.
func (l *ledger) missing(log trace.Log, through uint64) uint64 {
	if index := l.conflict(log, 1, through); index != 0 || log.LastIndex() >= through {
		return index
	}
	return log.LastIndex() + 1
}

// stairsBy returns how many stairs have a term of at most term.
func (l *ledger) stairsBy(term uint64) int {
	if n := len(l.stairs); n == 0 || l.stairs[n-1].term <= term {
		return n
	}
	return sort.Search(len(l.stairs), func(i int) bool { return l.stairs[i].term > term })
}

// committedBy returns the highest index whose commit term is at most term.
func (l *ledger) committedBy(term uint64) uint64 {
	if i := l.stairsBy(term); i > 0 {
		return l.stairs[i-1].index
	}
	return 0
}

// commitTerm returns the commit term of an index that has one.
func (l *ledger) commitTerm(index uint64) uint64 {
	return l.stairs[sort.Search(len(l.stairs), func(i int) bool { return l.stairs[i].index >= index })].term
}

// step notes a commit through index in term, and reports whether that is news.
func (l *ledger) step(term, index uint64) bool {
	if index <= l.committedBy(term) {
		return false
	}
	from := l.stairsBy(term)
	to := from
	if from > 0 && l.stairs[from-1].term == term {
		from--
	}
	for to < len(l.stairs) && l.stairs[to].index <= index {
		to++
	}
	l.stairs = slices.Replace(l.stairs, from, to, stair{term, index})
	return true
}

func (l *ledger) extend(log trace.Log) {
	if n := len(l.branches); n > 0 && log.At(l.end) == l.branches[n-1].log.Last() {
		l.branches[n-1].log = log
	} else {
		l.branches = append(l.branches, branch{l.end + 1, log})
	}
	l.end = log.LastIndex()
}

// recordCommit enters whatever the node's commit index has come to cover. That
// can be a new entry under a commit index that had run ahead of the log.
func (c *Checker) recordCommit(e *trace.Event) {
	n, l := c.node, &c.ledger
	l.news = commitNews{oldEnd: l.end}
	from, to := min(c.before.Commit, c.before.Log.LastIndex())+1, min(n.Commit, n.Log.LastIndex())
	if to < from {
		return
	}
	l.news.from, l.news.to, l.news.conflict = from, to, l.conflict(n.Log, from, to)
	if to > l.end {
		l.extend(n.Log.Through(to))
		l.firsts = append(l.firsts, firstCommit{to, n.Term, c.now, c.holders(n.Log.At(to)), n.ID, n.Role == trace.Leader})
	} else if l.news.conflict != 0 {
		to = l.news.conflict - 1
	}
	// The term on a disk can be older than the commit index beside it, and an
	// installed snapshot may be printed before the term that it came with.
	timely := !e.Restored && (e.Kind != trace.Snapshot || !e.Installed || c.has(trace.FactOrder))
	l.news.stepped = timely && l.step(c.termOfCommit(n, to), to)
}

// termOfCommit is the term of a node that commits through index. If its line with
// that term is yet to come, it is at least the term of the entry.
func (c *Checker) termOfCommit(n *trace.Node, index uint64) uint64 {
	if c.has(trace.FactOrder) {
		return n.Term
	}
	return max(n.Term, n.Log.Through(index).LastTerm())
}

// holders returns the nodes that have an entry: on disk, if the trace can tell.
func (c *Checker) holders(entry *trace.Entry) (set trace.NodeSet) {
	for i := 0; entry != nil && i < len(c.state.Nodes); i++ {
		n := &c.state.Nodes[i]
		held := n.Log.LastIndex()
		if c.has(trace.FactOrder) || c.printsSyncs(n) {
			held = n.Synced
		}
		if held >= entry.Index && n.Log.At(entry.Index).Matches(entry) {
			set |= trace.SetOf(n.ID)
		}
	}
	return set
}

// committedLog returns the log in which index was first committed.
func (c *Checker) committedLog(index uint64) NodeLog {
	first := c.ledger.first(index)
	return c.logOf(first.node, c.ledger.logAt(index).Through(first.through), first.at)
}

// entryAt is log.At for a message: an unknown entry still has its index.
func entryAt(log trace.Log, index uint64) string {
	if e := log.At(index); e != nil {
		return label(e)
	}
	return label(&trace.Entry{Index: index})
}

// firstLost returns the lowest index whose entry in old is not in log, or 0.
func firstLost(old, log trace.Log) uint64 {
	if index := old.Conflict(log); index != 0 || log.LastIndex() >= old.LastIndex() {
		return index
	}
	return log.LastIndex() + 1
}
