package session

import (
	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	_ = handle("catalogue", (*Session).catalogue)
	_ = handle("vocabulary", (*Session).vocabulary)
)

// Catalogue is what never changes: the checks and the rules.
type Catalogue struct {
	Checks []CheckInfo `json:"checks" js:"nonnull"`
	Rules  []RuleInfo  `json:"rules" js:"nonnull"`
}

// CheckInfo names a check.
type CheckInfo struct {
	ID    string       `json:"id"`
	Title words.Phrase `json:"title"`
	Class string       `json:"class"`
}

// RuleInfo names a rule that can be broken.
type RuleInfo struct {
	ID      string       `json:"id"`
	Summary words.Phrase `json:"summary"`
}

func (*Session) catalogue(struct{}) (any, error) {
	var c Catalogue
	for _, info := range allChecks {
		c.Checks = append(c.Checks, CheckInfo{info.ID, checkTitle(info.ID), info.Class.String()})
	}
	for _, rule := range core.Rules() {
		c.Rules = append(c.Rules, RuleInfo{rule.ID, words.Say("rule.summary." + rule.ID)})
	}
	return c, nil
}

// Word is an action of the script language.
type Word struct {
	Usage   string       `json:"usage"`
	Meaning words.Phrase `json:"meaning"`
}

func (s *Session) vocabulary(struct{}) (any, error) {
	var all []Word
	for _, doc := range sim.VerbDocs() {
		if s.raft().Profile().Can(doc.Needs) {
			all = append(all, Word{doc.Name + " " + doc.Arguments, words.Say("verb." + doc.Name)})
		}
	}
	return all, nil
}
