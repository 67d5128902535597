// Package program makes another process a Raft that the simulator can run. The
// two speak JSON Lines in lock step, as docs/program.md describes. One process
// holds all the nodes of a run, and serves one run after another.
package program

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/google/shlex"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
)

// Program is a command that can be run as a Raft. It may serve several runs at once.
type Program struct {
	command Command
	limits  Limits
	profile sim.Profile
	once    bool // each process serves only one run

	mu     sync.Mutex
	alive  map[*process]bool
	idle   []*process
	closed bool
}

// ErrClosed is the error of a run whose Program was closed.
var ErrClosed = errors.New("the program was stopped")

// Start runs a command, which is split into words as by a shell, and asks what it
// can do. Its processes end with Close, or with ctx.
func Start(ctx context.Context, command string, limits Limits) (*Program, error) {
	words, err := shlex.Split(command)
	if err != nil || len(words) == 0 {
		return nil, fmt.Errorf("%q is not a command: it is empty, or a quotation mark is not closed", command)
	}
	if slices.ContainsFunc(words, isShellOperator) || strings.Contains(words[0], "=") && !strings.ContainsAny(words[0], `/\`) {
		return nil, fmt.Errorf("no shell runs the command %q. To use a shell, write sh -c '…'", command)
	}
	return Command{Name: "the program", Words: words}.Start(ctx, limits)
}

// Command is how to start a program.
type Command struct {
	// Name is what a sentence calls it.
	Name  string
	Words []string
	// Sizes and Calls are as in sim.Profile.
	Sizes []uint64
	Calls bool
	// Dir and Env are as in exec.Cmd.
	Dir string
	Env []string
}

// Start is the function of that name, for a command that is split already.
func (c Command) Start(ctx context.Context, limits Limits) (*Program, error) {
	p := &Program{command: c, limits: limits, alive: map[*process]bool{}}
	context.AfterFunc(ctx, p.Close)
	first, hello, err := p.spawn()
	if err == nil {
		err = p.readHello(hello)
		p.release(first)
	}
	if err == nil {
		err = new(sim.Defaults(p)).Validate()
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func isShellOperator(word string) bool {
	return slices.Contains([]string{"|", "||", "&", "&&", ";", "<"}, word) || strings.HasPrefix(strings.TrimLeft(word, "12"), ">")
}

// Close ends every process of the program, and those that they have started.
func (p *Program) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for each := range p.alive {
		each.stop()
	}
	p.alive, p.idle, p.closed = nil, nil, true
}

// Forget ends the processes that are idle, so that the next run gets a new one,
// which remembers nothing of earlier runs.
func (p *Program) Forget() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, each := range p.idle {
		each.stop()
		delete(p.alive, each)
	}
	p.idle = nil
}

func (p *Program) isClosed() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.closed
}

// spawn starts a process, and returns its answer to the greeting.
func (p *Program) spawn() (*process, *answer, error) {
	p.mu.Lock()
	if p.closed {
		p.mu.Unlock()
		return nil, nil, ErrClosed
	}
	child, err := startProcess(p.command, p.limits)
	if err == nil {
		p.alive[child] = true
	}
	p.mu.Unlock()
	if err != nil {
		return nil, nil, fmt.Errorf("the program does not start: %w", err)
	}
	hello, fault := child.ask([]byte(greeting), p.limits.Start)
	if fault == nil {
		return child, hello, nil
	}
	if p.release(child); p.isClosed() {
		return nil, nil, ErrClosed
	}
	return nil, nil, fmt.Errorf("the program does not answer %s: %w", greeting, fault)
}

func (p *Program) acquire() (*process, error) {
	p.mu.Lock()
	if last := len(p.idle) - 1; last >= 0 {
		child := p.idle[last]
		p.idle = slices.Delete(p.idle, last, last+1)
		p.mu.Unlock()
		return child, nil
	}
	p.mu.Unlock()
	child, _, err := p.spawn()
	return child, err
}

func (p *Program) release(child *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if child.stopped.Load() {
		delete(p.alive, child)
	} else {
		p.idle = append(p.idle, child)
	}
}

// Profile returns what the program has declared.
func (p *Program) Profile() *sim.Profile { return &p.profile }

// Validate refuses timers with which no Raft can work.
func (p *Program) Validate(s *sim.Settings) error {
	if s.Heartbeat >= s.Timeout.Min {
		return fmt.Errorf("the heartbeat (%v) must be shorter than the election timeout (%v)", s.Heartbeat, s.Timeout)
	}
	return nil
}

// Describe takes the recipe away, since nobody could repeat the run without the
// program, and a trace never names one.
func (p *Program) Describe(_ *sim.Settings, h *trace.Header) {
	h.Source, h.Recipe = trace.FromProgram, ""
	h.Facts = trace.FactQuorumsFirst | trace.FactTiming
}

// Open takes a process for one run.
func (p *Program) Open() (sim.Replicas, error) {
	child, err := p.acquire()
	if err != nil {
		return nil, err
	}
	return &run{program: p, process: child, proposals: map[string]*proposal{}, digests: map[uint64]uint32{}, types: map[string]string{}}, nil
}
