package program_test

import (
	"testing"

	"github.com/raft-playground/raft-playground/sim/program"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace/check"
)

// Whatever a program prints, it is refused at the greeting, or its run is a trace that can be checked.
func FuzzAnswer(f *testing.F) {
	const hello = `{"ev":"hello","can":["snapshot","sync"],"fixed":{"timeout":"100ms..200ms"}}`
	f.Add(hello, `{"ev":"state","term":1,"role":"leader","vote":1,"commit":1,"log":[{"term":1,"data":"a"}]}`)
	f.Add(hello, `{"ev":"append","index":1,"term":1,"data":"a"}`+"\n"+`{"ev":"apply","index":1,"data":"a"}`+"\n"+`{"ev":"truncate","index":1}`)
	f.Add(hello, `{"ev":"send","to":2,"type":"Ping","term":1}`+"\n"+`{"ev":"write","key":"k","value":[1]}`+"\n"+`{"ev":"sync"}`)
	f.Add(hello, `{"ev":"snapshot","index":2,"term":1}`+"\n"+`{"ev":"apply","snapshot":true,"index":2,"data":"x"}`)
	f.Add(`{"ev":"hello"}`, `{"ev":"membership","voters":[1,2]}`+"\n"+`{"ev":"read","id":1,"index":1}`+"\n"+`{"ev":"note","text":"a"}`)
	f.Fuzz(func(t *testing.T, hello, answer string) {
		const repeat = `while read -r _; do printf '%s\n{"ev":"done"}\n' "$1"; set -- "$2" "$2"; done`
		p, err := program.Command{Words: []string{"sh", "-c", repeat, "sh", hello, answer}}.Start(t.Context(), program.DefaultLimits)
		if err != nil {
			return
		}
		defer p.Close()
		s, err := script.ParseFor(p, "script", "set nodes 2\nput x 1 at S1\nwait 15ms\nrestart S2\nwait 10ms")
		if err != nil {
			return // its greeting fixes a setting
		}
		run, player, err := s.Record()
		if player != nil {
			player.Close()
		}
		if err == nil {
			_, err = check.Run(run)
		}
		if err != nil {
			t.Error(err)
		}
	})
}
