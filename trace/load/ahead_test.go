package load

import (
	"fmt"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/jsonl"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

// peeker is an importer that notes the time of each event, and of those ahead of it.
type peeker struct {
	importer
	seen []string
}

func (p *peeker) Read(l *text.Line) (bool, error) {
	var ahead []float64
	for next := range l.Ahead {
		ms, _ := text.Number(jsonl.HeadingOf(next.Object).T)
		ahead = append(ahead, ms)
	}
	ms, _ := text.Number(jsonl.HeadingOf(l.Object).T)
	p.seen = append(p.seen, fmt.Sprint(ms, ahead))
	return true, nil
}

func TestAhead(t *testing.T) {
	events := strings.NewReplacer("<", `{"ev":"note","t":`, ">", "}", "cluster", `{"ev":"cluster","voters":[0]}`, ";", "\n")
	for input, want := range map[string]string{
		"=== RUN TestA;<1><2>;noise;=== RUN TestA/x;<3>;--- PASS: TestA (1s);=== RUN TestB;<4>;<5>": "[1 [2 3] 2 [3] 3 [] 4 [5] 5 []]",
		"cluster;<1>;<4>|cluster;<2>;<3>": "[0 [1 4 2 3] 1 [4 2 3] 2 [3 4] 3 [4] 4 []]",
	} {
		r := &textReader{runs: runs{sink: new(tracetest.Counter)}}
		p := &peeker{importer: jsonl.NewReader(r, nil)}
		var files []*textFile
		r.importer, r.files = p, strings.Split(input, "|")
		for i, content := range r.files {
			files = append(files, &textFile{Scanner: text.NewScanner(strings.NewReader(events.Replace(content)), r.files, i, isEvent, &r.Omissions)})
		}
		if err := r.readFiles(files); err != nil || fmt.Sprint(p.seen) != want {
			t.Errorf("%s: got %v and error %v, want %s", input, p.seen, err, want)
		}
	}
}
