package jepsen

// This file reads what the nemesis does to the network.

import (
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
)

// nemesis is one of its operations.
type nemesis struct {
	note  string
	cut   [][2]string // sender and receiver
	heals bool
}

func readNemesis(o *op) nemesis {
	n := nemesis{note: "nemesis " + o.f.String(), heals: o.value.is(":network-healed") || o.value.is(`"fully connected"`)}
	if !o.value.isNil() {
		n.note += " " + o.value.String()
	}
	// A grudge maps each node to those whose messages it drops.
	label, grudge, _ := o.value.pair()
	if !label.is(":isolated") {
		grudge = quotedGrudge(o.value)
	}
	if grudge.kind() != table {
		return n
	}
	name := func(v value) string { return strings.TrimPrefix(v.scalar(), ":") }
	for to, senders := range grudge.entries() {
		for from := range senders.items() {
			n.cut = append(n.cut, [2]string{name(from), name(to)})
		}
	}
	return n
}

// quotedGrudge returns the grudge in a string, as older releases of Jepsen give it.
func quotedGrudge(v value) value {
	if v.kind() != quoted {
		return value{}
	}
	var p parser
	if grudge, found := strings.CutPrefix(v.scalar(), "Cut off "); found {
		if _, whole, err := p.feed([]byte(grudge)); whole && err == nil {
			return p.form()
		}
	}
	return value{}
}

// emit notes the operation on the timeline, and returns the faults after it.
func (n *nemesis) emit(run *text.Run, faults trace.Faults) trace.Faults {
	run.Emit(trace.Event{Kind: trace.Note, Text: n.note})
	before := len(faults.Cut)
	if faults.Cut = slices.Clip(faults.Cut); n.heals {
		faults.Cut = nil
	}
	if n.fits(run) {
		for _, names := range n.cut {
			route := trace.Route{From: run.Node([]byte(names[0])), To: run.Node([]byte(names[1]))}
			if route.From != route.To && !slices.Contains(faults.Cut, route) {
				faults.Cut = append(faults.Cut, route)
			}
		}
	}
	if len(faults.Cut) != before {
		run.Emit(trace.Event{Kind: trace.Fault, Faults: &faults})
	}
	return faults
}

// fits reports whether a run can have all the nodes of the grudge.
func (n *nemesis) fits(run *text.Run) bool {
	added := map[string]bool{}
	for _, names := range n.cut {
		for _, name := range names {
			if name == "" || len(name) > text.MaxName {
				return false
			} else if run.Find([]byte(name)) == 0 {
				added[name] = true
			}
		}
	}
	return run.Nodes()+len(added) <= trace.MaxNodes
}
