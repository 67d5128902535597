package program

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/sim"
)

// disk is a JSON object, whose members a node writes one by one.
type disk struct {
	values map[string][]byte // keys and values are JSON
	bytes  int
	// stored counts the writes of this life that have reached it.
	stored uint64
}

// write sets a key, or deletes it if the value is nil.
type write struct {
	key   string
	value []byte
}

func readWrite(l *line) (w write, err error) {
	key, value := l.object.Get("key"), l.object.Get("value")
	if key == nil || value == nil {
		return w, errors.New(`a write must have "key" and "value"`)
	}
	if w.key = key.String(); w.key[0] != '"' {
		return w, errors.New(`"key" must be a string`)
	}
	if w.value = value.MarshalTo(nil); value.Type() == fastjson.TypeNull {
		w.value = nil
	}
	return w, nil
}

// write takes the writes of one answer, which reach the disk together: at once,
// unless the program can wait for a sync.
func (n *replica) write(batch []write) error {
	if len(batch) == 0 {
		return nil
	}
	if n.program.profile.Can(sim.CanSync) {
		n.host.Write(batch)
	} else {
		n.store(batch)
	}
	if limit := n.program.limits.Bytes; n.disk.bytes > limit {
		return fmt.Errorf("its disk contains more than the limit of %d bytes", limit)
	}
	return nil
}

func (n *replica) store(batch []write) {
	d := &n.disk
	for _, w := range batch {
		if old, held := d.values[w.key]; held {
			d.bytes -= len(w.key) + len(old)
			delete(d.values, w.key)
		}
		if w.value != nil {
			d.values[w.key], d.bytes = w.value, d.bytes+len(w.key)+len(w.value)
		}
	}
	d.stored += uint64(len(batch))
}

func (d *disk) appendTo(b []byte) []byte {
	b = append(b, '{')
	for i, key := range slices.Sorted(maps.Keys(d.values)) {
		if i > 0 {
			b = append(b, ',')
		}
		b = append(append(append(b, key...), ':'), d.values[key]...)
	}
	return append(b, '}')
}
