package main

// This file takes a wasm module apart, and puts it together again.

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
)

// From the WebAssembly specification, §5.5.
const (
	preamble    = "\x00asm\x01\x00\x00\x00"
	codeSection = 10
	dataSection = 11
	// A segment is: activeSegment, its address, endOfAddress, its length, its bytes.
	activeSegment = "\x00\x41"
	endOfAddress  = "\x0b"
)

var errLayout = errors.New("the wasm is not laid out as this command expects of Go's linker")

type section struct {
	id      byte
	content []byte
}

func parseModule(wasm []byte) (sections []section, err error) {
	in := &cursor{rest: wasm}
	for in.expect(preamble); len(in.rest) > 0; {
		sections = append(sections, section{in.take(1)[0], in.take(in.number())})
	}
	return sections, in.err
}

func (s section) appendTo(out []byte) []byte { return appendSized(append(out, s.id), s.content) }

// parseData returns the memory with which a data section starts the program.
func parseData(content []byte) (memory []byte, err error) {
	in := &cursor{rest: content}
	for count := in.number(); count > 0 && in.err == nil; count-- {
		in.expect(activeSegment)
		address := in.number()
		in.expect(endOfAddress)
		segment := in.take(in.number())
		memory = append(memory, make([]byte, max(address+len(segment)-len(memory), 0))...)
		copy(memory[address:], segment)
	}
	if len(in.rest) > 0 {
		return nil, errLayout
	}
	return memory, in.err
}

// encodeData returns a data section of one segment. Go's linker leaves out each
// short run of zeros by starting a new segment, some 90,000 in all, and their
// addresses compress far worse than the zeros do.
func encodeData(memory []byte) []byte {
	return appendSized([]byte("\x01"+activeSegment+"\x00"+endOfAddress), bytes.TrimRight(memory, "\x00"))
}

func appendSized(out, content []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(content))), content...)
}

// cursor reads through bytes. Once it has failed, it has none left.
type cursor struct {
	rest []byte
	err  error
}

func (c *cursor) take(n int) (taken []byte) {
	if n < 0 || n > len(c.rest) {
		*c = cursor{err: errLayout}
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
		*c = cursor{err: errLayout}
	}
}
