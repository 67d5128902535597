package session

import (
	"bytes"
	"io"
	"slices"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/site/onefile"
	"github.com/raft-playground/raft-playground/trace/render"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	_ = handle("export.msgpack", (*Session).exportTrace)
	_ = handle("export.script", (*Session).exportScript)
	_ = handle("export.svg", (*Session).exportSVG)
	_ = handle("export.link", (*Session).exportLink)
)

func (s *Session) exportTrace(struct{}) (any, error) {
	var file bytes.Buffer
	err := s.run().Trace().Write(&file)
	return file.Bytes(), err
}

// exportScript gives the shown run as a script: the reader's own text and what they
// have done since, or else the settings and the actions.
func (s *Session) exportScript(headings script.Headings) (any, error) {
	switch r := s.run(); {
	case s.current.Script != "" && r.cluster != nil:
		return script.Continued(s.current.Script, r.settings, r.cluster.History(), r.end(), headings), nil
	case r.program() != nil:
		return r.script().Plain(), nil
	}
	recipe := s.run().recipe()
	if recipe == "" {
		return nil, words.Say("error.no-recipe")
	}
	script, err := script.ParseLiteral("recipe", recipe)
	if err == nil {
		script, err = script.Narrowed(sim.Limits{})
	}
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
	link, err := script.Link(t, args.Base, at, args.Exact)
	if err != nil && t.Recipe == "" {
		return nil, words.Say("error.long-link", t.Len())
	}
	if err != nil {
		return nil, err
	}
	beside, err := s.besideFields()
	return link + beside, err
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
	return slices.DeleteFunc(slices.Clone(onefile.Files), func(name string) bool { return s.files[name] != nil }), err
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
