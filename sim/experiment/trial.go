package experiment

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/trace"
)

const ms = trace.Millisecond

// trial drives one cluster. Its methods take lines of script, and stop the
// trial at the first error.
type trial struct {
	settings sim.Settings
	cluster  *sim.Cluster
	state    *trace.State
	random   *rand.PCG // for the trial's own choices

	// watch sees each event from the time began on, after state has.
	watch  func(*trace.Event)
	began  trace.Time
	gaveUp bool
}

func newTrial(seed uint64) *trial {
	t := &trial{settings: core.Defaults(), random: rand.NewPCG(seed, 0)}
	t.settings.Seed = seed
	t.random.Seed(t.random.Uint64(), t.random.Uint64()) // seeds that are alike start alike
	return t
}

// failure carries an error out of an experiment's steps to conduct.
type failure struct{ error }

func must(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func conduct(steps func() []Value) (values []Value, err error) {
	defer func() {
		if p := recover(); p != nil {
			f, ours := p.(failure)
			if !ours {
				panic(p)
			}
			err = f.error
		}
	}()
	return steps(), nil
}

// Begin implements trace.Sink.
func (t *trial) Begin(h trace.Header) error {
	t.state = trace.NewState(h.Facts)
	return nil
}

// Add implements trace.Sink.
func (t *trial) Add(e *trace.Event) error {
	err := t.state.Fold(e)
	if err == nil && t.watch != nil {
		t.watch(e)
	}
	return err
}

// between draws a number from least to most.
func between[T ~int | ~int64](t *trial, least, most T) T {
	return least + T(t.random.Uint64()%uint64(most-least+1))
}

// set takes lines of set-up, separated by semicolons.
func (t *trial) set(format string, values ...any) {
	for line := range strings.SplitSeq(fmt.Sprintf(format, values...), ";") {
		must(t.settings.Configure(strings.Fields(line)...))
	}
}

func (t *trial) boot() {
	var err error
	t.cluster, err = sim.New(t.settings, sim.Options{Terse: true}, t)
	must(err)
}

// elect boots the cluster and makes S1 its leader.
func (t *trial) elect() {
	t.boot()
	t.do("timeout S1")
	t.await("S1 to lead", func() bool { return t.state.Node(1).Role == trace.Leader })
}

func (t *trial) do(format string, values ...any) {
	action, err := sim.ParseAction(strings.Fields(fmt.Sprintf(format, values...))...)
	must(err)
	_, err = t.cluster.Do(action)
	must(err)
}

func (t *trial) now() trace.Time { return t.cluster.Now() }

func (t *trial) wait(d trace.Time) { must(t.cluster.RunUntil(t.now() + d)) }

// until waits for done, or for the whole limit, and reports whether it came.
func (t *trial) until(limit trace.Time, done func() bool) bool {
	deadline := t.now() + limit
	came, err := t.cluster.Await(limit, done)
	if must(err); !came {
		must(t.cluster.RunUntil(deadline))
	}
	return came
}

// await is until, for what has to come.
func (t *trial) await(what string, done func() bool) {
	if !t.until(300*trace.Second, done) {
		must(fmt.Errorf("timed out waiting for %s", what))
	}
}

// measure starts the part of the trial that counts.
func (t *trial) measure(watch func(*trace.Event)) { t.watch, t.began = watch, t.now() }

// latencies times the operations that clients start while it watches.
type latencies struct {
	open  map[string]trace.Time
	count int
	total trace.Time
}

func (l *latencies) add(e *trace.Event) {
	switch e.Kind {
	case trace.Call:
		if l.open == nil {
			l.open = map[string]trace.Time{}
		}
		l.open[e.Op.Client] = e.Time
	case trace.Return:
		if start, timed := l.open[e.Op.Client]; timed {
			delete(l.open, e.Op.Client)
			l.count, l.total = l.count+1, l.total+e.Time-start
		}
	default:
	}
}

// finish stops the load and waits for the answers, lest the slowest be left out.
func (l *latencies) finish(t *trial) (mean Value) {
	t.do("set write-rate 0")
	t.do("set read-rate 0")
	t.await("the last answers", func() bool { return l.count > 0 && len(l.open) == 0 })
	return millis(l.total) / Value(l.count)
}

// levels names amounts.
func levels(amounts []int) []Level {
	names := make([]Level, len(amounts))
	for i, n := range amounts {
		names[i].Name = fmt.Sprint(n)
	}
	return names
}
