package text

import (
	"bytes"

	"github.com/valyala/fastjson"
)

// Member returns the member of o with that name in any letter case, or nil.
func Member(o *fastjson.Object, name string) (found *fastjson.Value) {
	o.Visit(func(key []byte, v *fastjson.Value) {
		if len(key) == len(name) && bytes.EqualFold(key, []byte(name)) {
			found = v
		}
	})
	return found
}
