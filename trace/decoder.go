package trace

// This file reads msgpack. It uses only the library's primitive calls, because
// the others trust the lengths that the input claims.

import (
	"io"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"github.com/raft-playground/raft-playground/trace/words"
)

// window is the input of the library: in[at:]. If that ends too early, the error is io.ErrUnexpectedEOF.
type window struct {
	in []byte
	at int
}

func (w *window) Read(b []byte) (int, error) {
	if len(b) > len(w.in)-w.at {
		return 0, io.ErrUnexpectedEOF
	}
	w.at += copy(b, w.in[w.at:])
	return len(b), nil
}

func (w *window) ReadByte() (byte, error) {
	if w.at >= len(w.in) {
		return 0, io.ErrUnexpectedEOF
	}
	w.at++
	return w.in[w.at-1], nil
}

func (w *window) UnreadByte() error {
	w.at--
	return nil
}

// decoder keeps the first error.
type decoder struct {
	window
	dec *msgpack.Decoder
	err error
}

func (d *decoder) fail(err error) {
	if err != nil && d.err == nil {
		d.err = err
	}
}

func (d *decoder) nextIsNil() bool { return d.at < len(d.in) && d.in[d.at] == msgpcode.Nil }

// bytes reads n bytes.
func (d *decoder) bytes(n int) []byte {
	if n > len(d.in)-d.at {
		d.fail(io.ErrUnexpectedEOF)
		return nil
	}
	d.at += n
	return d.in[d.at-n : d.at]
}

// count takes the length of an array or a map, which is -1 for nil.
func (d *decoder) count(n int, err error) int { return d.within(n, err, MaxList, "items") }

// size takes the length of a text.
func (d *decoder) size(n int, err error) int { return d.within(n, err, MaxText, "bytes") }

func (d *decoder) within(n int, err error, limit int, unit string) int {
	if d.fail(err); n > limit {
		d.fail(words.Say("file.length", n, unit, limit))
	}
	if d.err != nil {
		return 0
	}
	return max(n, 0)
}

// skip passes over one value of any type.
func (d *decoder) skip(depth int) {
	inner := 0
	code, err := d.dec.PeekCode()
	switch d.fail(err); {
	case d.err != nil:
	case depth >= MaxNesting:
		d.fail(words.Say("file.deep", MaxNesting))
	case msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32:
		inner = d.count(d.dec.DecodeArrayLen())
	case msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32:
		inner = 2 * d.count(d.dec.DecodeMapLen())
	case msgpcode.IsString(code) || msgpcode.IsBin(code):
		d.bytes(d.size(d.dec.DecodeBytesLen()))
	case msgpcode.IsExt(code):
		d.fail(words.Say("file.extension"))
	default:
		d.fail(d.dec.Skip()) // a scalar, of at most nine bytes
	}
	for ; inner > 0 && d.err == nil; inner-- {
		d.skip(depth + 1)
	}
}
