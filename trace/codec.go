package trace

import (
	"bytes"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"github.com/raft-playground/raft-playground/trace/internal/intern"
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
// made, so that a layout is written down once. It uses only the library's
// primitive calls, because the others trust the lengths that the input claims.
// The first error sticks, and turns all later calls into no-ops.
type codec struct {
	enc *msgpack.Encoder
	out *bytes.Buffer

	dec   *msgpack.Decoder
	buf   []byte
	words *intern.Table

	// items counts the innermost array's items: written so far, or left to read.
	items int
	err   error
}

func newEncoder(out *bytes.Buffer) *codec {
	return &codec{enc: msgpack.NewEncoder(out), out: out}
}

func newDecoder(r io.Reader) *codec {
	return &codec{dec: msgpack.NewDecoder(r), words: new(intern.Table)}
}

func (c *codec) fail(err error) {
	if err != nil && c.err == nil {
		c.err = err
	}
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
		items()
		c.within(c.items, 15, "items")
		c.out.Bytes()[start] = msgpcode.FixedArrayLow | byte(c.items)
	} else {
		c.items = c.length(c.dec.DecodeArrayLen, MaxList, "items")
		items()
		for c.next() {
			c.skip(0)
		}
	}
	c.items = outer
}

func (c *codec) length(decode func() (int, error), limit int, unit string) int {
	n, err := decode()
	c.fail(err)
	if c.within(n, limit, unit); c.err != nil {
		return 0
	}
	return max(n, 0)
}

func (c *codec) within(n, limit int, unit string) {
	if n > limit {
		c.fail(words.Say("file.length", n, unit, limit))
	}
}

func list[T any](c *codec, items *[]T, each func(*codec, *T)) {
	if !c.next() {
		return
	}
	outer := c.items
	if c.enc != nil {
		c.within(len(*items), MaxList, "items")
		c.fail(c.enc.EncodeArrayLen(len(*items)))
	} else if c.items = c.length(c.dec.DecodeArrayLen, MaxList, "items"); c.items > 0 {
		*items = make([]T, c.items)
	}
	for i := range *items {
		each(c, &(*items)[i])
	}
	c.items = outer
}

func required[T any](c *codec, p **T, layout func(*T, *codec)) {
	if c.dec != nil {
		*p = new(T)
	}
	c.array(func() { layout(*p, c) })
}

// optional handles a record or nil.
func optional[T any](c *codec, p **T, layout func(*T, *codec)) {
	switch {
	case c.enc != nil && *p != nil, c.dec != nil && c.items > 0 && c.peek() != msgpcode.Nil:
		required(c, p, layout)
	case !c.next():
	case c.enc != nil:
		c.fail(c.enc.EncodeNil())
	default:
		c.fail(c.dec.DecodeNil())
	}
}

func (c *codec) peek() byte {
	code, err := c.dec.PeekCode()
	c.fail(err)
	return code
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
func (c *codec) goesOn(needed bool) bool { return needed || c.dec != nil }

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
	if list(c, &ids, (*codec).node); c.dec != nil {
		*set = SetOf(ids...)
	}
}

func (c *codec) flag(p *bool) {
	if !c.next() {
		return
	}
	if c.enc != nil {
		c.fail(c.enc.EncodeBool(*p))
		return
	}
	var err error
	*p, err = c.dec.DecodeBool()
	c.fail(err)
}

func (c *codec) text(p *string) {
	if !c.next() {
		return
	}
	if c.enc != nil {
		// A msgpack string is UTF-8, and other libraries refuse or alter one that is not.
		if c.within(len(*p), MaxText, "bytes"); utf8.ValidString(*p) {
			c.fail(c.enc.EncodeString(*p))
		} else {
			c.fail(c.enc.EncodeBytes([]byte(*p)))
		}
		return
	}
	if n := c.length(c.dec.DecodeBytesLen, MaxText, "bytes"); n > 0 {
		*p = c.words.String(c.read(n))
	}
}

// read returns the next n bytes, which are valid until the next call.
func (c *codec) read(n int) []byte {
	c.buf = slices.Grow(c.buf[:0], n)[:n]
	c.fail(c.dec.ReadFull(c.buf))
	return c.buf
}

// skip passes over one value of any type.
func (c *codec) skip(depth int) {
	inner := 0
	switch code := c.peek(); {
	case c.err != nil:
	case depth >= MaxNesting:
		c.fail(words.Say("file.deep", MaxNesting))
	case msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32:
		inner = c.length(c.dec.DecodeArrayLen, MaxList, "items")
	case msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32:
		inner = 2 * c.length(c.dec.DecodeMapLen, MaxList, "items")
	case msgpcode.IsString(code) || msgpcode.IsBin(code):
		c.read(c.length(c.dec.DecodeBytesLen, MaxText, "bytes"))
	case msgpcode.IsExt(code):
		c.fail(words.Say("file.extension"))
	default:
		c.fail(c.dec.Skip()) // a scalar, of at most nine bytes
	}
	for ; inner > 0 && c.err == nil; inner-- {
		c.skip(depth + 1)
	}
}
