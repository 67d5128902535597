// Package fuzz looks for runs in which a check fails, and shrinks them. Each
// seed draws its own settings and its own mix of faults, aims them by what the
// trace shows, and ends with a healed period. Some run under steady load.
//
// The search is blind: it knows no scenario, and never looks at which rules are
// broken.
package fuzz

import (
	"slices"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
)

// Options narrow a search.
type Options struct {
	// Raft is what the nodes run, or nil for our own.
	Raft sim.Raft
	// Keep makes a Failure hold its run, for a Raft that may not give it again.
	Keep bool
	// Nodes is the size of the cluster. With 0, each seed draws one from 1 to 9, or from the Raft's own Sizes.
	Nodes int
	// Broken lists the ids of the rules to switch off.
	Broken []string
	// Harm passes over violations that are only warnings. A stall is one of those
	// when every broken rule is there for safety.
	Harm bool
	// Fingerprint asks for Trial.Fingerprint.
	Fingerprint bool
}

// fails says which classes of violation end a search. It only judges a run:
// what the generator does never depends on it.
func (o Options) fails() [3]bool {
	stalls := len(o.Broken) == 0 || slices.ContainsFunc(o.Raft.Profile().Rules, func(r sim.Rule) bool {
		return r.Liveness && slices.Contains(o.Broken, r.ID)
	})
	return [...]bool{check.Safety: true, check.Warning: !o.Harm, check.Liveness: !o.Harm || stalls}
}

// Failure is a run in which a check fails.
type Failure struct {
	Seed      uint64
	Invariant string
	// Trace and Replicas are those of the run as it was found, with Options.Keep.
	Trace    *trace.Trace
	Replicas sim.Replicas

	settings sim.Settings
	history  []sim.Timed
	end      trace.Time
}

// Script returns the script that makes the run.
func (f *Failure) Script() *script.Script {
	return script.FromHistory("seed "+decimal(f.Seed), f.settings, f.history, f.end)
}

// Actions returns the number of actions in the run.
func (f *Failure) Actions() int { return len(f.history) }

// Trial is the outcome of one seed.
type Trial struct {
	Stats
	Failure *Failure // nil if every check holds
	// Fingerprint differs between runs whose events differ, those for display aside.
	Fingerprint uint64
}

// Try makes the run of one seed. An error is a bad option, or a defect here.
func Try(seed uint64, options Options) (Trial, error) {
	return try(seed, options, nil)
}

// try calls watch, unless it is nil, after every step of the cluster.
func try(seed uint64, options Options, watch func(*sim.Cluster, *trace.State)) (Trial, error) {
	if options.Raft == nil {
		options.Raft = core.Raft
	}
	r := &run{dice: newDice(seed), fails: options.fails(), watch: watch, fingerprinted: options.Fingerprint}
	settings := r.drawSettings(options.Raft, seed, options.Nodes)
	r.drawMix(&settings)
	settings.Conform()
	settings.Broken = options.Broken
	if r.settings = settings; options.Keep {
		r.kept = new(trace.Trace)
	}

	var err error
	if r.cluster, err = sim.New(settings, sim.Options{Terse: !options.Keep}, r); unlessLapse(err) != nil {
		return Trial{}, err
	}
	defer r.cluster.Close()
	r.play()

	report := r.checker.Report()
	r.stats.countUnchecked(&report)
	trial := Trial{Stats: r.stats, Fingerprint: uint64(r.fingerprint)}
	trial.Seeds, trial.Events, trial.Simulated = 1, uint64(r.cluster.Events()), r.cluster.Now()
	if v := r.firstFailure(r.withAudit(report.Violations)); v != nil {
		trial.Failure = &Failure{seed, v.Invariant, r.kept, r.cluster.Replicas(), settings, r.cluster.History(), r.cluster.Now()}
	}
	return trial, unlessLapse(r.err)
}

// run is one trial under way, and the sink of its cluster.
type run struct {
	dice
	mix
	judge
	cluster *sim.Cluster
	stats   Stats
	fails   [3]bool // by check.Class
	watch   func(*sim.Cluster, *trace.State)
	err     error

	fingerprinted bool
	fingerprint   fingerprint

	actions    int   // how many have been tried
	seen       []aim // the moments of the latest instant
	openWrites int
	held       int // messages held since the last release
	written    int // makes every written value differ
	// unwipable has the nodes that were ever a quorum alone, and every node once one is wiped.
	unwipable trace.NodeSet
}

func (r *run) Add(e *trace.Event) error {
	state := r.checker.State()
	r.stats.count(e, state)
	if r.fingerprinted {
		r.fingerprint.add(e)
	}
	r.countOpenWrites(e)
	if e.Kind == trace.Hold {
		r.held++
	}
	r.noteUnwipable(e)
	r.notice(e, state)
	return r.judge.Add(e)
}

func (r *run) firstFailure(violations []check.Violation) *check.Violation {
	for i, v := range violations {
		if r.fails[v.Class] || v.Invariant == check.Program.ID { // after which nothing else can happen
			return &violations[i]
		}
	}
	return nil
}

// over reports whether there is no point in going on.
func (r *run) over() bool {
	return r.err != nil || r.firstFailure(r.withAudit(r.checker.Violations())) != nil
}

// do tries an action, and reports whether it applied. One that the Raft cannot do does not.
func (r *run) do(words ...string) bool {
	if r.over() {
		return false
	}
	a, err := sim.ParseAction(words...)
	if r.actions++; err == nil && r.settings.Raft.Profile().Allows(a) != nil {
		return false
	}
	applied := false
	if err == nil {
		applied, err = r.cluster.Do(a)
	}
	r.rest(err)
	return applied
}

// rest ends a step of the cluster.
func (r *run) rest(err error) {
	if r.err = err; err == nil && r.watch != nil {
		r.watch(r.cluster, r.checker.State())
	}
}

// runUntil lets time pass, an instant at a time and reacting as it goes, until
// done or for at most limit.
func (r *run) runUntil(limit trace.Time, done func() bool) {
	deadline := r.cluster.Now() + limit
	for r.react(); !r.over() && !done(); r.react() {
		next, pending := r.cluster.Next()
		if !pending || next > deadline {
			r.rest(r.cluster.RunUntil(deadline))
			return
		}
		r.rest(r.cluster.RunUntil(next))
	}
}
