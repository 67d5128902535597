// Package spacetime lays a run out as a space-time diagram: a lane for each
// node, and time from left to right. It says what goes in which lane and at which
// pixel from the left. Heights, colours and words are for whoever draws it: the
// page, or the SVG of package render.
package spacetime

import (
	"slices"
	"sort"

	"github.com/raft-playground/raft-playground/trace"
)

// Index is what it takes to lay out a part of a run without reading the rest.
// It grows with the run. The zero Index is that of a run with no events.
type Index struct {
	events int
	roles  [][]Stint // node id is roles[id-1]
	faults []int32   // the Fault events
	// One growing slice would leave several times its size behind as garbage.
	partners []*[blockSize]int32
	clients  []string // the first few, in order of name
	holds    []hold   // in order of their first stop

	underWay map[*trace.Message]int32 // the event that sent each
	calling  map[string]int32         // each client's open call
	held     map[int32]int            // for the event that sent a message, its place in holds
}

// hold is a message that was stopped on its way.
type hold struct {
	sent  int32
	stops []int32 // its Hold and Release events, which alternate
}

const (
	blockSize   = 1024
	clientLanes = 12
)

// Stint is a node's role and term, from an event on.
type Stint struct {
	Event int32
	Role  trace.Role
	Down  bool
	Term  uint64
}

// Add takes the run's next event, and the state that has folded it.
func (x *Index) Add(s *trace.State, e *trace.Event) {
	if x.events == 0 {
		x.underWay, x.calling, x.held = map[*trace.Message]int32{}, map[string]int32{}, map[int32]int{}
	}
	if x.events%blockSize == 0 {
		x.partners = append(x.partners, new([blockSize]int32))
	}
	x.events++
	switch n := int32(x.events); e.Kind {
	case trace.Boot:
		x.roles = append(x.roles, []Stint{{Event: n}})
	case trace.Term, trace.Become, trace.Crash, trace.Restart, trace.Wipe:
		node := s.Node(e.Node)
		x.roles[e.Node-1] = append(x.roles[e.Node-1], Stint{n, node.Role, node.Down, node.Term})
	case trace.Fault:
		x.faults = append(x.faults, n)
	case trace.Send, trace.Duplicate:
		x.underWay[e.Msg] = n
	case trace.Deliver, trace.Drop:
		x.pair(x.underWay[e.Msg], n)
		delete(x.underWay, e.Msg)
	case trace.Hold, trace.Release:
		x.stop(x.underWay[e.Msg], n, e.Kind == trace.Hold)
	case trace.Call:
		x.calling[e.Op.Client] = n
		if len(x.clients) < clientLanes && !slices.Contains(x.clients, e.Op.Client) {
			x.clients = append(x.clients, e.Op.Client)
			slices.Sort(x.clients)
		}
	case trace.Return:
		x.pair(x.calling[e.Op.Client], n)
		delete(x.calling, e.Op.Client)
	default:
	}
}

// stop records that a message is held or released at event n, unless it already is.
func (x *Index) stop(sent, n int32, holds bool) {
	if wasHeld := len(x.Stops(int(sent)))%2 == 1; sent == 0 || holds == wasHeld {
		return
	}
	i, known := x.held[sent]
	if !known {
		i = len(x.holds)
		x.held[sent], x.holds = i, append(x.holds, hold{sent: sent})
	}
	x.holds[i].stops = append(x.holds[i].stops, n)
}

// Stops returns the events that hold and release, in turn, the message that event n sends.
func (x *Index) Stops(n int) []int32 {
	if i, known := x.held[int32(n)]; known {
		return x.holds[i].stops
	}
	return nil
}

func (x *Index) pair(start, end int32) {
	if start != 0 {
		*x.partner(int(start)), *x.partner(int(end)) = end, start
	}
}

func (x *Index) partner(n int) *int32 { return &x.partners[(n-1)/blockSize][(n-1)%blockSize] }

// Partner returns the event that ends the message or the call that event n
// starts, or the other way round. It is 0 while there is none.
func (x *Index) Partner(n int) int { return int(*x.partner(n)) }

// Clients returns the first few clients to call, in order of name. In a run
// without nodes, each has a lane.
func (x *Index) Clients() []string { return slices.Clone(x.clients) }

// StintAt returns the stint of a node after n events, by which it must have booted.
func (x *Index) StintAt(id trace.NodeID, n int) Stint { return x.stintsFrom(id, n)[0] }

// stintsFrom starts with the stint that holds after n events, or with the node's first.
func (x *Index) stintsFrom(id trace.NodeID, n int) []Stint {
	if int(id) > len(x.roles) {
		return nil
	}
	stints := x.roles[id-1]
	return stints[max(sort.Search(len(stints), func(i int) bool { return int(stints[i].Event) > n })-1, 0):]
}
