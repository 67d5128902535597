package raft

import "fmt"

// AssertionError says that a node was about to break an invariant of Raft. The
// cause is a bug, a disk that lost what it had synced, or a peer that lies.
type AssertionError struct {
	Node ID
	// Invariant is what should have held.
	Invariant string
}

func (e *AssertionError) Error() string {
	return fmt.Sprintf("raft: an assertion of node %d failed: %s", e.Node, e.Invariant)
}

func (n *Node) assert(holds bool, invariant string) {
	if !holds {
		n.assertionFailed(invariant)
	}
}

// assertionFailed lets a node with a rule off go on: it is there to show the harm.
func (n *Node) assertionFailed(invariant string) {
	if n.cfg.Unsafe != (Broken{}) {
		return
	}
	err := &AssertionError{n.cfg.ID, invariant}
	if n.cfg.OnAssertion == nil {
		panic(err)
	}
	n.cfg.OnAssertion(err)
}
