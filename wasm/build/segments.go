package main

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
)

// From the WebAssembly specification, §5.5.
const (
	preamble    = 8
	dataSection = 11
	// A segment is: activeSegment, its address, endOfAddress, its length, its bytes.
	activeSegment = "\x00\x41"
	endOfAddress  = "\x0b"
)

// longestGap is the most zeros that are written out to join two segments.
const longestGap = 4096

var errLayout = errors.New("the wasm is not laid out as this command expects of Go's linker")

// joinSegments returns a module that starts with the same memory. Go's linker
// leaves out each short run of zeros by starting a new segment, some 90,000 in
// all, and their addresses compress far worse than the zeros do.
func joinSegments(wasm []byte) ([]byte, error) {
	in := &cursor{rest: wasm}
	out := bytes.Clone(in.take(preamble))
	for len(in.rest) > 0 {
		id := in.take(1)
		content := in.take(in.number())
		if bytes.Equal(id, []byte{dataSection}) {
			data := &cursor{rest: content}
			content = join(data)
			in.failed = in.failed || data.failed || len(data.rest) > 0
		}
		out = appendSized(append(out, id...), content)
	}
	if in.failed {
		return nil, errLayout
	}
	return out, nil
}

type segment struct {
	head    []byte // up to its length
	address int
	content []byte
}

// join rewrites the content of the data section.
func join(in *cursor) []byte {
	var joined []*segment
	for count := in.number(); count > 0 && !in.failed; count-- {
		start := in.rest
		in.expect(activeSegment)
		address := in.number()
		in.expect(endOfAddress)
		head, content := start[:len(start)-len(in.rest)], in.take(in.number())
		if len(joined) > 0 {
			last := joined[len(joined)-1]
			if gap := address - last.address - len(last.content); 0 <= gap && gap <= longestGap {
				last.content = append(append(last.content, make([]byte, gap)...), content...)
				continue
			}
		}
		joined = append(joined, &segment{head, address, bytes.Clone(content)})
	}
	out := binary.AppendUvarint(nil, uint64(len(joined)))
	for _, s := range joined {
		out = appendSized(append(out, s.head...), s.content)
	}
	return out
}

func appendSized(out, content []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(content))), content...)
}

// cursor reads through bytes. Once it has failed, it has none left.
type cursor struct {
	rest   []byte
	failed bool
}

func (c *cursor) take(n int) (taken []byte) {
	if n < 0 || n > len(c.rest) {
		*c = cursor{failed: true}
		return nil
	}
	taken, c.rest = c.rest[:n], c.rest[n:]
	return taken
}

func (c *cursor) number() int {
	n, size := binary.Uvarint(c.rest)
	c.take(cmp.Or(size, -1))
	return int(n)
}

func (c *cursor) expect(text string) {
	if string(c.take(len(text))) != text {
		*c = cursor{failed: true}
	}
}
