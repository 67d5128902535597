package load

// This file reads several inputs as one. It keeps the order of each, since a
// node's own lines are in order even if its clock steps back, and among the
// files takes the event with the lowest time next.

import (
	"container/heap"
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace/etcd"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/jsonl"
	"github.com/raft-playground/raft-playground/trace/words"
)

var eventlessFile = words.Get("input.no-events")

// head is the next event of one of the inputs.
type head struct {
	*textFile
	time    float64
	cluster bool
	group   string
	groups  map[string]bool // that the file has shown
}

// heads is a heap with the earliest first.
type heads []*head

func (h heads) Len() int      { return len(h) }
func (h heads) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *heads) Push(x any)   { *h = append(*h, x.(*head)) }

func (h heads) Less(i, j int) bool {
	return h[i].time < h[j].time || h[i].time == h[j].time && h[i].File < h[j].File
}

func (h *heads) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

// merger is a merge under way.
type merger struct {
	*textReader
	heads heads
	// groups has the first line of each Raft group.
	groups map[string]firstLine
}

type firstLine struct {
	Place
	cluster bool
	voters  string
}

func (t *textReader) merge(files []*textFile) error {
	m := &merger{textReader: t, groups: map[string]firstLine{}}
	for _, f := range files {
		h := &head{textFile: f, groups: map[string]bool{}}
		f.Ahead = func(yield func(*text.Line) bool) { m.ahead(h, yield) }
		switch err := m.advance(h); {
		case err == nil:
			heap.Push(&m.heads, h)
		case !errors.Is(err, io.EOF):
			return err
		case !f.tests.Seen:
			return words.Say("load.merge.no-events", f.Name, f.Lines())
		default:
			f.at(1).PassOver(eventlessFile, []byte(f.Name))
		}
	}
	for len(m.heads) > 0 {
		h := m.heads[0]
		if err := m.takeHead(h); err != nil {
			return err
		}
		switch err := m.advance(h); {
		case err == nil:
			heap.Fix(&m.heads, 0)
		case errors.Is(err, io.EOF):
			heap.Pop(&m.heads)
		default:
			return err
		}
	}
	return nil
}

// takeHead takes an event. Each file may say who the voters of a group are, and
// still the group has one run.
func (m *merger) takeHead(h *head) error {
	again := h.groups[h.group]
	if again && !h.cluster {
		return m.take(h.textFile)
	}
	first, known := m.groups[h.group]
	h.groups[h.group] = true
	switch {
	case !known:
		m.groups[h.group] = firstLine{Place{File: h.Name, Line: int(h.Number)}, h.cluster, voters(&h.Line)}
	case !h.cluster:
	case again:
		return h.Locate(words.Say("load.merge.second-run"))
	case !first.cluster:
		return h.Locate(words.Say("load.merge.late-cluster", first.File, first.Line))
	case first.voters != voters(&h.Line):
		return h.Locate(words.Say("load.merge.voters", first.File, first.Line))
	default:
		return m.announceEvent(h.textFile)
	}
	return m.take(h.textFile)
}

// nameOf returns a string or a number, or "" for anything else.
func nameOf(v *fastjson.Value) string {
	if !text.Given(v) {
		return ""
	}
	return string(new(text.Line).Word(nil, "", v))
}

func voters(l *text.Line) string {
	var names []string
	for _, v := range text.Member(l.Object, "voters").GetArray() {
		names = append(names, nameOf(v))
	}
	slices.Sort(names)
	return strings.Join(names, "\n")
}

// advance moves a head to its next event.
func (m *merger) advance(h *head) error {
	for {
		if err := m.scan(h.textFile); err != nil {
			return err
		}
		if h.Holds != text.Event {
			if err := m.take(h.textFile); err != nil {
				return err
			}
			continue
		}
		heading, timed := jsonl.HeadingOf(h.Object), true
		switch h.cluster, h.group = heading.StartsRun(), nameOf(heading.Group); {
		case h.cluster:
			h.time = math.Inf(-1)
		case heading.Ev == nil:
			h.time, timed = etcd.Time(h.Object)
		default:
			h.time, timed = text.Number(heading.T)
		}
		if !timed {
			return h.Locate(words.Say("load.merge.no-time"))
		}
		return nil
	}
}

// ahead is Line.Ahead for a head. It leaves out the cluster lines that the merge will.
func (m *merger) ahead(own *head, yield func(*text.Line) bool) {
	more := true
	offer := func(l *text.Line) bool {
		if heading := jsonl.HeadingOf(l.Object); heading.StartsRun() {
			if _, known := m.groups[nameOf(heading.Group)]; known {
				return true
			}
		}
		more = yield(l)
		return more
	}
	own.Upcoming(offer)
	for _, h := range m.heads {
		if more && h != own && h.Holds == text.Event && offer(&h.Line) {
			h.Upcoming(offer)
		}
	}
}
