package main

// This file removes the line numbers from a Go program. The linker has no flag for
// that, and they are a fifth of the download. A panic still names each function on
// the stack, but neither its line nor what was inlined into it. To get those, open
// the run's link with the command line.

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"
)

// knownRuntime is the release of Go whose tables are described here, from its
// runtime/symtab.go and runtime/runtime2.go. Any other keeps its line numbers.
const knownRuntime = "go1.26"

// The header of the tables starts with headerStart, and has these fields.
const (
	headerStart    = "\xf1\xff\xff\xff\x00\x00\x01\x08"
	functionCount  = 8
	namesStart     = 32
	unitsStart     = 40
	pcTablesStart  = 56
	functionsStart = 64
)

// The fields of a function's record. It ends in two lists of offsets: of its
// numbered tables of values by pc, and of its numbered data.
const (
	nameField       = 4
	stackTableField = 16
	fileTableField  = 20
	lineTableField  = 24
	tableCountField = 28
	unitField       = 32
	startLineField  = 36
	dataCountField  = 43
	listsField      = 44

	inlineTableNumber = 2
	inlineDataNumber  = 3
	noData            = 1<<32 - 1
)

// image is a program's memory.
type image []byte

func (m image) word(at int) int   { return int(binary.LittleEndian.Uint32(m[at:])) }
func (m image) set(at, value int) { binary.LittleEndian.PutUint32(m[at:], uint32(value)) }

// dropLineTables unlinks each function from its lines and its inlined calls, and
// then zeroes the tables, data and names that nothing refers to any more.
func dropLineTables(m image) error {
	header := bytes.Index(m, []byte(headerStart))
	if header < 0 || bytes.Count(m, []byte(headerStart)) > 1 {
		return errLayout
	}
	start := func(field int) int { return header + m.word(header+field) }

	// Each has the offsets at which something starts, and whether that is still needed.
	names, tables, data := parts{}, parts{}, parts{}
	end := 0
	for i := range m.word(header + functionCount) {
		f := start(functionsStart) + m.word(start(functionsStart)+8*i+4)
		useTable := func(field int, needed bool) {
			if tables.add(m.word(field), needed); !needed {
				m.set(field, 0)
			}
		}
		useTable(f+stackTableField, true)
		useTable(f+fileTableField, false)
		useTable(f+lineTableField, false)
		m.set(f+unitField, 0)
		m.set(f+startLineField, 0)
		names.add(m.word(f+nameField), true)

		field := f + listsField
		for number := range m.word(f + tableCountField) {
			useTable(field, number != inlineTableNumber)
			field += 4
		}
		for number := range int(m[f+dataCountField]) {
			if m.word(field) != noData {
				data.add(m.word(field), number != inlineDataNumber)
			}
			if number == inlineDataNumber {
				m.set(field, noData)
			}
			field += 4
		}
		end = max(end, field)
	}
	allNames := m[start(namesStart):start(unitsStart)]
	for i, b := range allNames {
		if b == 0 {
			names.add(i+1, false)
		}
	}
	names.clearUnneeded(allNames)
	tables.clearUnneeded(m[start(pcTablesStart):])
	data.clearUnneeded(m[(end+7)&^7:]) // they follow the last record, aligned for pointers
	return nil
}

// parts divides some bytes: for the offset at which each part starts, it says whether that is needed.
type parts map[int]bool

func (p parts) add(offset int, needed bool) { p[offset] = p[offset] || needed }

// clearUnneeded leaves the last part alone, since its end is not known.
func (p parts) clearUnneeded(all []byte) {
	offsets := slices.Sorted(maps.Keys(p))
	for i := 1; i < len(offsets); i++ {
		if !p[offsets[i-1]] {
			clear(all[offsets[i-1]:offsets[i]])
		}
	}
}
