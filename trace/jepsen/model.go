package jepsen

// This file reads a function and its value as an operation of the key-value
// store, and refuses those of any other model.

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

// soleKey is the key of a history that has one register.
const soleKey = "register"

var onlyRegisters = words.Say("jepsen.only-registers")

var (
	mixedEmpty = words.Get("doubt.jepsen.empty")
	mixedTypes = words.Get("doubt.jepsen.types")
)

// otherModels names the model to which a function belongs.
var otherModels = map[string]string{
	":acquire": "a mutex", ":release": "a mutex", ":lock": "a mutex", ":unlock": "a mutex",
	":add": "a set or a counter", ":remove": "a set",
	":inc": "a counter", ":incr": "a counter", ":increment": "a counter", ":decr": "a counter",
	":enqueue": "a queue", ":dequeue": "a queue", ":drain": "a queue",
	":txn": "transactions", ":transfer": "a bank", ":broadcast": "a broadcast", ":echo": "an echo", ":generate": "unique ids",
	":send": "a Kafka log", ":poll": "a Kafka log", ":assign": "a Kafka log", ":subscribe": "a Kafka log",
}

// collectionModels names the models whose reads give a collection.
var collectionModels = map[kind]string{vector: "a list, a set or a broadcast", set: "a set", table: "a bank or several registers"}

// layout is how an operation names its register.
type layout = *words.Wording

var (
	withKey   = words.Get("jepsen.with-key")
	withTuple = words.Get("jepsen.with-tuple")
	keyless   = words.Get("jepsen.keyless")
)

// sorts is a set of the sorts of scalar.
type sorts uint8

const (
	nils sorts = 1 << iota
	emptyStrings
	otherStrings
	atoms
)

func (s sorts) mixesTypes() bool { return s&atoms != 0 && s&otherStrings != 0 }

// model is what the operations so far have in common.
type model struct {
	layout       layout
	layoutAt     int32
	keys, values sorts
	doubted      bool
}

// invocation fills in the operation that an :invoke starts.
func (m *model) invocation(l *text.Line, o *op, call *trace.Op) {
	call.Kind = function(l, o)
	var v value
	if call.Key, v = m.locate(l, o, call.Kind); l.Err() != nil {
		return
	}
	switch {
	case call.Kind == trace.OpDelete && !v.isNil():
		l.Refuse(words.Say("jepsen.delete", v))
	case call.Kind != trace.OpGet && call.Kind != trace.OpDelete:
		call.Old, call.Value = m.arguments(l, o, call.Kind, v)
	}
}

// completion compares the end of a call with its start, and returns what a read has got.
func (m *model) completion(l *text.Line, o *op, call *trace.Op, calledAt int32) (read string) {
	same := function(l, o) == call.Kind
	// Only an :ok is sure to have its value, and only that of a read is needed.
	if same && o.step.is(":ok") && (call.Kind == trace.OpGet || !o.value.isNil() && call.Kind != trace.OpDelete) {
		key, v := call.Key, o.value
		if m.layout == withTuple || m.layout == withKey && o.key.kind() != absent {
			key, v = m.locate(l, o, call.Kind)
		}
		if same = key == call.Key; call.Kind == trace.OpGet {
			read = m.scalar(l, o, v)
		} else {
			old, value := m.arguments(l, o, call.Kind, v)
			same = same && old == call.Old && value == call.Value
		}
	}
	if !same {
		l.Refuse(words.Say("jepsen.other-operation", o.process, o.f, o.value, calledAt))
	}
	return read
}

func function(l *text.Line, o *op) trace.OpKind {
	switch string(o.f.source()) {
	case ":read", ":get":
		return trace.OpGet
	case ":write", ":put":
		return trace.OpPut
	case ":append":
		return trace.OpAppend
	case ":cas":
		return trace.OpCas
	case ":delete":
		return trace.OpDelete
	}
	if name := otherModels[string(o.f.source())]; name != "" {
		l.Refuse(words.Say("jepsen.other-model", o.f, name, onlyRegisters))
	}
	l.Refuse(words.Say("jepsen.function", o.f, onlyRegisters))
	return trace.OpGet
}

// locate returns the key of an operation, and its value without the key.
func (m *model) locate(l *text.Line, o *op, kind trace.OpKind) (key string, v value) {
	k, v, is := o.key, o.value, keyless
	first, second, isPair := v.pair()
	switch {
	case k.kind() != absent:
		is = withKey
	case isPair && (kind != trace.OpCas || second.isCollection()):
		k, v, is = first, second, withTuple
	case o.otherKey.kind() != absent:
		l.Refuse(words.Say("jepsen.other-key", o.otherKey))
	}
	if m.layout == nil {
		m.layout, m.layoutAt = is, l.Number
	} else if m.layout != is {
		l.Refuse(words.Say("jepsen.layouts", is.With(), m.layoutAt, m.layout.With()))
	}
	if is == keyless {
		return soleKey, v
	}
	if k.isCollection() || k.isNil() {
		l.Refuse(words.Say("jepsen.bad-key", k))
	} else if m.keys |= sortOf(k); m.keys.mixesTypes() {
		l.Refuse(words.Say("jepsen.key-types"))
	}
	return k.scalar(), v
}

// arguments returns what a write expects and writes.
func (m *model) arguments(l *text.Line, o *op, kind trace.OpKind, v value) (old, written string) {
	if kind == trace.OpCas {
		from, to, isPair := v.pair()
		if !isPair {
			l.Refuse(words.Say("jepsen.cas", v))
		}
		return m.scalar(l, o, from), m.scalar(l, o, to)
	}
	if kind == trace.OpAppend && v.kind() != quoted {
		l.Refuse(words.Say("jepsen.append", v, onlyRegisters))
	}
	return "", m.scalar(l, o, v)
}

// scalar returns a value as the store holds it, where nil is the empty string.
func (m *model) scalar(l *text.Line, o *op, v value) string {
	switch {
	case v.kind() == absent:
		l.Refuse(words.Say("jepsen.no-value", o.f))
	case v.isCollection():
		l.Refuse(words.Say("jepsen.collection", o.f, v, collectionModels[v.kind()], onlyRegisters))
	}
	if m.values |= sortOf(v); v.isNil() {
		return ""
	}
	return v.scalar()
}

func sortOf(v value) sorts {
	switch {
	case v.isNil():
		return nils
	case v.kind() != quoted:
		return atoms
	case v.is(`""`):
		return emptyStrings
	}
	return otherStrings
}

// confusion returns, once, why two values that differ may have been read as one.
func (m *model) confusion() (why *words.Wording) {
	switch {
	case m.doubted:
		return nil
	case m.values.mixesTypes():
		why = mixedTypes
	case m.values&emptyStrings != 0 && m.values&(nils|atoms) != 0:
		why = mixedEmpty
	}
	m.doubted = why != nil
	return why
}
