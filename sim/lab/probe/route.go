package probe

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

// route leads from a value to one inside it, as in "log.entries[0].Index+1".
type route struct {
	steps []step
	// What is added to the number that it leads to.
	plus      int
	plusFirst bool
	hasEach   bool // a step is into eachElement
	// name is that of its last field.
	name string
}

// step is into a field of a struct, or into an element of a slice.
type step struct {
	field []int
	index int // or eachElement
}

const eachElement = -1

var routeSteps = regexp.MustCompile(`[\pL_][\pL\pN_]*|\[\d*\]`)

// parseRoute also returns the type that the route leads to. One that is only a sum leads to an int.
func parseRoute(text string, from reflect.Type) (*route, reflect.Type, error) {
	r, t := new(route), reflect.TypeFor[int]()
	for _, term := range strings.Split(strings.ReplaceAll(strings.ReplaceAll(text, " ", ""), "-", "+-"), "+") {
		number, notNumber := strconv.Atoi(term)
		var err error
		switch {
		case notNumber == nil:
			r.plus += number
		case term == "first":
			r.plusFirst = true
		case r.steps != nil || strings.HasPrefix(term, "-"):
			err = errors.New("only a number or first can be added to a field")
		case term != "":
			t, err = r.parseSteps(term, from)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return r, t, nil
}

func (r *route) parseSteps(text string, t reflect.Type) (reflect.Type, error) {
	for _, word := range routeSteps.FindAllString(text, -1) {
		t = pointee(t)
		if inner, isIndex := strings.CutPrefix(word, "["); isIndex {
			if t.Kind() != reflect.Slice && t.Kind() != reflect.Array {
				return nil, fmt.Errorf("%v is no slice", t)
			}
			index, err := strconv.Atoi(strings.TrimSuffix(inner, "]"))
			if err != nil {
				index, r.hasEach = eachElement, true
			}
			r.steps, t = append(r.steps, step{index: index}), t.Elem()
			continue
		}
		if t.Kind() != reflect.Struct {
			return nil, fmt.Errorf("%v has no fields", t)
		}
		field, exists := t.FieldByName(word)
		if !exists {
			return nil, fmt.Errorf("%v has no field %s", t, word)
		}
		r.steps, r.name, t = append(r.steps, step{field: field.Index}), word, field.Type
	}
	return pointee(t), nil
}

func pointee(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}

// follow returns the value that the route leads to, or the zero Value if a
// pointer on the way is nil or a slice too short. element stands for "[]".
func (r *route) follow(v reflect.Value, element int) reflect.Value {
	for _, s := range r.steps {
		index := s.index
		if index == eachElement {
			index = element
		}
		switch v = reflect.Indirect(v); {
		case !v.IsValid():
			return v
		case s.field != nil:
			v, _ = v.FieldByIndexErr(s.field) // which gives the zero Value too
		case index < v.Len():
			v = v.Index(index)
		default:
			return reflect.Value{}
		}
	}
	return reflect.Indirect(v)
}

// number returns the sum that the route stands for, and whether there is one.
func (r *route) number(v reflect.Value, element, first int) (int, bool) {
	sum := r.plus
	if r.plusFirst {
		sum += first
	}
	if r.steps == nil {
		return sum, true
	}
	if v = r.follow(v, element); !v.IsValid() {
		return 0, false
	}
	return sum + integer(v), true
}

func isInteger(t reflect.Type) bool { return t.Kind() >= reflect.Int && t.Kind() <= reflect.Uint64 }

func integer(v reflect.Value) int {
	if v.CanInt() {
		return int(v.Int())
	}
	return int(v.Uint())
}

// scalar returns an integer, a string or a bool as text.
func scalar(v reflect.Value) (text string, is bool) {
	switch {
	case !v.IsValid():
		return "", false
	case isInteger(v.Type()):
		return strconv.Itoa(integer(v)), true
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool()), true
	}
	return v.String(), v.Kind() == reflect.String
}

// exposed returns the value of a field, even of one that is not exported.
func exposed(v reflect.Value) any {
	return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem().Interface()
}
