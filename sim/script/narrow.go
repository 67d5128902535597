package script

// A script of version 1 has all of that version's bugs, and most runs meet none.
// This file finds those that a run does meet, so that the other rules are on.

import (
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
)

// Narrowed returns a script with the same run and story, in which a bug of version 1
// stays only if they depend on it. An error means that the run passes the limits.
func (s *Script) Narrowed(limits sim.Limits) (*Script, error) {
	if s.version != 1 {
		return s, nil
	}
	bugs, err := s.bugsMet(nil, s.suspects(), limits)
	if err != nil {
		return nil, err
	}
	narrowed := s.withBugs(bugs)
	if len(s.Contrast) == 0 {
		return narrowed, nil
	}
	other, err := s.Contrasted()
	if err != nil {
		return nil, err
	}
	suspects := without(other.suspects(), bugs...)
	more, err := other.bugsMet(bugs, suspects, limits)
	if err != nil {
		more = suspects // the other run is too long to tell, and this one can still be played
	}
	for _, rule := range more {
		narrowed.Contrast = append(slices.Clip(narrowed.Contrast), []string{"break", rule})
	}
	return narrowed, nil
}

func without(rules []string, some ...string) []string {
	return slices.DeleteFunc(slices.Clone(rules), func(r string) bool { return slices.Contains(some, r) })
}

func (s *Script) withBugs(bugs []string) *Script {
	with := *s
	with.Settings.Broken = append(without(s.Settings.Broken, s.Settings.Inherited...), bugs...)
	return &with
}

// suspects returns the bugs that the run might meet, to judge by the script's words alone.
func (s *Script) suspects() (rules []string) {
	if s.version != 1 {
		return nil
	}
	does := func(verbs ...string) bool {
		return slices.ContainsFunc(s.Steps, func(step Step) bool {
			return step.drives && slices.ContainsFunc(strings.Fields(step.Text), func(word string) bool {
				return slices.ContainsFunc(verbs, func(verb string) bool { return strings.EqualFold(word, verb) })
			})
		})
	}
	if (s.Settings.ReadRate > 0 || does("get", "read-rate")) && (s.Settings.CheckQuorum || does("transfer")) {
		rules = append(rules, "review-during-reads")
	}
	if s.Settings.SnapshotThreshold > 0 || does("snapshot", "snapshot-threshold") {
		rules = append(rules, "finish-snapshot", "keep-log-for-follower")
	}
	if does("add", "promote", "remove", "voters") {
		rules = append(rules, "tell-removed-node", "catch-up-in-rounds", "ignore-former-member-reply")
	} else if does("forge") {
		rules = append(rules, "tell-removed-node") // which is also about replies from outside the cluster
	}
	return rules
}

// bugsMet returns the suspects that the run needs besides the known bugs.
func (s *Script) bugsMet(known, suspects []string, limits sim.Limits) ([]string, error) {
	if len(suspects) == 0 {
		return nil, nil
	}
	// This is the fastest way to refuse a run. Having passed, it bounds the trials too:
	// each stops soon after it parts from that run.
	if _, err := s.Rehearse(limits); err != nil {
		return nil, err
	}
	var want []uint32
	if err := s.digest(func(sum uint32) bool { want = append(want, sum); return true }); err != nil {
		return nil, err
	}
	sameWith := func(bugs []string) bool {
		n := 0
		err := s.withBugs(slices.Concat(known, bugs)).digest(func(sum uint32) bool { n++; return n <= len(want) && sum == want[n-1] })
		return err == nil && n == len(want)
	}
	if sameWith(nil) {
		return nil, nil
	}
	bugs := suspects
	for _, rule := range suspects {
		if fewer := without(bugs, rule); len(fewer) > 0 && sameWith(fewer) {
			bugs = fewer
		}
	}
	return bugs, nil
}

// digest plays the script, and hashes piece by piece what happens and what is said
// of it. It stops with an error once yield returns false.
func (s *Script) digest(yield func(sum uint32) bool) error {
	hashes := hasher(yield)
	file := trace.NewWriter(hashes)
	p, err := s.withoutVerdicts().rehearse(sim.Options{}, essentials{file})
	if err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	for i := range p.Marks {
		p.Marks[i].Events = 0
	}
	_, err = fmt.Fprint(hashes, p.Marks, p.Failures)
	return err
}

type hasher func(sum uint32) bool

func (yield hasher) Write(piece []byte) (int, error) {
	if !yield(crc32.ChecksumIEEE(piece)) {
		return 0, errors.New("the run differs")
	}
	return len(piece), nil
}

// essentials passes on only what happens in a run, without the numbers of its events.
type essentials struct{ trace.Sink }

func (s essentials) Begin(trace.Header) error { return s.Sink.Begin(trace.Header{}) }

func (s essentials) Add(e *trace.Event) error {
	if e.Kind.Incidental() {
		return nil
	}
	bare := *e
	bare.Cause = 0
	return s.Sink.Add(&bare)
}
