package session

import (
	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/core"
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
	ID    string `json:"id"`
	Title *Text  `json:"title"`
	Class string `json:"class"`
}

// RuleInfo names a rule that can be broken.
type RuleInfo struct {
	ID      string `json:"id"`
	Summary *Text  `json:"summary"`
}

func (*Session) catalogue(struct{}) (any, error) {
	var c Catalogue
	for _, info := range allChecks {
		c.Checks = append(c.Checks, CheckInfo{info.ID, checkTitle(info.ID), info.Class.String()})
	}
	for _, rule := range core.Rules() {
		c.Rules = append(c.Rules, RuleInfo{rule.ID, &Text{Key: "rule.summary." + rule.ID, English: rule.Summary}})
	}
	return c, nil
}

// Word is an action of the script language.
type Word struct {
	Usage   string `json:"usage"`
	Meaning *Text  `json:"meaning"`
}

func (*Session) vocabulary(struct{}) (any, error) {
	var words []Word
	for _, doc := range sim.VerbDocs() {
		words = append(words, Word{doc.Name + " " + doc.Arguments, &Text{Key: "verb." + doc.Name, English: doc.Meaning}})
	}
	return words, nil
}
