package trace

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"github.com/raft-playground/raft-playground/trace/words"
)

// Limits on one value of a trace file.
const (
	MaxText    = 16 << 20 // bytes in a string
	MaxList    = 1 << 16  // items in an array or a map
	MaxNesting = 16       // levels within a value that a reader passes over

	// maxNumber keeps every number exact in JavaScript, and sums from overflowing.
	maxNumber = 1<<53 - 1
)

// codec moves values between Go and msgpack, in the direction for which it was
// made, so that a layout is written down once. The first error sticks, and turns
// all later calls into no-ops.
type codec struct {
	enc *msgpack.Encoder // nil when reading
	out *bytes.Buffer

	decoder
	*repeats

	// items counts the innermost array's items: written so far, or left to read.
	items int
}

func newEncoder(out *bytes.Buffer) *codec {
	return &codec{enc: msgpack.NewEncoder(out), out: out}
}

func newDecoder(in []byte) *codec {
	c := &codec{repeats: new(repeats)}
	c.in, c.dec = in, msgpack.NewDecoder(&c.window)
	return c
}

// next accounts for one item, and reports whether to go on with it. An item
// missing from the end of an array keeps its zero value.
func (c *codec) next() bool {
	switch {
	case c.err != nil:
		return false
	case c.enc != nil:
		c.items++
	case c.items == 0:
		return false
	default:
		c.items--
	}
	return true
}

// top handles one array that is not inside another.
func (c *codec) top(items func()) error {
	c.items = 1
	c.array(items)
	return c.err
}

// array handles a record: an array of at most 15 items of a fixed layout.
// A reader passes over items that follow those it knows.
func (c *codec) array(items func()) {
	if !c.next() {
		return
	}
	outer := c.items
	if c.enc != nil {
		start := c.out.Len()
		c.out.WriteByte(0)
		c.items = 0
		if items(); c.items > 15 {
			panic("trace: a layout has too many items")
		}
		c.out.Bytes()[start] = msgpcode.FixedArrayLow | byte(c.items)
	} else {
		c.items = c.count(c.dec.DecodeArrayLen())
		items()
		for c.next() {
			c.skip(0)
		}
	}
	c.items = outer
}

func list[T any](c *codec, items *[]T, each func(*codec, *T)) {
	if !c.next() {
		return
	}
	outer := c.items
	if c.enc != nil {
		c.count(len(*items), nil)
		c.fail(c.enc.EncodeArrayLen(len(*items)))
	} else if c.items = c.count(c.dec.DecodeArrayLen()); c.items > 0 {
		*items = make([]T, c.items)
	}
	for i := range *items {
		each(c, &(*items)[i])
	}
	c.items = outer
}

func required[T any](c *codec, p **T, layout func(*T, *codec)) {
	if c.enc == nil {
		*p = new(T)
	}
	c.array(func() { layout(*p, c) })
}

// optional handles a record or nil.
func optional[T any](c *codec, p **T, layout func(*T, *codec)) {
	switch {
	case c.enc != nil && *p != nil, c.enc == nil && c.items > 0 && !c.nextIsNil():
		required(c, p, layout)
	case !c.next():
	case c.enc != nil:
		c.fail(c.enc.EncodeNil())
	default:
		c.fail(c.dec.DecodeNil())
	}
}

type integer interface {
	~uint8 | ~uint32 | ~uint64 | ~int | ~int32 | ~int64
}

// number handles a whole number that is not negative.
func number[T integer](c *codec, p *T) {
	if !c.next() {
		return
	}
	n := uint64(*p)
	if c.enc != nil {
		c.fail(c.enc.EncodeUint(n))
	} else {
		var err error
		n, err = c.dec.DecodeUint64()
		c.fail(err)
		*p = T(n)
	}
	if n > maxNumber || uint64(*p) != n {
		c.fail(words.Say("file.range", int64(n)))
	}
}

// signed handles a whole number that may be negative.
func (c *codec) signed(p *int32) {
	if !c.next() {
		return
	}
	if c.enc != nil {
		c.fail(c.enc.EncodeInt(int64(*p)))
		return
	}
	n, err := c.dec.DecodeInt64()
	c.fail(err)
	if *p = int32(n); int64(*p) != n {
		c.fail(words.Say("file.range", n))
	}
}

// goesOn reports whether to handle the last items of a record. A writer leaves
// them out unless they are needed.
func (c *codec) goesOn(needed bool) bool {
	return c.enc != nil && needed || c.enc == nil && c.items > 0
}

func upTo[T integer](c *codec, p *T, highest T) {
	if number(c, p); *p > highest {
		c.fail(words.Say("file.highest", uint64(*p), uint64(highest)))
	}
}

func (c *codec) node(id *NodeID) {
	if upTo(c, id, MaxNodes); *id == 0 {
		c.fail(words.Say("file.node-zero"))
	}
}

func (c *codec) nodes(set *NodeSet) {
	ids := slices.Collect(set.All())
	if list(c, &ids, (*codec).node); c.enc == nil {
		*set = SetOf(ids...)
	}
}

func (c *codec) flag(p *bool) {
	switch {
	case !c.next():
	case c.enc != nil:
		c.fail(c.enc.EncodeBool(*p))
	default:
		var err error
		*p, err = c.dec.DecodeBool()
		c.fail(err)
	}
}

func (c *codec) text(p *string) {
	switch {
	case !c.next():
	case c.enc == nil:
		if n := c.size(c.dec.DecodeBytesLen()); n > 0 {
			*p = c.words.String(c.bytes(n))
		}
	case len(*p) > MaxText:
		c.size(len(*p), nil)
	case utf8.ValidString(*p):
		c.fail(c.enc.EncodeString(*p))
	default:
		// A msgpack string is UTF-8, and other libraries refuse or alter one that is not.
		c.fail(c.enc.EncodeBytes([]byte(*p)))
	}
}
