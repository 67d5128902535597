package program

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"
)

// Limits bound what a program can cost.
type Limits struct {
	// Start is the real time that it has for the greeting, and Answer for any other input.
	Start, Answer time.Duration
	// Bytes and Lines bound one answer, and Bytes also the disk of a node.
	Bytes, Lines int
}

// DefaultLimits are those that docs/program.md states.
var DefaultLimits = Limits{Start: 60 * time.Second, Answer: 5 * time.Second, Bytes: 16 << 20, Lines: 100_000}

// process is a program that is running.
type process struct {
	cmd    *exec.Cmd
	limits Limits
	in     *os.File
	out    *os.File
	lines  *bufio.Reader
	stderr tail
	answer answer // reused for each

	watchdog      *time.Timer
	late, stopped atomic.Bool
	stopping      sync.Once
	ended         chan struct{} // closed once it has, and its standard error is read
}

// grace is how long a process that has closed its output may take to end.
const grace = time.Second

func startProcess(c Command, limits Limits) (*process, error) {
	theirIn, in, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirIn.Close()
	out, theirOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, in.Close())
	}
	defer theirOut.Close()

	p := &process{cmd: exec.Command(c.Words[0], c.Words[1:]...), limits: limits, in: in, out: out, ended: make(chan struct{})}
	p.lines = bufio.NewReaderSize(out, 64<<10)
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = theirIn, theirOut, &p.stderr, grace/4
	p.cmd.Dir, p.cmd.Env = c.Dir, c.Env
	startInGroup(p.cmd)
	if err := p.cmd.Start(); err != nil {
		return nil, errors.Join(err, in.Close(), out.Close())
	}
	p.watchdog = time.AfterFunc(limits.Start, func() {
		p.late.Store(true)
		p.stop()
	})
	go func() {
		_ = p.cmd.Wait()         // the outcome is in ProcessState
		killGroup(p.cmd.Process) // so that nobody keeps its output open
		close(p.ended)
	}()
	return p, nil
}

// stop ends the process, and waits for that.
func (p *process) stop() {
	p.stopping.Do(func() {
		p.stopped.Store(true)
		select {
		case <-p.ended: // and its number may be another's by now
		default:
			killGroup(p.cmd.Process)
			<-p.ended
		}
		_, _ = p.in.Close(), p.out.Close()
	})
}

// fault is the way in which a program has failed.
type fault struct {
	what   string
	stderr []string
}

func (f *fault) Error() string {
	text := f.what
	if len(f.stderr) > 0 {
		text += "\nThe end of its standard error:"
	}
	for _, line := range f.stderr {
		text += "\n  " + line
	}
	return text
}

// blame stops the process for a fault.
func (p *process) blame(format string, values ...any) *fault {
	p.stop()
	return &fault{fmt.Sprintf(format, values...), p.stderr.lines()}
}

// ask gives the program one input, and returns the answer, which is valid until
// the next. After a fault the process is stopped.
func (p *process) ask(input []byte, limit time.Duration) (*answer, *fault) {
	p.watchdog.Reset(limit)
	defer p.watchdog.Stop()
	// If this fails the program has ended, and what it printed before may say why.
	_, _ = p.in.Write(append(input, '\n'))

	a := &p.answer
	for a.reset(); ; {
		start := len(a.text)
		if err := p.readLine(a); err != nil {
			return a, p.explain(err, limit)
		}
		done, err := a.add(start)
		switch {
		case err != nil:
			return a, p.blame("%v", err)
		case len(a.lines) > p.limits.Lines:
			return a, p.blame("it printed more than the limit of %d lines in one answer", p.limits.Lines)
		case done:
			return a, p.expectSilence()
		}
	}
}

var errFlood = errors.New("flood")

func (p *process) readLine(a *answer) error {
	for {
		piece, err := p.lines.ReadSlice('\n')
		if a.text = append(a.text, piece...); len(a.text) > p.limits.Bytes {
			return errFlood
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

func (p *process) explain(err error, limit time.Duration) *fault {
	switch {
	case errors.Is(err, errFlood):
		return p.blame("it printed more than the limit of %d bytes in one answer", p.limits.Bytes)
	case p.late.Load():
		return p.blame(`it printed no "done" within the limit of %v. It hangs, or it does not flush its output`, limit)
	case !errors.Is(err, io.EOF):
		return p.blame("its output cannot be read (%v)", err)
	}
	select {
	case <-p.ended:
		return p.blame("it ended with %v", p.cmd.ProcessState)
	case <-time.After(grace):
		return p.blame("it closed its standard output")
	}
}

func (p *process) expectSilence() *fault {
	if more, _ := p.lines.Peek(p.lines.Buffered()); len(bytes.TrimSpace(more)) > 0 {
		first, _, _ := bytes.Cut(bytes.TrimSpace(more), []byte("\n"))
		return p.blame(`it printed %s after "done", before its next input`, quoted(first))
	}
	return nil
}
