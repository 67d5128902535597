package jsonl_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/jsonl"
)

// FuzzLive gives each line, as one step, to the node that it names. It demands that nothing panics.
func FuzzLive(f *testing.F) {
	for _, c := range readings {
		f.Add(lines(c.input))
	}
	f.Add(lines("send 0 to:2,type:'Ping',ok:true,entries:[1]; membership 1 voters:[1,2]; snapshot 1 index:3,term:1; restart 1; state 1 term:1"))
	f.Add(`{"ev":"state","ev":"unknown","node":1,"Node":"another"}`)
	f.Fuzz(func(_ *testing.T, input string) {
		live := jsonl.NewLive(3, trace.Config{Voters: trace.FirstNodes(3)}, true, func(*trace.Event) error { return nil })
		for line := range strings.Lines(input) {
			v, err := fastjson.Parse(line)
			if err != nil || v.Type() != fastjson.TypeObject {
				continue
			}
			id, o, kind := trace.NodeID(1), v.GetObject(), string(v.GetStringBytes("ev"))
			if name := v.GetStringBytes("node"); len(name) > 0 {
				id += trace.NodeID(name[0] % 3)
			}
			switch live.Step(id, []*fastjson.Object{o}); {
			case kind == "restart":
				live.Boot(id)
			case kind == "send":
				_, err = live.Message(o)
			case slices.Contains([]string{"state", "append", "truncate", "apply", "snapshot", "sync", "membership", "note"}, kind):
				err = live.Read(o)
			}
			if err != nil {
				return
			}
		}
	})
}
