package probe

// This file is for testers that start a process for each peer.

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/raft-playground/raft-playground/sim/lab/probe/virtual"
)

// Process is the goroutines that work for one node, or for the tester.
type Process struct {
	Pid       int
	node      *node // once it has made one
	open      []io.Closer
	variables map[any]any // its own copy of a package's variable, by the address of the tester's
	ended     chan struct{}
	killed    bool
}

// processes is indexed by virtual.Owner. The tester's is the first.
var processes = []*Process{{}}

// MyProcess returns that of the goroutine.
func MyProcess() *Process { return processes[*virtual.MyOwner()] }

func newProcess() *Process {
	p := &Process{Pid: len(processes), ended: make(chan struct{})}
	processes = append(processes, p)
	return p
}

// enter makes the goroutine, and all that it starts, a part of the process until leave is called.
func (p *Process) enter() (leave func()) {
	owner := virtual.MyOwner()
	before := *owner
	*owner = virtual.Owner(p.Pid)
	return func() { *owner = before }
}

// start runs f on a new goroutine of the process.
func (p *Process) start(f func()) {
	defer p.enter()()
	go f()
}

// programs has the main function of each program that the tester may start.
var programs = map[string]func(){}

// Program names one.
func Program(name string, main func()) { programs[name] = main }

var starting sync.Mutex

// StartProcess runs a program.
func StartProcess(name string, args []string) (*Process, error) {
	main := programs[name]
	if main == nil {
		return nil, fmt.Errorf("raft-replay cannot start %s: it knows only the programs in the lab's folder main", name)
	}
	// There is one os.Args, so a program gets the time to read it before the next starts.
	starting.Lock()
	defer starting.Unlock()
	p := newProcess()
	p.variables, os.Args = map[any]any{}, args
	p.start(func() {
		main()
		p.end()
	})
	time.Sleep(time.Millisecond)
	return p, nil
}

// CloseWhenKilled names something that the process has open.
func (p *Process) CloseWhenKilled(c io.Closer) { p.open = append(p.open, c) }

// Kill stops the process's goroutines for good.
func (p *Process) Kill() error {
	select {
	case <-p.ended:
		return os.ErrProcessDone
	default:
		p.killed = true
		p.end()
		return nil
	}
}

func (p *Process) end() {
	p.node.crash()
	virtual.Kill(virtual.Owner(p.Pid))
	for _, c := range p.open {
		_ = c.Close() // as the system would, which tells nobody
	}
	close(p.ended)
}

// Wait waits until the process has ended.
func (p *Process) Wait() (killed bool) {
	<-p.ended
	return p.killed
}

// Own returns the process's own copy of a package's variable. It starts as a copy of the tester's.
func Own[T any](variable *T) *T {
	p := MyProcess()
	if p.variables == nil {
		return variable
	}
	if p.variables[variable] == nil {
		p.variables[variable] = new(*variable)
	}
	return p.variables[variable].(*T)
}
