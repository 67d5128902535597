package sim

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Action is something done to a cluster from outside. The page's buttons,
// scripts, the fuzzer and links all use this one vocabulary.
type Action struct {
	text string
	do   effect
	demands
}

// demands are what an action asks of the Raft: see Profile.Allows.
type demands struct {
	needs       Ability
	messageType string // one that is not among MessageTypes
}

// effect carries an action out, and reports whether it applied. One that does
// not, such as crashing a node that is down, must change nothing.
type effect func(*Cluster) bool

// String returns the action as a line of script.
func (a Action) String() string { return a.text }

// VerbDoc describes an action.
type VerbDoc struct {
	Name, Arguments, Meaning string
	Needs                    Ability
}

type verb struct {
	VerbDoc
	parse func(*Words) effect
}

var (
	verbs     = slices.Concat(clientVerbs, nodeVerbs, leaderVerbs, linkVerbs, messageVerbs)
	verbNames = NamesOf(verbs, func(v verb) string { return v.Name })
)

// VerbDocs describes every action.
func VerbDocs() []VerbDoc {
	docs := make([]VerbDoc, len(verbs))
	for i := range verbs {
		docs[i] = verbs[i].VerbDoc
	}
	return docs
}

// ParseAction reads an action from the words of a line, such as "crash", "S2".
func ParseAction(line ...string) (Action, error) {
	w := NewWords(line)
	v := verbs[w.Pick(words.Say("kind.action"), verbNames)]
	w.needs = v.Needs
	do := v.parse(w)
	if err := w.End(); err != nil {
		return Action{}, err
	}
	return Action{Quote(append([]string{v.Name}, line[1:]...)...), do, w.demands}, nil
}

// Timed is an action and when it was done: after all else that was due then.
type Timed struct {
	At trace.Time
	Action
}

// Do carries out an action now, with all that follows from it in no time.
// It reports whether the action applied; if not, the run is as if it had not
// been tried. So it is after an error that refuses the action.
func (c *Cluster) Do(a Action) (bool, error) {
	if err := c.profile.Allows(a); err != nil {
		return false, err
	}
	if err := c.RunUntil(c.now); err != nil {
		return false, err
	}
	c.action, c.cause = a.text, 0
	applied := c.carryOut(a)
	if applied {
		c.announce()
		c.history = append(c.history, Timed{c.now, a})
	}
	c.action = ""
	return applied, c.RunUntil(c.now)
}

func (c *Cluster) carryOut(a Action) (applied bool) {
	defer c.survivePanic()
	applied = true // if a node panics, the action has had its effect
	return a.do(c)
}

// History returns the actions that have applied. With the first settings, they
// make this run again.
func (c *Cluster) History() []Timed { return slices.Clip(c.history) }

// announce reports the action under way, ahead of its effects.
func (c *Cluster) announce() {
	if text := c.action; text != "" {
		c.action = ""
		c.begin(&trace.Event{Kind: trace.Action, Text: text})
	}
}

// nodeRef is a node by id, or if 0, whichever leads when the action is done.
type nodeRef trace.NodeID

const theLeader nodeRef = 0

func (w *Words) nodeRef() nodeRef {
	if w.Accept("leader") {
		return theLeader
	}
	return nodeRef(w.Node())
}

// host returns nil if there is no such node. Of several leaders it takes the
// one with the highest term.
func (c *Cluster) host(ref nodeRef) *Host {
	if ref != theLeader {
		if int(ref) > len(c.hosts) {
			return nil
		}
		return c.hosts[ref-1]
	}
	var leader *Host
	for _, h := range c.hosts {
		if h.up && h.role == trace.Leader && (leader == nil || h.term > leader.term) {
			leader = h
		}
	}
	return leader
}
