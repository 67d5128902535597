package sim

import (
	"strconv"

	"github.com/raft-playground/raft-playground/trace"
)

// load is a steady flow of one kind of operation.
type load struct {
	op     trace.OpKind
	rate   *uint64 // a setting: operations a second
	random stream
	next   task
}

func (c *Cluster) startLoad() {
	c.clients.writes = load{op: trace.OpPut, rate: &c.settings.WriteRate, random: c.stream(forWrites, 0)}
	c.clients.reads = load{op: trace.OpGet, rate: &c.settings.ReadRate, random: c.stream(forReads, 0)}
	for _, l := range []*load{&c.clients.writes, &c.clients.reads} {
		l.next = task{job: jobFunc(func() { c.generate(l) }), timer: true}
		c.pace(l)
	}
}

// pace schedules the next operation, at the set rate on average.
func (c *Cluster) pace(l *load) {
	if *l.rate == 0 {
		c.queue.cancel(&l.next)
		return
	}
	gap := trace.Second / trace.Time(*l.rate)
	c.queue.put(&l.next, c.now+l.random.within(Range{gap / 2, gap + gap/2}))
}

// generate starts an operation, unless all the load's clients are waiting.
func (c *Cluster) generate(l *load) {
	r := request{op: l.op, key: keyName(l.random.below(c.settings.Keys))}
	if c.clients.firstIdle() <= c.settings.Clients {
		if l.op == trace.OpPut {
			c.clients.written++
			r.value = strconv.FormatUint(c.clients.written, 10)
		}
		c.call(r)
	}
	c.pace(l)
}

// keyName gives x, y, z, k4, k5 and so on.
func keyName(i uint64) string {
	if i < 3 {
		return "xyz"[i : i+1]
	}
	return "k" + strconv.FormatUint(i+1, 10)
}
