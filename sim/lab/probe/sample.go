package probe

import (
	"reflect"
	"strconv"
	"strings"
)

// values are all that a Raft or an entry holds, by route: integers, and strings and bools as text.
type values map[string]any

// contents is a Raft at one moment.
type contents struct {
	values
	// slices has the elements of each slice. One that is no struct has the route "".
	slices map[string][]values
	locks  []string
}

// maxDepth is how many structs deep the calibration looks.
const maxDepth = 4

func readContents(raft reflect.Value) contents {
	c := contents{values: values{}, slices: map[string][]values{}}
	c.read(raft, "", c.values, maxDepth, map[uintptr]bool{})
	return c
}

func (c *contents) read(v reflect.Value, route string, into values, depth int, seen map[uintptr]bool) {
	switch text, isScalar := scalar(v); {
	case !v.IsValid():
	case isScalar && isInteger(v.Type()):
		into[route] = integer(v)
	case isScalar:
		into[route] = text
	case isLock(v.Type()):
		c.locks = append(c.locks, route)
	case v.Kind() == reflect.Interface && v.IsNil():
		into[route] = nil
	case v.Kind() == reflect.Interface && v.Elem().Kind() == reflect.String: // a command
		into[route] = v.Elem().String()
	case v.Kind() == reflect.Pointer && !seen[v.Pointer()]:
		seen[v.Pointer()] = true
		c.read(v.Elem(), route, into, depth, seen)
		delete(seen, v.Pointer())
	case v.Kind() == reflect.Struct && depth > 0 && holdsState(v.Type()):
		for i := range v.NumField() {
			c.read(v.Field(i), strings.TrimPrefix(route+"."+v.Type().Field(i).Name, "."), into, depth-1, seen)
		}
	case (v.Kind() == reflect.Slice || v.Kind() == reflect.Array) && v.Type().Elem().Kind() != reflect.Uint8 && c.slices != nil:
		elements := make([]values, v.Len())
		for i := range elements {
			elements[i] = values{}
			new(contents).read(v.Index(i), "", elements[i], depth, seen)
		}
		if c.slices[route] = elements; len(elements) > 0 {
			for inner, value := range elements[0] {
				into[element(route, "0", inner)] = value
			}
		}
	}
}

// joinParallel adds to each entry of a log the number at its position in each other
// slice of the same length, since a lab may keep the terms apart from the commands.
func (c *contents) joinParallel(log string) {
	for slice, elements := range c.slices {
		for i := 0; i < len(elements) && len(elements) == len(c.slices[log]) && slice != log; i++ {
			if n, is := elements[i][""].(int); is {
				c.slices[log][i][element(slice, "", "")] = n
			}
		}
	}
}

// element returns the route to something in an element of a slice.
func element(slice, index, inner string) string {
	return strings.TrimSuffix(slice+"["+index+"]."+inner, ".")
}

// holdsState tells the lab's own types, and atomic numbers, from those of the network, the disk and Go.
func holdsState(t reflect.Type) bool {
	path, raft := t.PkgPath(), pointee(makeRaft.Type().In(0).Elem()).PkgPath()
	module, _, _ := strings.Cut(raft, "/")
	return path == "sync/atomic" || path == "" || strings.HasPrefix(path, module+"/") && path != raft && t.Name() != "Persister"
}

// sample is a Raft at one moment, with what the calibration knows to be true of it.
type sample struct {
	contents
	me, term int
	role     string
	// committed is the last command that it has committed, and snapshot the last that
	// its snapshot holds. Either may be "".
	committed, snapshot string
	// settled says that all nodes have the same log, and that all of it is committed.
	settled bool
	// late says that a snapshot was sent or a node restarted, which a lab may get wrong.
	late bool
}

func (s *sample) number(route string) (int, bool) {
	n, is := s.values[route].(int)
	return n, is
}

// plus writes a route with a number added.
func plus(route string, n int) string {
	if n > 0 {
		return route + "+" + strconv.Itoa(n)
	} else if n < 0 {
		return route + strconv.Itoa(n)
	}
	return route
}
