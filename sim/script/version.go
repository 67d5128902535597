package script

// This file lets a script of an earlier version make the run that it always made.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Version is that of the scripts which this release writes. It rises whenever
// the same lines would otherwise give another run.
const Version = 2

var versionLine = fmt.Sprint("version ", Version)

// Version 1, as settings and rules of this version.
var (
	// v1Settings are the settings that it had, with their defaults.
	v1Settings = []string{
		"seed 1", "nodes 5", "voters all", "learners none", "timeout 150ms..300ms", "heartbeat 50ms",
		"pre-vote off", "check-quorum off", "any-quorum off", "no-op on", "backtracking term", "max-entries 64", "pipeline 8",
		"reads index", "read-batching on", "lease 0ms", "drift 10%",
		"snapshot-threshold 0", "snapshot-time 20ms", "snapshot-blocking off", "chunk-size 64",
		"delay 10ms..15ms", "disk 1ms..2ms", "loss 0%", "duplication 0%", "reordering 0%", "timers auto",
		"client-delay 5ms", "client-timeout 200ms", "write-rate 0", "read-rate 0", "keys 3", "clients 5",
	}
	// v1Fixed are the settings that it lacked, with the values that match what it did.
	v1Fixed = []string{
		"max-bytes 0", "max-uncommitted 0", "snapshot-sync off", "snapshots-differ off", "keep-entries 0", "batch 0ms", "any-origin off",
	}
	// v1Bugs are the rules that it did not keep.
	v1Bugs = []string{
		"review-during-reads", "finish-snapshot", "keep-log-for-follower",
		"tell-removed-node", "catch-up-in-rounds", "ignore-former-member-reply",
	}
)

// readVersion reads what follows "version".
func (s *Script) readVersion(w *sim.Words) error {
	version := w.Number(1, math.MaxUint32)
	switch err := w.End(); {
	case err != nil:
		return err
	case version > Version:
		return words.Say("script.newer", version, Version)
	case s.version != 0 && s.version != version:
		return words.Say("script.two-versions", s.version)
	}
	s.version = version
	return nil
}

// migrate fills in what a script of version 1 leaves unsaid, given the names of the
// settings that it sets. That version had no "version" line, but its recipes set everything.
func (s *Script) migrate(set map[string]bool) error {
	unset := func(setting string) bool { return !set[strings.Fields(setting)[0]] }
	if s.version == 0 && !slices.ContainsFunc(v1Settings, unset) {
		s.version = 1
	}
	if s.version != 1 {
		return nil
	}
	for _, setting := range slices.Concat(v1Settings, v1Fixed) {
		if unset(setting) {
			if err := s.Settings.Configure(strings.Fields("set " + setting)...); err != nil {
				return err
			}
		}
	}
	s.Settings.Broken, s.Settings.Inherited = append(without(s.Settings.Broken, v1Bugs...), v1Bugs...), v1Bugs
	return nil
}
