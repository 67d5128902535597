// Package net stands in for Go's in a tester that starts a process for each
// peer. Its sockets are in memory, since a real one would not wait in virtual time.
package net

import (
	"bytes"
	"io"
	"net"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/raft-playground/raft-playground/sim/lab/probe"
)

// The types are Go's own.
//
//nolint:revive // one comment serves them all
type (
	Addr     = net.Addr
	Conn     = net.Conn
	Error    = net.Error
	Listener = net.Listener
)

// ErrClosed is Go's.
var ErrClosed = net.ErrClosed

var listeners = map[string]*listener{}

// waiters lets goroutines wait for a change. The probe needs no lock, but a Cond does.
type waiters struct {
	sync.Mutex
	cond sync.Cond
}

func (w *waiters) until(ready func() bool) {
	w.cond.L = w
	w.Lock()
	defer w.Unlock()
	for !ready() {
		w.cond.Wait()
	}
}

type listener struct {
	waiters
	address net.UnixAddr
	pending []Conn
	closed  bool
}

// Listen opens a socket, which is closed when the caller's process is killed.
func Listen(network, address string) (Listener, error) {
	if l := listeners[address]; l != nil && !l.closed {
		return nil, os.NewSyscallError("bind", syscall.EADDRINUSE)
	}
	l := &listener{address: net.UnixAddr{Net: network, Name: address}}
	listeners[address] = l
	probe.MyProcess().CloseWhenKilled(l)
	return l, nil
}

func (l *listener) Accept() (Conn, error) {
	if l.until(func() bool { return l.closed || len(l.pending) > 0 }); l.closed {
		return nil, ErrClosed
	}
	c := l.pending[0]
	l.pending = l.pending[1:]
	probe.MyProcess().CloseWhenKilled(c)
	return c, nil
}

func (l *listener) Close() error {
	for _, c := range l.pending {
		_ = c.Close() // which never fails
	}
	l.closed = true
	l.cond.Broadcast()
	return nil
}

func (l *listener) Addr() Addr { return &l.address }

// Dial connects to a socket. It takes a moment, in which a process that has just started can listen.
func Dial(_, address string) (Conn, error) {
	time.Sleep(100 * time.Microsecond)
	l := listeners[address]
	if l == nil || l.closed {
		return nil, os.NewSyscallError("connect", syscall.ECONNREFUSED)
	}
	there, back := new(stream), new(stream)
	l.pending = append(l.pending, &conn{there, back, &l.address})
	l.cond.Broadcast()
	c := &conn{back, there, &l.address}
	probe.MyProcess().CloseWhenKilled(c)
	return c, nil
}

// stream is one direction of a connection. Like a socket's, its writer does not wait for the reader.
type stream struct {
	waiters
	unread bytes.Buffer
	closed bool
}

func (s *stream) close() {
	s.closed = true
	s.cond.Broadcast()
}

type conn struct {
	in, out *stream
	address Addr
}

func (c *conn) Read(b []byte) (int, error) {
	if c.in.unread.Len() == 0 {
		c.in.until(func() bool { return c.in.closed || c.in.unread.Len() > 0 })
		probe.Lag()
	}
	return c.in.unread.Read(b)
}

func (c *conn) Write(b []byte) (int, error) {
	if c.out.closed {
		return 0, io.ErrClosedPipe
	}
	c.out.cond.Broadcast()
	return c.out.unread.Write(b)
}

func (c *conn) Close() error {
	c.in.unread.Reset()
	c.in.close()
	c.out.close()
	return nil
}

func (c *conn) LocalAddr() Addr                { return c.address }
func (c *conn) RemoteAddr() Addr               { return c.address }
func (*conn) SetDeadline(time.Time) error      { return os.ErrNoDeadline }
func (*conn) SetReadDeadline(time.Time) error  { return os.ErrNoDeadline }
func (*conn) SetWriteDeadline(time.Time) error { return os.ErrNoDeadline }
