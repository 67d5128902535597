package jsonl

import (
	"errors"
	"strconv"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
)

// Live reads what nodes print while a simulator runs them. That knows the time,
// the restarts and the messages itself, so only the nodes' states become events.
// The nodes are named by their ids.
type Live struct {
	r     *reader
	names []*fastjson.Value // by id
	line  text.Line
	rest  []*fastjson.Object // of the step that is being read
	add   func(*trace.Event) error
	quiet bool
}

// NewLive returns a reader for so many nodes at most, which passes their events
// to add. changes says that the members may not stay as they are at first.
func NewLive(nodes int, first trace.Config, changes bool, add func(*trace.Event) error) *Live {
	l := &Live{add: add, quiet: true, names: []*fastjson.Value{nil}}
	l.line = text.Line{Name: "the program", Omissions: new(text.Omissions), Ahead: l.ahead}
	l.r = NewReader((*liveSink)(l), []string{l.line.Name}).readerOf(&l.line, "")
	l.r.live, l.r.announced, l.r.changes = true, true, changes
	for id := range nodes {
		name := strconv.Itoa(id + 1)
		l.r.run.Node([]byte(name))
		l.names = append(l.names, fastjson.MustParse(name))
	}
	l.r.announce(0, &first)
	l.quiet = false
	return l
}

// Boot says that a node starts. Its next state tells what it found on its disk.
func (l *Live) Boot(id trace.NodeID) {
	l.quiet = true
	l.r.restart(l.r.node(id))
	l.quiet = false
}

// Step begins the lines that a node has printed in one step. Read or Message
// then takes those that are of this format, in order.
func (l *Live) Step(id trace.NodeID, lines []*fastjson.Object) {
	for _, o := range lines {
		o.Set("node", l.names[id])
	}
	l.rest = lines
}

func (l *Live) ahead(yield func(*text.Line) bool) {
	for _, o := range l.rest {
		if !yield(&text.Line{Object: o}) {
			return
		}
	}
}

func (l *Live) take(o *fastjson.Object) {
	for len(l.rest) > 0 && l.line.Object != o {
		l.line.Object, l.rest = l.rest[0], l.rest[1:]
	}
	l.line.Object = o
	l.r.given = l.r.f.read(o)
	// A line may have a key twice. These are the ones that the caller has gone by, and that Step has set.
	l.r.f[keyEv], l.r.f[keyNode] = o.Get("ev"), o.Get("node")
}

// Read takes a line about a node. After an error, no more events come.
func (l *Live) Read(o *fastjson.Object) error {
	l.take(o)
	l.r.read(&l.line, kindOf(&l.r.f))
	return l.err()
}

// Message returns what a "send" line shows.
func (l *Live) Message(o *fastjson.Object) (*trace.Message, error) {
	l.take(o)
	m := l.r.message()
	return m, l.err()
}

// err returns what is wrong with the line, without a place, which the caller knows better.
func (l *Live) err() error {
	if err := l.line.Err(); err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), l.line.Locate(errors.New("")).Error()))
	}
	return nil
}

// Members returns the membership that a node last printed as its own, or nil.
func (l *Live) Members(id trace.NodeID) *trace.Config { return l.r.nodes[id].view }

type liveSink Live

func (*liveSink) Begin(trace.Header) error { return nil }

func (s *liveSink) Add(e *trace.Event) error {
	if s.quiet {
		return nil
	}
	return s.add(e)
}
