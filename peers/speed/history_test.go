package speed

// This file prints made-up histories of clients.

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"time"
)

// step is a call or a return.
type step struct {
	client         int
	returns        bool
	op, key, value string
	micros         int
}

// history yields steps in the order of their times.
type history func(yield func(step) bool)

// generate has ten clients make calls, each of which takes effect at some moment while it is open.
func generate(calls, keys int) history {
	return func(yield func(step) bool) {
		var (
			random  = rand.New(rand.NewPCG(1, 2))
			clients [10]step
			store   = map[string]string{}
		)
		for now, left := 0, calls; left > 0; now += 1 + random.IntN(100) {
			id := random.IntN(len(clients))
			switch c := &clients[id]; {
			case c.op == "":
				left--
				*c = step{client: id, op: []string{"get", "put", "append"}[random.IntN(3)], key: fmt.Sprint("k", random.IntN(keys)), micros: now}
				if left < keys {
					c.key = fmt.Sprint("k", left) // so that none is left out
				}
				if c.op != "get" {
					c.value = fmt.Sprint("v", left, " ")
				}
				if !yield(*c) {
					return
				}
			case c.returns:
				if c.micros = now; !yield(*c) {
					return
				}
				c.op = ""
			case c.op == "get":
				c.returns, c.value = true, store[c.key]
			case c.op == "put":
				c.returns, store[c.key] = true, c.value
			default:
				c.returns, store[c.key] = true, store[c.key]+c.value
			}
		}
	}
}

func fewKeys(calls int) history { return generate(calls, 5) }

func manyKeys(w io.Writer, calls int) { generate(calls, calls/2).writeJSON(w) }

// members gives a step as JSON, without the braces.
func (s step) members() string {
	if !s.returns {
		return fmt.Sprintf(`"ev":"call","client":%d,"op":%q,"key":%q,"value":%q`, s.client, s.op, s.key, s.value)
	} else if s.op != "get" {
		s.value = ""
	}
	return fmt.Sprintf(`"ev":"return","client":%d,"value":%q`, s.client, s.value)
}

func (h history) writeJSON(w io.Writer) {
	for s := range h {
		fmt.Fprintf(w, "{%s}\n", s.members())
	}
}

func (h history) writeTimedJSON(w io.Writer) {
	for s := range h {
		fmt.Fprintf(w, `{%s,"t":%d.%03d}`+"\n", s.members(), s.micros/1000, s.micros%1000)
	}
}

// inEDN gives the type and the value of a step.
func (s step) inEDN() (kind, value string) {
	if kind, value = ":invoke", "nil"; s.returns {
		kind = ":ok"
	}
	if s.value != "" {
		value = strconv.Quote(s.value)
	}
	return kind, value
}

func (h history) writeEDN(w io.Writer) {
	for s := range h {
		kind, value := s.inEDN()
		fmt.Fprintf(w, "{:process %d, :type %s, :f :%s, :key %q, :value %s, :time %d000}\n", s.client, kind, s.op, s.key, value, s.micros)
	}
}

// writeLog prints the lines of jepsen.log.
func (h history) writeLog(w io.Writer) {
	for s := range h {
		kind, value := s.inEDN()
		stamp := time.UnixMicro(int64(s.micros)).UTC().Format("2006-01-02 15:04:05,000")
		fmt.Fprintf(w, "%s{GMT}\tINFO\t[jepsen worker %d] jepsen.util: %[2]d\t%s\t:%s\t[%q %s]\n", stamp, s.client, kind, s.op, s.key, value)
	}
}

// writeStaleRead ends a long history with a read of an overwritten value.
func writeStaleRead(w io.Writer, calls int) {
	fewKeys(calls).writeJSON(w)
	for _, s := range []step{{op: "put", value: "old"}, {op: "put", value: "new"}, {op: "get", value: "old"}} {
		s.client, s.key = 99, "k0"
		fmt.Fprintf(w, "{%s}\n", s.members())
		s.returns = true
		fmt.Fprintf(w, "{%s}\n", s.members())
	}
}
