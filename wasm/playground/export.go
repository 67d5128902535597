package playground

import (
	"bytes"
	"io"

	"github.com/raft-playground/raft-playground/raft/scenario"
	"github.com/raft-playground/raft-playground/site/onefile"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/render"
)

var (
	_ = handle("export.msgpack", (*Session).exportTrace)
	_ = handle("export.script", (*Session).exportScript)
	_ = handle("export.svg", (*Session).exportSVG)
	_ = handle("export.link", (*Session).exportLink)
	_ = handle("html.file", (*Session).takeFile)
	_ = handle("html", (*Session).exportHTML)
	_ = handle("restore", (*Session).restore)
)

func (s *Session) exportTrace(struct{}) (any, error) {
	var file bytes.Buffer
	err := s.run().Trace().Write(&file)
	return file.Bytes(), err
}

func (s *Session) exportScript(struct{}) (any, error) {
	recipe := s.run().recipe()
	if recipe == "" {
		return nil, say("error.no-recipe")
	}
	script, err := scenario.Parse("recipe", recipe)
	if err != nil {
		return nil, err
	}
	return script.Plain(), nil
}

func (s *Session) exportSVG(struct{}) (any, error) {
	var file bytes.Buffer
	r := s.run()
	r.judge(false)
	err := render.SVG(&file, r.Trace(), render.View{Violations: r.report.Violations})
	return file.Bytes(), err
}

func (s *Session) exportLink(args struct {
	Base  string
	Exact bool
},
) (any, error) {
	t := s.run().Trace()
	at := t.PositionAfter(s.at)
	if at.Pending == 0 && s.run().timed() {
		at.Time = s.now
	}
	return t.Link(args.Base, at, args.Exact)
}

// takeFile keeps one of the page's own files, if it comes with a name, and
// returns the names of those that a one-file export still lacks.
func (s *Session) takeFile(args struct{ Name string }) (any, error) {
	var err error
	if args.Name == "" {
		s.files = map[string][]byte{}
	} else {
		s.files[args.Name], err = io.ReadAll(s.input)
	}
	return onefile.Missing(s.files), err
}

// exportHTML packs the files that takeFile has, with the trace file given.
func (s *Session) exportHTML(struct{}) (any, error) {
	traceFile, err := io.ReadAll(s.input)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err = onefile.Write(&file, s.files, traceFile)
	return file.Bytes(), err
}

// Saved is a session, but for the events of a run that came from a file.
type Saved struct {
	// Branches has no recipe for the run of the file.
	Branches []*branch  `json:"branches"`
	Current  int        `json:"current"`
	Compared int        `json:"compared"`
	At       int        `json:"at"`
	Now      trace.Time `json:"now"`
	End      trace.Time `json:"end"`
	Chaos    bool       `json:"chaos"`
}

func (s *Session) save() *Saved {
	for _, b := range s.branches {
		if b.run != nil && b.run.cluster != nil {
			b.Recipe = b.run.recipe()
		}
	}
	info := s.runInfo()
	return &Saved{s.branches, info.Current, info.Compared, s.at, s.now, s.run().end(), s.chaos != nil}
}

// restore brings a session back. The file, if it had one, has been opened again.
// The moment may lie beyond the saved recipe, since the run went on by itself.
func (s *Session) restore(saved Saved) (any, error) {
	next := &Session{branches: saved.Branches, progress: s.progress, version: s.version}
	for _, b := range next.branches {
		if b == nil || b.Name == nil {
			return nil, say("error.no-branch")
		}
		if b.Recipe == "" && s.current != nil {
			b.run = s.run()
		}
	}
	var err error
	if next.current, err = next.wake(saved.Current); err != nil {
		return nil, err
	}
	if _, err := next.compare(struct{ Index int }{saved.Compared}); err != nil {
		return nil, err
	}
	if next.run().cluster != nil {
		next.run().runUntil(saved.End)
	}
	next.seekMoment(saved.At, saved.Now)
	*s = *next
	return s.setChaos(struct{ On bool }{saved.Chaos})
}
