package main

// This file removes the line numbers from a Go program. The linker has no flag for
// that, and they are a fifth of the download. A panic still names each function on
// the stack, but not its line, its arguments or what was inlined into it. To get
// those, replay the run with the command line.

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

// The runtime's description of the program starts with the addresses of the header
// and of the names. This field of it has the address of the functions' data.
const dataAddressField = 320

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

	noData       = 1<<32 - 1
	inlinedCalls = 3
)

// The numbers of the tables and data that only a stack trace reads: the inlined
// calls, and the arguments of each function. See internal/abi/symtab.go.
var (
	traceTables = []int{2, 3}
	traceData   = []int{inlinedCalls, 5, 6}
)

// image is a program's memory.
type image []byte

func (m image) word(at int) int   { return int(binary.LittleEndian.Uint32(m[at:])) }
func (m image) set(at, value int) { binary.LittleEndian.PutUint32(m[at:], uint32(value)) }

// only returns where some bytes are, and whether they are there just once.
func (m image) only(wanted []byte) (at int, found bool) {
	return bytes.Index(m, wanted), bytes.Count(m, wanted) == 1
}

// dropLineTables unlinks each function from what only a stack trace reads, and
// then zeroes the tables, data and names that nothing refers to any more.
func dropLineTables(m image) error {
	header, found := m.only([]byte(headerStart))
	if !found {
		return errLayout
	}
	start := func(field int) int { return header + m.word(header+field) }
	address := binary.LittleEndian.AppendUint64
	program, found := m.only(address(address(nil, uint64(header)), uint64(start(namesStart))))
	if !found {
		return errLayout
	}
	allNames, allData := m[start(namesStart):start(unitsStart)], m[m.word(program+dataAddressField):]

	// Each has the offsets at which something starts, and whether that is still needed.
	names, tables, data := parts{}, parts{}, parts{}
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
			useTable(field, !slices.Contains(traceTables, number))
			field += 4
		}
		for number := range int(m[f+dataCountField]) {
			needed := !slices.Contains(traceData, number)
			if m.word(field) != noData {
				data.add(m.word(field), needed)
			}
			// Zeroing the wrong bytes would go unnoticed until the collector reads them. So check
			// that an inlined call is where it should be: it has the offset of a name.
			if number == inlinedCalls && m.word(field) != noData {
				if name := allData.word(m.word(field) + nameField); name >= len(allNames) || name > 0 && allNames[name-1] != 0 {
					return errLayout
				}
			}
			if !needed {
				m.set(field, noData)
			}
			field += 4
		}
	}
	for i, b := range allNames {
		if b == 0 {
			names.add(i+1, false)
		}
	}
	names.clearUnneeded(allNames)
	tables.clearUnneeded(m[start(pcTablesStart):])
	data.clearUnneeded(allData)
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
