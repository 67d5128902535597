package course

import (
	"slices"
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Story is a lesson, played: its runs, in the order in which they are shown.
type Story struct {
	Title Text
	Runs  []Run
}

// Run is one run of a story, with the steps that are told of it.
type Run struct {
	Script  *script.Script
	Caption Text
	Steps   []script.Mark
	// Problems are the script's Mistakes, which may make its text untrue.
	Problems []*script.Error
}

// Tell plays the lesson's scripts.
func (l Lesson) Tell() (*Story, error) {
	var scripts []*script.Script
	for _, id := range l.Scripts() {
		s, err := script.Builtin(id)
		if err != nil {
			return nil, err
		}
		scripts = append(scripts, s)
	}
	return Tell(scripts...)
}

// Tell plays narrated scripts, each as written and then, from its first step of
// its own, in contrast. It refuses one whose expectations fail, since its text
// would then say what its picture does not show.
func Tell(scripts ...*script.Script) (*Story, error) {
	story := &Story{Title: scripts[0].Title}
	for _, s := range scripts {
		p, err := narration(s)
		if err != nil {
			return nil, err
		}
		if len(p.Marks) == 0 {
			return nil, &script.Error{Name: s.Name, Err: words.Say("course.error.no-narration")}
		}
		story.add(s, p, 0)
		if len(s.Contrast) == 0 {
			continue
		}
		other, err := s.Contrasted()
		if err == nil {
			p, err = narration(other)
		}
		if err != nil {
			return nil, err
		}
		story.add(other, p, max(slices.IndexFunc(p.Marks, func(m script.Mark) bool { return !m.Shared }), 0))
	}
	return story, nil
}

func narration(s *script.Script) (*script.Player, error) {
	p, err := s.Play(nil)
	if err != nil {
		return nil, err
	}
	if len(p.Failures) > 0 {
		return nil, p.Failures[0]
	}
	return p, nil
}

// add adds a run that has been played, from one of its steps on.
func (s *Story) add(told *script.Script, p *script.Player, first int) {
	steps := p.Marks[first:]
	if len(steps) == 0 {
		return
	}
	if bugs := strings.Join(told.Settings.InheritedIDs(), ", "); bugs != "" {
		steps[0].Body = append(steps[0].Body, text(
			"This lesson was written for an earlier release of Raft Playground, which had a bug: it did not follow "+bugs+". The same is switched off here, so that you see the same run.",
			"这节课是为 Raft Playground 的早期版本编写的。那个版本有缺陷：它没有遵守 "+bugs+"。为了让运行保持原样，这里将其关闭。"))
	}
	run := Run{Script: told, Steps: steps, Problems: p.Mistakes()}
	if i := slices.IndexFunc(steps, func(m script.Mark) bool { return m.Caption != Text{} }); i >= 0 {
		run.Caption = steps[i].Caption
	}
	s.Runs = append(s.Runs, run)
}

// Find returns the step with a label, counted from 0 through all the runs.
func (s *Story) Find(label string) (step int, found bool) {
	for _, run := range s.Runs {
		if i := slices.IndexFunc(run.Steps, func(m script.Mark) bool { return m.Label == label }); i >= 0 {
			return step + i, true
		}
		step += len(run.Steps)
	}
	return 0, false
}

// A teacher's link is the link of a run whose recipe keeps its narration, under
// a key of its own.
const runKey, teachKey = "#run=", "#teach="

// TeachLink returns a link that opens a narrated script as a lesson, in the page
// at base. It refuses a script with any problem, while its author can mend it.
func TeachLink(s *script.Script, base string) (string, error) {
	s = s.AsLesson()
	if _, err := s.Rehearse(script.LinkLimits); err != nil {
		return "", err
	}
	story, err := Tell(s)
	if err != nil {
		return "", err
	}
	for _, run := range story.Runs {
		if len(run.Problems) > 0 {
			return "", run.Problems[0]
		}
	}
	t, _, err := s.Record()
	if err != nil {
		return "", err
	}
	t.Recipe = s.Shared()
	link, err := t.Link(base, trace.Position{}, false)
	return strings.Replace(link, runKey, teachKey, 1), err
}

// OpenTeachLink returns the script in a link that TeachLink made.
func OpenTeachLink(link string) (*script.Script, error) {
	if !strings.Contains(link, teachKey) {
		return nil, words.Say("course.error.no-lesson", strconv.Quote(teachKey))
	}
	s, err := scriptOf(strings.Replace(link, teachKey, runKey, 1))
	if err != nil {
		return nil, err
	}
	return s.AsLesson(), nil
}

// scriptOf returns the recipe of a link, once it has made the run that was shared.
func scriptOf(link string) (*script.Script, error) {
	l, err := trace.ParseLink(link)
	if err != nil {
		return nil, err
	}
	if l.Recipe == "" {
		return nil, words.Say("course.error.no-script")
	}
	s, err := script.ParseLiteral("link", l.Recipe)
	if err != nil {
		return nil, err
	}
	made, err := s.Rehearse(script.LinkLimits)
	if err != nil {
		return nil, err
	}
	if made != l.Fingerprint {
		return nil, words.Say("course.error.other-run")
	}
	return s.Narrowed(script.LinkLimits)
}
