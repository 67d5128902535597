package trace

import (
	"cmp"
	"iter"
	"math/bits"
)

// NodeID numbers the nodes of a run from 1, in the order of their Boot events.
type NodeID uint8

// MaxNodes is the most nodes that a trace may have.
const MaxNodes = 64

// NodeSet is a set of nodes: bit 0 is node 1.
type NodeSet uint64

// SetOf returns the set of the given nodes.
func SetOf(ids ...NodeID) NodeSet {
	var s NodeSet
	for _, id := range ids {
		s |= 1 << (id - 1)
	}
	return s
}

// FirstNodes returns the set of the nodes 1 to n.
func FirstNodes[N int | uint64](n N) NodeSet { return 1<<n - 1 }

// Has reports whether id is in s.
func (s NodeSet) Has(id NodeID) bool { return s&SetOf(id) != 0 }

// Len is the number of nodes in s.
func (s NodeSet) Len() int { return bits.OnesCount64(uint64(s)) }

// All yields the nodes of s in order.
func (s NodeSet) All() iter.Seq[NodeID] {
	return func(yield func(NodeID) bool) {
		for rest := s; rest != 0; rest &= rest - 1 {
			if !yield(NodeID(bits.TrailingZeros64(uint64(rest)) + 1)) {
				return
			}
		}
	}
}

// Config is a cluster's membership. The zero Config is an unknown one.
type Config struct {
	Voters   NodeSet
	Outgoing NodeSet // the old voters, while the configuration is joint
	Learners NodeSet
	// ElectionQuorum and CommitQuorum are how many voters it takes to elect and
	// to commit, where that is not a majority (Flexible Paxos). Otherwise 0.
	ElectionQuorum, CommitQuorum uint8
}

// Joint reports whether decisions need two majorities.
func (c Config) Joint() bool { return c.Outgoing != 0 }

// AllVoters is the voters of both sides.
func (c Config) AllVoters() NodeSet { return c.Voters | c.Outgoing }

// Members is the voters of both sides and the learners.
func (c Config) Members() NodeSet { return c.AllVoters() | c.Learners }

// Quorum reports whether s holds a majority of the voters, and of the outgoing
// voters too if there are any.
func (c Config) Quorum(s NodeSet) bool { return c.reaches(s, 0) }

// Elects is Quorum for the votes of an election.
func (c Config) Elects(s NodeSet) bool { return c.reaches(s, c.ElectionQuorum) }

// Commits is Quorum for the copies of an entry.
func (c Config) Commits(s NodeSet) bool { return c.reaches(s, c.CommitQuorum) }

// QuorumSize is how many of some voters it takes: the declared size, or if that is 0, a majority.
func QuorumSize(voters NodeSet, declared uint8) int { return cmp.Or(int(declared), voters.Len()/2+1) }

func (c Config) reaches(s NodeSet, size uint8) bool {
	enough := func(of NodeSet) bool { return (s & of).Len() >= QuorumSize(of, size) }
	return enough(c.Voters) && (!c.Joint() || enough(c.Outgoing))
}
