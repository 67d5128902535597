package sim

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

const requestOptions = "[at NODE] [by CLIENT] [once]"

var clientVerbs = []verb{
	{VerbDoc{"put", "KEY VALUE " + requestOptions, "a client sets a key", ""}, parseRequest(trace.OpPut)},
	{VerbDoc{"append", "KEY VALUE " + requestOptions, "a client adds to the end of a key's value", ""}, parseRequest(trace.OpAppend)},
	{VerbDoc{"get", "KEY " + requestOptions, "a client reads a key", ""}, parseRequest(trace.OpGet)},
	{VerbDoc{"retry", "CLIENT [at NODE]", "a waiting client sends its request again, now", ""}, parseRetry},
	{VerbDoc{"set", "SETTING VALUE", "changes a setting that may change during a run", ""}, parseSet},
}

func (w *Words) client() (n uint64) {
	if !w.take(func(word string) (ok bool) {
		n, ok = Numbered(word, 'C', MaxClients)
		return ok
	}) {
		w.expected(words.Say("expected.client", MaxClients))
	}
	return n
}

func parseRequest(op trace.OpKind) func(*Words) effect {
	return func(w *Words) effect {
		r := request{op: op, key: w.Text(words.Say("expected.key"))}
		if op != trace.OpGet {
			r.value = w.Text(words.Say("expected.value"))
		}
		var at *nodeRef
		for w.More() {
			switch w.OneOf("at", "by", "once") {
			case 0:
				at = new(w.nodeRef())
			case 1:
				r.client = w.client()
			default:
				r.once = true
			}
		}
		return func(c *Cluster) bool {
			r := r
			if at != nil {
				h := c.host(*at)
				if h == nil {
					return false
				}
				r.target = h.id
			}
			return c.call(r)
		}
	}
}

func parseRetry(w *Words) effect {
	n := w.client()
	var at *nodeRef
	if w.Accept("at") {
		at = new(w.nodeRef())
	}
	return func(c *Cluster) bool {
		if n > uint64(len(c.clients.all)) || !c.client(n).busy() || at != nil && c.host(*at) == nil {
			return false
		}
		if at != nil {
			c.retry(c.client(n), c.host(*at).id)
		} else {
			c.retry(c.client(n), 0)
		}
		return true
	}
}

func parseSet(w *Words) effect {
	s := w.setting()
	if !s.Live {
		w.Fail(words.Say("syntax.fixed-setting", s.Name))
	}
	value := w.rest
	w.needs = s.Needs
	s.read(new(Settings), w)
	return func(c *Cluster) bool {
		old := c.settings
		if s.read(&c.settings, NewWords(value)); s.write(&c.settings) == s.write(&old) {
			return false
		}
		c.reportFaults()
		if c.settings.Timers != old.Timers {
			for _, h := range c.hosts {
				h.retime()
			}
			for _, cl := range c.clients.all {
				c.armClient(cl, c.settings.ClientTimeout)
			}
		}
		if c.settings.WriteRate != old.WriteRate {
			c.pace(&c.clients.writes)
		}
		if c.settings.ReadRate != old.ReadRate {
			c.pace(&c.clients.reads)
		}
		return true
	}
}
