// Package exec stands in for os/exec in a tester that starts a process for each
// peer. The process is a goroutine that calls the program's main.
package exec

import (
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/raft-playground/raft-playground/sim/lab/probe"
)

// Cmd is a program to run. All print to the same output, whatever Stdout and Stderr say.
type Cmd struct {
	Path, Dir      string
	Args, Env      []string
	Stdout, Stderr io.Writer
	Process        *probe.Process
}

// Command names a program, of whose path only the last part counts.
func Command(path string, args ...string) *Cmd {
	return &Cmd{Path: path, Args: append([]string{path}, args...)}
}

// Start starts the program.
func (c *Cmd) Start() (err error) {
	c.Process, err = probe.StartProcess(strings.TrimSuffix(filepath.Base(c.Path), ".exe"), c.Args)
	return err
}

// Wait waits until it has ended.
func (c *Cmd) Wait() error {
	if c.Process.Wait() {
		return errors.New("signal: killed")
	}
	return nil
}

// Run is Start and Wait.
func (c *Cmd) Run() error {
	if err := c.Start(); err != nil {
		return err
	}
	return c.Wait()
}

// CombinedOutput is Run.
func (c *Cmd) CombinedOutput() ([]byte, error) { return nil, c.Run() }
