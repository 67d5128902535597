package trace

import (
	"slices"
	"strings"
)

// shortNames drops the folders that all the files have in common. They would
// tell whoever gets a trace file or a link about the sender's computer.
func shortNames(files []string) []string {
	if len(files) == 0 {
		return nil
	}
	folder := files[0]
	for {
		folder = folder[:strings.LastIndexAny(folder, `/\`)+1]
		if !slices.ContainsFunc(files, func(f string) bool { return !strings.HasPrefix(f, folder) }) {
			break
		}
		folder = folder[:len(folder)-1]
	}
	short := make([]string, len(files))
	for i, f := range files {
		short[i] = f[len(folder):]
	}
	return short
}

// origin is where an event comes from, as the file has it.
type origin struct {
	lines  int32 // from the line of the last event that had an origin; may be negative
	file   int32
	source string
}

func (o *origin) layout(c *codec) {
	c.signed(&o.lines)
	if c.goesOn(o.file != 0 || o.source != "") {
		number(c, &o.file)
		c.text(&o.source)
	}
}
