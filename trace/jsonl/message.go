package jsonl

import (
	"slices"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

// flightKey names a message. With the receiver in it, one ID can serve a whole
// broadcast, or a request and its reply.
type flightKey struct {
	id string
	to trace.NodeID
}

func (r *reader) messageID() string {
	r.buf = r.line.Word(r.buf[:0], "id", r.f[keyID])
	return string(r.buf)
}

func (r *reader) send(n *node) {
	m := r.message()
	m.From = n.id
	r.flights.Put(flightKey{r.messageID(), m.To}, new(r.run.Send(m)))
}

// message reads what it can of a message, for the summary and the picture. No check
// relies on it, since each program has its own idea of these fields.
func (r *reader) message() *trace.Message {
	f := &r.f
	m := &trace.Message{To: r.nodeID("to", f[keyTo]), Type: r.word("type", f[keyType])}
	m.Term, _ = text.Whole(f[keyTerm])
	r.shown = r.shown[:0]
	r.line.Object.Visit(func(key []byte, v *fastjson.Value) {
		var buf [24]byte
		switch string(plain(buf[:0], key)) {
		case "ev", "node", "t", "instance", "group", "source", "id", "to", "type", "term":
			return
		case "ok", "success", "granted", "votegranted", "voted":
			m.OK = v.Type() == fastjson.TypeTrue
		case "index", "prevlogindex", "lastincludedindex":
			m.Index, _ = text.Whole(v)
		case "entries":
			m.Entries, _ = text.Whole(v)
			m.Entries += uint64(len(v.GetArray()))
		}
		r.shown = append(r.shown, trace.Field{Name: r.words.String(key), Value: r.text(v)})
	})
	m.Fields = slices.Clone(r.shown)
	return m
}

var withoutSend = words.Get("omitted.receipt")

func (r *reader) receive(n *node) {
	if f := r.flights.Get(flightKey{r.messageID(), n.id}); f != nil {
		r.run.End(f, trace.Deliver)
	} else {
		r.line.PassOver(withoutSend, nil)
	}
}

func (r *reader) receiveAnywhere() { r.endFlight(trace.Deliver) }
func (r *reader) drop()            { r.endFlight(trace.Drop) }

// endFlight takes the line's node for the receiver if it can, since either end,
// or the network, may print it.
func (r *reader) endFlight(kind trace.Kind) {
	key := flightKey{id: r.messageID()}
	if text.Given(r.f[keyNode]) {
		key.to = r.nodeID("node", r.f[keyNode])
	}
	f := r.flights.Get(key)
	for key.to = 1; f == nil && int(key.to) <= r.run.Nodes(); key.to++ {
		f = r.flights.Get(key)
	}
	if f != nil {
		r.run.End(f, kind)
	} else {
		r.line.PassOver(withoutSend, nil)
	}
}
