package trace

// A trace repeats itself: every node appends and applies the same entry, and
// followers make the same decision. This file lets a reader give them all one
// value, which saves time and memory.

import (
	"bytes"

	"github.com/raft-playground/raft-playground/trace/internal/intern"
)

// repeats has the values that were read recently.
type repeats struct {
	words    intern.Table
	payloads [1 << 10]memo[*Payload] // by the index of their entry
	lists    [1 << 8]memo[[]Field]   // by a hash of what they belong to
}

// memo is a value with its encoding.
type memo[T any] struct {
	encoded []byte
	value   T
}

// longestMemo is in bytes.
const longestMemo = 1 << 10

// read reads the next item by calling decode, unless it is the value of m again. No
// msgpack value is the start of another, so equal bytes at the start are enough.
func (m *memo[T]) read(c *codec, p *T, decode func()) {
	if c.items > 0 && len(m.encoded) > 0 && bytes.HasPrefix(c.in[c.at:], m.encoded) {
		c.items, c.at, *p = c.items-1, c.at+len(m.encoded), m.value
		return
	}
	start := c.at
	if decode(); c.err == nil && c.at-start <= longestMemo {
		m.encoded, m.value = append(m.encoded[:0], c.in[start:c.at]...), *p
	}
}

// payload handles that of the entry at an index.
func (c *codec) payload(p **Payload, index uint64) {
	if handle := func() { optional(c, p, (*Payload).layout) }; c.enc != nil {
		handle()
	} else {
		c.payloads[index%uint64(len(c.payloads))].read(c, p, handle)
	}
}

// fields handles the Fields of a decision or a message, which are likely to be those of the last with that name.
func (c *codec) fields(p *[]Field, name string) {
	if handle := func() { list(c, p, fieldLayout) }; c.enc != nil {
		handle()
	} else {
		c.lists[intern.Hash(name)%uint32(len(c.lists))].read(c, p, handle)
	}
}
