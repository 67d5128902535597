package sim

import (
	"fmt"
	"slices"
	"strings"
)

// Profile is what a Raft declares of itself.
type Profile struct {
	// Name is what a sentence calls it, such as "the program".
	Name      string
	Abilities []Ability
	// Optional are the abilities that a Raft of its kind may have.
	Optional []Ability
	// Fixed gives, by name, the settings that have one value in this Raft.
	Fixed map[string]string
	// Rules are those that can be switched off.
	Rules []Rule
	// Sizes, if there are any, are those of the clusters that it is made for, the smallest first.
	Sizes []uint64
	// Calls says that it makes RPCs, so that a reply returns to the code that sent the request, however late.
	Calls bool
	// AnyMessageType says that its messages may have other types than MessageTypes.
	AnyMessageType bool
	// InProcess says that its code runs in this process, so that a panic in a step is its own.
	InProcess bool
}

// Rule is a rule of Raft that can be switched off.
type Rule struct {
	ID, Summary string
	// Liveness says that a cluster without the rule stalls, as against losing data.
	Liveness bool
}

// Ability is something that not every Raft can do. Besides those below, the
// name of a setting stands for following that setting.
type Ability string

// The abilities that are not settings.
const (
	CanSnapshot Ability = "snapshot"
	CanTransfer Ability = "transfer"
	CanChange   Ability = "members" // change them, and have nodes that are no voters
	CanRead     Ability = "read"    // without the log
	CanSync     Ability = "sync"    // go on while a write is under way
	CanStart    Ability = "start"   // from a given term and log
	CanWipe     Ability = "wipe"
	CanForge    Ability = "forge"
	CanTimer    Ability = "timer"   // take each election timeout from the simulator
	CanBreak    Ability = "break"   // switch rules off
	CanExplain  Ability = "decided" // report its decisions
)

// AllAbilities returns every ability.
func AllAbilities() []Ability {
	all := []Ability{CanSnapshot, CanTransfer, CanChange, CanRead, CanSync, CanStart, CanWipe, CanForge, CanTimer, CanBreak, CanExplain}
	for _, s := range settings {
		if s.Needs != "" && !slices.Contains(all, s.Needs) {
			all = append(all, s.Needs)
		}
	}
	return all
}

// Can reports whether the Raft has an ability. Every Raft has the empty one.
func (p *Profile) Can(a Ability) bool { return a == "" || slices.Contains(p.Abilities, a) }

// RuleIDs returns the id of each of Rules.
func (p *Profile) RuleIDs() []string { return NamesOf(p.Rules, func(r Rule) string { return r.ID }) }

// UnableError refuses what a Raft has not declared that it can do.
type UnableError struct {
	Raft, What string
	// Needs is the ability that it has not declared, or Fixed the setting that it
	// always has. With neither, no Raft of its kind can do that.
	Needs Ability
	Fixed string
}

func (e *UnableError) Error() string {
	reason := "only our own Raft can"
	if e.Needs != "" {
		reason = fmt.Sprintf("that needs the ability %q", e.Needs)
	} else if e.Fixed != "" {
		reason = "it always has " + e.Fixed
	}
	return fmt.Sprintf("%s cannot do %q: %s", e.Raft, e.What, reason)
}

// Require returns an *UnableError for what, unless the Raft has the ability.
func (p *Profile) Require(a Ability, what string) error {
	if p.Can(a) {
		return nil
	}
	if !slices.Contains(p.Optional, a) {
		a = ""
	}
	return &UnableError{Raft: p.Name, What: what, Needs: a}
}

// Allows returns why the Raft cannot do an action, or nil.
func (p *Profile) Allows(a Action) error {
	if a.messageType != "" && !p.AnyMessageType {
		w := Words{rest: []string{a.messageType}, profile: p}
		w.MessageType()
		return w.End()
	}
	return p.Require(a.needs, a.text)
}

// checkAbilities refuses the first setting that the Raft would not follow.
func (s *Settings) checkAbilities() error {
	p := s.Raft.Profile()
	for _, special := range []struct {
		used  bool
		needs Ability
		what  string
	}{
		{s.Reads == ReadsLease, "lease", "set reads lease"},
		{s.PreVote == PreVoteOwnTerm, CanBreak, "set pre-vote own-term"},
		{slices.ContainsFunc(s.Start[:], Start.Given), CanStart, "start"},
		{len(s.Broken) > 0, CanBreak, "break " + strings.Join(s.Broken, " ")},
	} {
		if special.used && !p.Can(special.needs) {
			return p.Require(special.needs, special.what)
		}
	}
	for i := range settings {
		if each := &settings[i]; !p.Can(each.Needs) || p.Fixed[each.Name] != "" {
			if err := s.checkSetting(each); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Settings) checkSetting(each *setting) error {
	p, value, usual := s.Raft.Profile(), each.write(s), each.write(new(Defaults(s.Raft)))
	switch what := "set " + each.Name + " " + value; {
	case value == usual:
		return nil
	case p.Can(each.Needs):
		return &UnableError{Raft: p.Name, What: what, Fixed: each.Name + " " + usual}
	default:
		return p.Require(each.Needs, what)
	}
}

// Conform puts each setting that the Raft would not follow back to its default.
func (s *Settings) Conform() {
	p, defaults := s.Raft.Profile(), Defaults(s.Raft)
	for i := range settings {
		if each := &settings[i]; !p.Can(each.Needs) || p.Fixed[each.Name] != "" {
			each.copy(s, &defaults)
		}
	}
	if s.Reads == ReadsLease && !p.Can("lease") {
		s.Reads = defaults.Reads
	}
}
