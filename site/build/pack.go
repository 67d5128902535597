package main

// This file compresses a wasm module. Gzip does poorly on code, in which a few
// sequences of opcodes repeat with ever different operands. So the operands are
// first moved to streams of their own, which saves a third. The page's decoder.js
// undoes that.
//
// The file is a gzip of streams, each after its key and its length, as 32-bit
// numbers with the low byte first. The first three are what comes before the code,
// its opcodes, and what comes after it. The key of any other is a context, which
// is the three latest opcodes, and perhaps the bit asDifferences.

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"encoding/binary"
	"maps"
	"math/bits"
	"slices"
)

// The opcodes that matter here, from the WebAssembly specification, §5.4.
const (
	opBranch      = 0x0c
	opBranchIf    = 0x0d
	opBranchTable = 0x0e
	opCall        = 0x10
	opLocalGet    = 0x20
	opLocalSet    = 0x21
	opLocalTee    = 0x22
	opGlobalGet   = 0x23
	opGlobalSet   = 0x24
	opFirstMemory = 0x28
	opLastMemory  = 0x3e
	opConst32     = 0x41
	opConst64     = 0x42
	// opNone is no instruction. It stands for one more operand, and the decoder leaves it out.
	opNone = 0xff
)

const (
	contextMask = 1<<24 - 1
	// asDifferences says that the low seven bits of each byte are the difference
	// from the same byte of the operand before.
	asDifferences = 1 << 24
	// An operand ends with a byte that lacks the bit more.
	more = 0x80
)

func pack(sections []section) []byte {
	before, after := []byte(preamble), []byte(nil)
	var code []byte
	for _, s := range sections {
		switch {
		case s.id == codeSection:
			code = s.appendTo(nil)
		case code == nil:
			before = s.appendTo(before)
		default:
			after = s.appendTo(after)
		}
	}
	opcodes, operands := separate(code)

	var file bytes.Buffer
	z, _ := gzip.NewWriterLevel(&file, 8) // a valid level, and a Buffer takes all
	write := func(key uint32, stream []byte) {
		_ = binary.Write(z, binary.LittleEndian, [2]uint32{key, uint32(len(stream))})
		_, _ = z.Write(stream)
		if len(stream) > 2000 {
			_ = z.Flush() // so that the next stream gets Huffman codes of its own
		}
	}
	write(0, before)
	write(0, opcodes)
	write(0, after)
	trial, _ := flate.NewWriter(nil, 2)
	// Operands of the same opcode are the most alike.
	byLatest := func(a, b uint32) int { return int(bits.ReverseBytes32(a)) - int(bits.ReverseBytes32(b)) }
	for _, context := range slices.SortedFunc(maps.Keys(operands), byLatest) {
		if plain, changes := operands[context], differences(operands[context]); compressed(trial, changes) < compressed(trial, plain) {
			write(context|asDifferences, changes)
		} else {
			write(context, plain)
		}
	}
	_ = z.Close()
	return file.Bytes()
}

// separate takes the operands out of code. It need not parse exactly: a byte
// that it mistakes for an opcode costs some compression, and nothing else.
func separate(code []byte) (opcodes []byte, operands map[uint32][]byte) {
	operands = map[uint32][]byte{}
	var context uint32
	for targets := 0; len(code) > 0; {
		op := byte(opNone)
		if targets > 0 {
			targets--
		} else if op = code[0]; op != opNone {
			code = code[1:]
		}
		opcodes, context = append(opcodes, op), (context<<8|uint32(op))&contextMask
		if !takesOperand(context) {
			continue
		}
		size := 0
		for size < len(code) {
			if size++; code[size-1] < more {
				break
			}
		}
		// Go starts each function with a branch on its first local.
		if context == opLocalGet<<16|opBranchTable {
			count, _ := binary.Uvarint(code[:size])
			targets = int(count) + 1
		}
		operands[context], code = append(operands[context], code[:size]...), code[size:]
	}
	return opcodes, operands
}

// takesOperand reports whether an operand is taken out after the latest opcode.
// What is left in, such as the alignment of a load or a store, counts as an opcode.
func takesOperand(context uint32) bool {
	previous, op := byte(context>>8), byte(context)
	switch {
	case op == opNone:
		return true
	case previous == opLocalGet || previous == opGlobalGet || previous == opGlobalSet:
		return false
	case opFirstMemory <= previous && previous <= opLastMemory && op <= 3:
		return true
	}
	return slices.Contains([]byte{opBranch, opBranchIf, opBranchTable, opCall, opLocalSet, opLocalTee, opConst32, opConst64}, op)
}

func differences(stream []byte) []byte {
	out := make([]byte, len(stream))
	var previous [8]byte
	place := 0
	for i, b := range stream {
		out[i], previous[place] = (b-previous[place])&^more|b&more, b
		if place = (place + 1) % len(previous); b < more {
			place = 0
		}
	}
	return out
}

// compressed returns the size to which z compresses a stream.
func compressed(z *flate.Writer, stream []byte) int {
	var out bytes.Buffer
	z.Reset(&out)
	_, _ = z.Write(stream) // a Buffer takes all
	_ = z.Close()
	return out.Len()
}
