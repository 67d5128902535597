package trace

// This file reads msgpack from bytes in memory. The library's decoder takes each
// byte through an interface, which in wasm costs more than all the checks do.

import (
	"io"

	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"github.com/raft-playground/raft-playground/trace/words"
)

// family is a set of msgpack's types.
type family uint8

const (
	nulls family = 1 << iota
	flags
	integers
	floats
	texts // str and bin
	arrays
	mappings
	extensions
)

// format is what the first byte of a value says. Each value starts with a number:
// itself, or its length. That is in this byte, or else in the size bytes after it.
type format struct {
	family family
	number int8
	size   uint8
	signed bool
}

var formats = func() (table [256]format) {
	short := func(f family, first, last byte, number int8) {
		for code := int(first); code <= int(last); code, number = code+1, number+1 {
			table[code] = format{family: f, number: number}
		}
	}
	// In each range, a code has twice the size of the one before.
	long := func(f family, first, last byte, size uint8) {
		for code := first; code <= last; code, size = code+1, 2*size {
			table[code] = format{family: f, size: size, signed: first == msgpcode.Int8}
		}
	}
	short(nulls, msgpcode.Nil, msgpcode.Nil, 0)
	short(flags, msgpcode.False, msgpcode.True, 0)
	short(integers, 0, msgpcode.PosFixedNumHigh, 0)
	short(integers, msgpcode.NegFixedNumLow, 0xff, -32)
	short(texts, msgpcode.FixedStrLow, msgpcode.FixedStrHigh, 0)
	short(arrays, msgpcode.FixedArrayLow, msgpcode.FixedArrayHigh, 0)
	short(mappings, msgpcode.FixedMapLow, msgpcode.FixedMapHigh, 0)
	short(extensions, msgpcode.FixExt1, msgpcode.FixExt16, 0)
	short(extensions, msgpcode.Ext8, msgpcode.Ext32, 0)
	long(integers, msgpcode.Uint8, msgpcode.Uint64, 1)
	long(integers, msgpcode.Int8, msgpcode.Int64, 1)
	long(floats, msgpcode.Float, msgpcode.Double, 4)
	long(texts, msgpcode.Str8, msgpcode.Str32, 1)
	long(texts, msgpcode.Bin8, msgpcode.Bin32, 1)
	long(arrays, msgpcode.Array16, msgpcode.Array32, 2)
	long(mappings, msgpcode.Map16, msgpcode.Map32, 2)
	return table
}()

// decoder reads in[at:]. If that ends too early, the error is io.ErrUnexpectedEOF.
type decoder struct {
	in  []byte
	at  int
	err error
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

// peek returns the family of the next value, or 0 if there is none.
func (d *decoder) peek() family {
	if d.at == len(d.in) {
		return 0
	}
	return formats[d.in[d.at]].family
}

// head reads the number with which a value of this family starts. A nil stands
// for the zero of any family.
func (d *decoder) head(want family) uint64 {
	in, at := d.in, d.at
	if at >= len(in) {
		d.fail(io.ErrUnexpectedEOF)
		return 0
	}
	f := &formats[in[at]]
	if f.family&(want|nulls) == 0 {
		d.fail(words.Say("file.type", in[at]))
		return 0
	}
	d.at++
	n := uint64(f.number)
	if f.size == 0 {
		return n
	}
	for i, b := range d.bytes(int(f.size)) {
		if n = n<<8 | uint64(b); i == 0 && f.signed {
			n = uint64(int8(b))
		}
	}
	return n
}

// bytes reads n bytes.
func (d *decoder) bytes(n int) []byte {
	if n > len(d.in)-d.at {
		d.fail(io.ErrUnexpectedEOF)
		return nil
	}
	d.at += n
	return d.in[d.at-n : d.at]
}

// length reads that of an array, a map or a text.
func (d *decoder) length(of family) int {
	n := d.head(of)
	if n > MaxList {
		if d.fail(checkLength(of, n)); d.err != nil {
			return 0
		}
	}
	return int(n)
}

func checkLength(of family, n uint64) error {
	switch {
	case of == texts && n > MaxText:
		return words.Say("file.length", n, "bytes", MaxText)
	case of != texts && n > MaxList:
		return words.Say("file.length", n, "items", MaxList)
	}
	return nil
}

// skip passes over one value of any type.
func (d *decoder) skip(depth int) {
	if depth >= MaxNesting && d.at < len(d.in) {
		d.fail(words.Say("file.deep", MaxNesting))
	}
	inner := 0
	switch f := d.peek(); f {
	case arrays:
		inner = d.length(f)
	case mappings:
		inner = 2 * d.length(f)
	case texts:
		d.bytes(d.length(f))
	case extensions:
		d.fail(words.Say("file.extension"))
	default:
		d.head(f)
	}
	for ; inner > 0 && d.err == nil; inner-- {
		d.skip(depth + 1)
	}
}
