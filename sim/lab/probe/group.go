package probe

// This file follows the tester's clusters, and who can reach whom in them.

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/raft-playground/raft-playground/sim/lab/probe/virtual"
	"github.com/raft-playground/raft-playground/sim/lab/probe/wire"
	"github.com/raft-playground/raft-playground/trace/emit"
)

// world is the Raft groups on one network.
type world struct {
	network any
	run     *emit.Run
	groups  map[string]*group
}

var (
	traced *world
	// ended says that the tester is cleaning up, so that what the nodes still do is of no interest.
	ended bool
)

// group is the peers of one Raft cluster.
type group struct {
	name  string
	size  int
	run   *emit.Run
	nodes []*node   // the latest life of each
	ends  [][]*link // by sender and receiver
	sides [][]int   // as last printed
	// changing says that a goroutine will print the sides once the tester has finished with them.
	changing bool
	numbering
}

// link is one of the tester's ClientEnds, known by its name.
type link struct {
	network, server any
	enabled         bool
	from            *node // nil unless it is one of a Raft's peers
	to              int
}

var (
	links = map[any]*link{}
	// peerLinks finds the same by the address of the ClientEnd that a Raft was given.
	peerLinks = map[uintptr]*link{}
)

// Connect is called when the tester says which server an end leads to.
func Connect(network, end, server any) {
	virtual.Spend(time.Microsecond) // so that clerks which take an id from the clock get different ones
	l := linkNamed(end)
	l.network, l.server = network, server
}

func linkNamed(end any) *link {
	if links[end] == nil {
		links[end] = new(link)
	}
	return links[end]
}

// Enable is called when the tester connects or cuts an end.
func Enable(end any, enabled bool) {
	l := linkNamed(end)
	if l.enabled = enabled; l.from != nil {
		l.from.group.connectionsChanged()
	}
}

// mistreatments are what the network does at present.
var mistreatments []string

// Mistreat is called when the tester says whether the network does something, such as "drops and delays messages".
func Mistreat(what string, on bool) {
	if on == slices.Contains(mistreatments, what) {
		return
	}
	if on {
		mistreatments = append(mistreatments, what)
	} else {
		mistreatments, what = without(mistreatments, what), "no longer "+what
	}
	if traced != nil {
		traced.run.Note("the network " + what)
	}
}

// join finds the node's group by the server that its first peer is.
func (n *node) join(peers reflect.Value) {
	ends := make([]*link, peers.Len())
	for i := range ends {
		if ends[i] = new(link); peers.Index(i).IsNil() {
			continue
		}
		if name := peers.Index(i).Elem().FieldByName("endname"); name.IsValid() && !name.IsZero() {
			ends[i] = linkNamed(exposed(name))
		}
		ends[i].from, ends[i].to = n, i
		peerLinks[peers.Index(i).Pointer()], kept = ends[i], append(kept, peers.Index(i).Interface())
	}
	if n.group = driven; driven != nil {
		return
	}
	if n.me < 0 || n.me >= len(ends) || ends[0].network == nil { // a test of the student's own, without a network
		n.group = newGroup("", len(ends))
		return
	}
	if traced == nil || traced.network != ends[0].network {
		End()
		traced, ended = &world{network: ends[0].network, groups: map[string]*group{}}, false
	}
	name := strings.TrimRight(strings.TrimSuffix(fmt.Sprint(ends[0].server), "0"), "-_")
	if g := traced.groups[name]; g == nil || g.startsAfresh(n) {
		traced.groups[name] = newGroup(name, len(ends))
	}
	n.group = traced.groups[name]
	n.group.ends[n.me] = ends
}

func newGroup(name string, size int) *group {
	return &group{name: name, size: size, nodes: make([]*node, size), ends: make([][]*link, size), numbering: numbering{noOps: map[int]bool{}}}
}

// startsAfresh reports whether the tester has given the name of a group that it
// shut down to a new one. It never takes a disk away from a node that goes on.
func (g *group) startsAfresh(n *node) bool {
	old := g.nodes[n.me]
	return old != nil && old.hadPersisted && len(n.disk().state) == 0
}

// boot begins the trace of a node.
func (g *group) boot(n *node) {
	if n.me < 0 || n.me >= g.size {
		return
	}
	old := g.nodes[n.me]
	g.nodes[n.me], n.shown.Vote, n.storedVote = n, -1, -1
	if old != nil {
		old.crash()
		n.shown.Term, n.shown.Vote, n.storedVote = old.shown.Term, old.shown.Vote, old.storedVote
	}
	switch {
	case fields.term == nil:
	case orders.Job == wire.Replica:
		n.trace = replicaTrace(n)
	case traced != nil && traced.groups[g.name] == g:
		if g.run == nil {
			g.run = traced.start(g)
			for _, what := range mistreatments {
				g.run.Note("the network " + what)
			}
		}
		n.trace = emit.Boot(g.run, n.me, entry.parts)
		g.connectionsChanged()
	}
}

func (e entry) parts() (term int, command any) { return e.term, e.command }

func (w *world) start(g *group) *emit.Run {
	options := emit.Options{Ordered: true, HandOvers: fields.snapshotIndex != nil, LeaveOut: fields.leftOut(), NoSource: unknownSource}
	if !orders.Grouped && w.run == nil {
		w.run = options.Start(output, g.size).At(unknownSource)
		return w.run
	}
	if w.run == nil {
		w.run = options.Start(output, 0).At(unknownSource)
	}
	return w.run.Group(cmp.Or(g.name, "servers"), g.size).At(unknownSource)
}

// connectionsChanged prints a partition once the tester has made all of it, one end after another.
func (g *group) connectionsChanged() {
	if g.changing || g == driven {
		return
	}
	g.changing = true
	processes[0].start(func() {
		g.changing = false
		if sides := g.findSides(); !slices.EqualFunc(sides, g.sides, slices.Equal) && (g.sides != nil || len(sides) > 1) {
			g.sides = sides
			g.run.Partition(sides...)
		}
	})
}

// findSides puts nodes that can reach each other on one side. One that is not running is on the largest.
func (g *group) findSides() (sides [][]int) {
	var absent []int
	for i, n := range g.nodes {
		if n == nil || n.down {
			absent = append(absent, i)
			continue
		}
		reaches := func(j int) bool { return g.ends[i][j].enabled && g.ends[j][i].enabled }
		if side := slices.IndexFunc(sides, func(side []int) bool { return slices.ContainsFunc(side, reaches) }); side >= 0 {
			sides[side] = append(sides[side], i)
		} else {
			sides = append(sides, []int{i})
		}
	}
	if len(sides) == 0 {
		return [][]int{absent}
	}
	largest := 0
	for i := range sides {
		if len(sides[i]) > len(sides[largest]) {
			largest = i
		}
	}
	sides[largest] = append(sides[largest], absent...)
	slices.Sort(sides[largest])
	return sides
}

// End is called as the tester starts to clean up.
func End() {
	if !ended {
		findDeadlocks()
		endTrace()
	}
}

func endTrace() {
	if traced != nil {
		traced.run.End()
	}
	ended = true
}
