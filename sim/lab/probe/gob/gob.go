// Package gob stands in for encoding/gob in the course's labgob. The course makes a
// new decoder for each RPC, which spends far longer on learning the types than on
// the value. Here a decoder that has learned the same types before is used again.
package gob

import (
	"bytes"
	"encoding/gob"
	"io"
)

// Encoder is Go's.
type Encoder = gob.Encoder

// The functions of Go's package.
var (
	NewEncoder   = gob.NewEncoder
	Register     = gob.Register
	RegisterName = gob.RegisterName
)

// Decoder reads what Go's does.
type Decoder struct {
	reader io.Reader
	own    *gob.Decoder // once it has needed one
}

// NewDecoder is Go's.
func NewDecoder(r io.Reader) *Decoder { return &Decoder{reader: r} }

// trained is a decoder that has read some definitions of types, and its input.
type trained struct {
	*gob.Decoder
	input bytes.Buffer
}

// byTypes finds one by those definitions.
var byTypes = map[string]*trained{}

// Decode is Go's.
func (d *Decoder) Decode(into any) error {
	if buffer, is := d.reader.(*bytes.Buffer); is && d.own == nil && decodeAlone(buffer.Bytes(), into) {
		buffer.Reset()
		return nil
	}
	if d.own == nil {
		d.own = gob.NewDecoder(d.reader)
	}
	return d.own.Decode(into)
}

// decodeAlone reports whether a stream was some definitions and one value, and that is decoded.
func decodeAlone(stream []byte, into any) bool {
	value := stream
	for {
		length, message := readUint(value)
		id, _ := readUint(message)
		if isDefinition := id&1 == 1; length == uint64(len(message)) && !isDefinition {
			break
		} else if length >= uint64(len(message)) || !isDefinition {
			return false
		}
		value = message[length:]
	}
	types := stream[:len(stream)-len(value)]
	t := byTypes[string(types)]
	if t == nil {
		t = new(trained)
		t.Decoder, byTypes[string(types)] = gob.NewDecoder(&t.input), t
		t.input.Write(types)
	}
	if t.input.Write(value); t.Decode(into) != nil {
		delete(byTypes, string(types))
		return false
	}
	return true
}

// readUint reads a number of gob's: one byte, or the negated count of the bytes that follow.
func readUint(b []byte) (n uint64, rest []byte) {
	if len(b) == 0 {
		return 0, nil
	} else if b[0] < 0x80 {
		return uint64(b[0]), b[1:]
	}
	end := min(1+int(-b[0]), len(b))
	for _, digit := range b[1:end] {
		n = n<<8 | uint64(digit)
	}
	return n, b[end:]
}
