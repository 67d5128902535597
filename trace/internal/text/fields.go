package text

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"strconv"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// MaxNumber is the highest term or index: the highest that JavaScript keeps exact.
const MaxNumber = 1<<53 - 1

// Locate puts the file and the line in front of an error.
func (l *Line) Locate(err error) error { return fmt.Errorf("%s:%d: %w", l.Name, l.Number, err) }

// Refuse notes what is wrong with the line, unless something already is. The
// methods that read a field do so too, and then return a zero value.
func (l *Line) Refuse(err error) {
	if l.err == nil {
		l.err = l.Locate(err)
	}
}

// RefuseAt is Refuse for a fault of an earlier line, which shows only now.
func (l *Line) RefuseAt(file string, line int32, err error) {
	l.Fail((&Line{Name: file, Number: line}).Locate(err))
}

// Fail is Refuse for an error that names its place.
func (l *Line) Fail(err error) { l.err = cmp.Or(l.err, err) }

// Err returns the first thing that was wrong with the line.
func (l *Line) Err() error { return l.err }

// Expected fails on a field that is missing or holds the wrong thing.
func (l *Line) Expected(name string, v *fastjson.Value, want words.Phrase) {
	if v == nil {
		l.Refuse(words.Say("field.missing", strconv.Quote(name), want))
	} else {
		l.Refuse(words.Say("field.wrong", strconv.Quote(name), Clip(v.String()), want))
	}
}

// Clip makes a piece of the input fit for a message.
func Clip(s string) string { return trace.Clean(trace.Clip(s, 61)) }

// Given reports whether a field is present and not null.
func Given(v *fastjson.Value) bool { return v != nil && v.Type() != fastjson.TypeNull }

// Number returns the value of a number, which may be quoted.
func Number(v *fastjson.Value) (float64, bool) {
	if v == nil {
		return 0, false
	}
	var (
		f   float64
		err error
	)
	if v.Type() == fastjson.TypeString {
		f, err = strconv.ParseFloat(string(bytes.TrimSpace(v.GetStringBytes())), 64)
	} else {
		f, err = v.Float64()
	}
	return f, err == nil && math.Abs(f) <= math.MaxFloat64
}

// Whole returns the value of a whole number from 0 to MaxNumber.
func Whole(v *fastjson.Value) (uint64, bool) {
	if v == nil {
		return 0, false
	} else if v.Type() == fastjson.TypeNumber {
		// This gives 0 for anything but plain digits.
		if n := v.GetUint64(); 0 < n && n <= MaxNumber {
			return n, true
		}
	}
	if f, ok := Number(v); ok && f >= 0 && f <= MaxNumber && f == math.Trunc(f) {
		return uint64(f), true
	}
	return 0, false
}

// Uint reads a field that must be a whole number.
func (l *Line) Uint(name string, v *fastjson.Value) uint64 {
	n, ok := Whole(v)
	if ok {
		return n
	}
	if f, _ := Number(v); f > MaxNumber {
		l.Expected(name, v, words.Say("expected.whole-up-to", int64(MaxNumber)))
	}
	l.Expected(name, v, words.Say("expected.whole"))
	return 0
}

// Word appends to buf a field that must be a string or a number.
func (l *Line) Word(buf []byte, name string, v *fastjson.Value) []byte {
	switch {
	case v != nil && v.Type() == fastjson.TypeString:
		return append(buf, v.GetStringBytes()...)
	case v != nil && v.Type() == fastjson.TypeNumber:
		// Where all numbers are floats, node 1 is printed as 1.0.
		return bytes.TrimSuffix(v.MarshalTo(buf), []byte(".0"))
	}
	l.Expected(name, v, words.Say("expected.word"))
	return buf
}

// List reads a field that must be an array.
func (l *Line) List(name string, v *fastjson.Value) []*fastjson.Value {
	if v == nil || v.Type() != fastjson.TypeArray {
		l.Expected(name, v, words.Say("expected.array"))
	}
	return v.GetArray()
}
