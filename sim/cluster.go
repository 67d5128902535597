// Package sim runs one Raft cluster, with its network, disks and clients, and
// reports what happens as trace events. It knows the nodes only as a Replica. The same settings and actions give the
// same events on every platform: time is an integer, and nothing depends on
// floats, map order or goroutines. It judges nothing.
package sim

import (
	"cmp"
	"errors"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Limits on one run.
const (
	MaxNodes   = 9
	MaxClients = 1000
	MaxEvents  = 2_000_000
	MaxTime    = 3600 * trace.Second
	// MaxUnderWay bounds the messages that are moving, held or waiting at a paused node.
	MaxUnderWay = 100_000
	// MaxWork bounds what events do not measure: see Spend.
	MaxWork = 100_000_000
)

// Errors of a run that has reached a limit, besides a trace.LimitError. It stays as it is from then on.
var (
	ErrTooLong     = words.Say("limit.time", int(MaxTime/trace.Second))
	ErrCongested   = words.Say("limit.messages", MaxUnderWay)
	ErrTooMuchWork = words.Say("limit.work", MaxWork)
)

// Limits lower MaxEvents and MaxWork for one run, unless they are 0. Events
// that a terse run leaves out count too.
type Limits struct{ Events, Work int }

// Options are what a run's recipe does not depend on.
type Options struct {
	// Name and Recipe go into the trace's header.
	Name, Recipe string
	// Terse leaves out what is only for display: timers, a leader's indexes, and
	// the fields of messages and decisions.
	Terse bool
	Limits
}

// Cluster is a simulation under way.
type Cluster struct {
	settings Settings
	profile  *Profile
	terse    bool
	limits   Limits
	now      trace.Time
	queue    queue
	hosts    []*Host // node id is hosts[id-1]
	net      network
	clients  clients
	history  []Timed

	sink     trace.Sink
	event    trace.Event // reused for each
	events   int
	counted  int // events, with those that a terse run leaves out
	work     int
	cause    int    // of the next event
	action   string // an action that is announced with its first effect
	replicas Replicas
	closed   bool
	halted   bool  // no replica can start again
	running  *Host // the one that is taking a step, if any
	err      error
}

// New boots a cluster, and begins a run on sink. Close it when the run is over.
func New(settings Settings, options Options, sink trace.Sink) (*Cluster, error) {
	if err := settings.Validate(); err != nil {
		return nil, err
	}
	c := &Cluster{settings: settings, profile: settings.Raft.Profile(), terse: options.Terse, sink: sink}
	c.limits = Limits{min(cmp.Or(options.Events, MaxEvents), MaxEvents), min(cmp.Or(options.Work, MaxWork), MaxWork)}
	c.net.routes = map[routeKey]*route{}
	if err := sink.Begin(settings.header(options)); err != nil {
		return nil, err
	}
	if c.replicas, c.err = settings.Raft.Open(); c.err != nil {
		return nil, c.err
	}
	for range settings.Nodes {
		c.addHost()
	}
	c.emit(&trace.Event{Kind: trace.Cluster, Config: new(settings.Initial())})
	if f := c.faults(); f.Loss > 0 || f.Manual || f.Slow {
		c.reportFaults()
	}
	for _, h := range c.hosts {
		h.boot()
	}
	if c.startLoad(); c.err != nil {
		c.Close()
	}
	return c, c.err
}

// Close frees what the replicas hold, such as a process. The run cannot go on after it.
func (c *Cluster) Close() {
	if !c.closed {
		c.closed = true
		c.replicas.Close()
	}
}

// Now returns the simulated time.
func (c *Cluster) Now() trace.Time { return c.now }

// Err returns what has stopped the run, or nil.
func (c *Cluster) Err() error { return c.err }

// Events returns how many events there have been.
func (c *Cluster) Events() int { return c.events }

// Work returns how much has been spent: see Spend.
func (c *Cluster) Work() int { return c.work }

// Settings returns the settings now in force, which actions may have changed.
func (c *Cluster) Settings() Settings { return c.settings }

// Replicas returns what Raft.Open gave for this run.
func (c *Cluster) Replicas() Replicas { return c.replicas }

// Replica returns a node's replica, which must be given no input. It exists for
// tests to hold the trace against; everything else should read the trace.
func (c *Cluster) Replica(id trace.NodeID) (r Replica, up bool) {
	h := c.hosts[id-1]
	return h.replica, h.up
}

// Next returns the time at which something is next due, if anything is.
func (c *Cluster) Next() (trace.Time, bool) {
	if len(c.queue.tasks) == 0 {
		return 0, false
	}
	return c.queue.tasks[0].at, true
}

// RunUntil does all that is due up to and including time t.
func (c *Cluster) RunUntil(t trace.Time) error {
	switch {
	case t > MaxTime:
		return ErrTooLong
	case c.closed && c.err == nil:
		return errors.New("the run is closed")
	}
	for done := false; c.err == nil && !done; {
		done = c.runTasks(t)
	}
	return c.err
}

// runTasks reports whether it got as far as t, which it does unless a node panics.
func (c *Cluster) runTasks(t trace.Time) (done bool) {
	defer c.survivePanic()
	for c.err == nil {
		next, pending := c.Next()
		if !pending || next > t {
			c.now = max(c.now, t)
			break
		}
		c.now = next
		task := c.queue.pop()
		c.Spend(stepsPerTask)
		if h := task.host; h != nil && h.parks(task) {
			h.parked = append(h.parked, task)
			continue
		}
		c.cause, c.running = task.cause, task.host
		task.job.run()
	}
	return true
}

// Await goes from instant to instant until done, and reports whether that came
// within the limit. If nothing more can happen, it leaves the time as it is.
func (c *Cluster) Await(limit trace.Time, done func() bool) (came bool, err error) {
	for deadline := c.now + limit; !done(); {
		next, pending := c.Next()
		if !pending {
			return false, nil
		}
		if err := c.RunUntil(min(next, deadline)); err != nil || next > deadline {
			return false, err
		}
	}
	return true, nil
}

// Settled reports whether no message is moving and no disk is busy.
func (c *Cluster) Settled() bool {
	for _, t := range c.queue.tasks {
		if !t.timer {
			return false
		}
	}
	return true
}

// Spend accounts for work that makes few events, such as a walk through a long
// log. Without it, a short script could keep a machine busy for hours.
func (c *Cluster) Spend(steps int) {
	if c.work += steps; c.work > c.limits.Work && c.err == nil {
		c.fail(words.Say("limit.work", c.limits.Work))
	}
}

// BytesPerStep is how many bytes a step of work copies or hashes.
const BytesPerStep = 8

const stepsPerTask = 8

// schedule makes a task due after a while, on account of the current event.
func (c *Cluster) schedule(t *task, after trace.Time) {
	t.cause = c.cause
	c.queue.put(t, c.now+after)
}

// emit reports an event, and returns its number.
func (c *Cluster) emit(e *trace.Event) int {
	c.announce()
	if c.count(); c.err != nil {
		return 0
	}
	c.events++
	c.event = *e
	c.event.Time, c.event.Cause = c.now, c.cause
	c.fail(c.sink.Add(&c.event))
	return c.events
}

// display is emit for an event that a terse run leaves out.
func (c *Cluster) display(e *trace.Event) int {
	if !c.terse {
		return c.emit(e)
	}
	c.count()
	return c.cause
}

func (c *Cluster) count() {
	if c.counted++; c.counted > c.limits.Events {
		c.fail(trace.LimitError(c.limits.Events))
	}
}

// begin reports an event that is the cause of those that follow.
func (c *Cluster) begin(e *trace.Event) { c.cause = c.emit(e) }

func (c *Cluster) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}
