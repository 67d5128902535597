package text

import (
	"github.com/valyala/fastjson"
)

// IsNamed reports whether text is a name, which is given in lower case, in any letter case.
func IsNamed(text []byte, name string) bool {
	if len(text) != len(name) {
		return false
	}
	for i, c := range text {
		if c|('a'-'A') != name[i] {
			return false
		}
	}
	return true
}

// Member returns the member of o with that name in any letter case, or nil.
func Member(o *fastjson.Object, name string) (found *fastjson.Value) {
	o.Visit(func(key []byte, v *fastjson.Value) {
		if IsNamed(key, name) {
			found = v
		}
	})
	return found
}
