package session

import (
	"cmp"
	"slices"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/site/course"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	_ = handle("course.lesson", (*Session).tellLesson)
	_ = handle("course.link", (*Session).teachLink)
	_ = handle("course.name", (*Session).nameBranches)
	_ = handle("course.take-over", (*Session).takeOver)
	_ = handle("course.manual", (*Session).manualTimers)
)

// Lesson is a story, as the page steps through it.
type Lesson struct {
	Title bothLanguages `json:"title"`
	Runs  []LessonRun   `json:"runs" js:"nonnull"`
	// First is the step that settles the claim asked for, from 0 through all runs.
	First int `json:"first"`
}

// LessonRun is one run of a lesson. Script makes it, and has its contrast if
// the next run is that.
type LessonRun struct {
	Script     string        `json:"script"`
	Contrasted bool          `json:"contrasted"` // it is the other run of the one before
	Caption    bothLanguages `json:"caption"`
	Steps      []LessonStep  `json:"steps" js:"nonnull"`
}

// LessonStep is a step of narration.
type LessonStep struct {
	Events  int             `json:"events"`
	Time    trace.Time      `json:"time"`
	Text    bothLanguages   `json:"text"`
	Body    []bothLanguages `json:"body,omitempty"`
	Choices []StepChoice    `json:"choices,omitempty"`
	Rows    []StepRow       `json:"rows,omitempty"`
	Focus   StepFocus       `json:"focus"`
	// Problems are those of the script's lines up to the step. The last step has all.
	Problems []failure `json:"problems,omitempty"`
}

// StepChoice is an answer that a question offers.
type StepChoice struct {
	Text  bothLanguages `json:"text"`
	Right bool          `json:"right"`
}

// StepRow is a set of nodes, or else a value for each node.
type StepRow struct {
	Label  bothLanguages `json:"label"`
	Nodes  []string      `json:"nodes,omitempty"`
	Values []string      `json:"values,omitempty"`
}

// StepFocus is a script.Focus, with nodes by name.
type StepFocus struct {
	Nodes    []string `json:"nodes,omitempty"`
	Clients  []string `json:"clients,omitempty"`
	First    uint64   `json:"first"`
	Last     uint64   `json:"last"`
	State    bool     `json:"state"`
	Messages string   `json:"messages"`
	Check    string   `json:"check"`
}

func simulatedNames(set trace.NodeSet) (names []string) {
	for id := range set.All() {
		names = append(names, "S"+string('0'+rune(id)))
	}
	return names
}

func lessonStep(m script.Mark) LessonStep {
	f := m.Focus
	step := LessonStep{
		Events: m.Events, Time: m.Time, Text: inBoth(m.Text),
		Focus: StepFocus{simulatedNames(f.Nodes), f.Clients, f.First, f.Last, f.State, f.Messages, f.Check},
	}
	for _, sentence := range m.Body {
		step.Body = append(step.Body, inBoth(sentence))
	}
	for _, c := range m.Choices {
		step.Choices = append(step.Choices, StepChoice{inBoth(c.Text), c.Right})
	}
	for _, r := range m.Rows {
		step.Rows = append(step.Rows, StepRow{inBoth(r.Label), simulatedNames(r.Nodes), r.Values})
	}
	return step
}

// LessonRequest names a built-in lesson, a claim that one settles, or a teacher's link.
type LessonRequest struct{ ID, Claim, Link string }

func (q LessonRequest) tell() (story *course.Story, label string, err error) {
	if q.Link != "" {
		script, err := course.OpenTeachLink(q.Link)
		if err != nil {
			return nil, "", err
		}
		story, err = course.Tell(script)
		return story, "", err
	}
	if i := slices.IndexFunc(course.Claims, func(c course.Claim) bool { return c.ID == q.Claim }); i >= 0 {
		q.ID, label = course.Claims[i].Lesson, course.Claims[i].Label
	}
	lesson, found := course.FindLesson(q.ID)
	if !found {
		return nil, "", words.Say("course.error.lesson", trace.Clip(q.ID+q.Claim, shortText))
	}
	story, err = lesson.Tell()
	return story, label, err
}

// tellLesson leaves the session as it is: the page loads each run as it gets there.
func (*Session) tellLesson(q LessonRequest) (any, error) {
	story, label, err := q.tell()
	if err != nil {
		return nil, err
	}
	l := Lesson{Title: inBoth(story.Title)}
	if label != "" {
		l.First, _ = story.Find(label)
	}
	for i, r := range story.Runs {
		run := LessonRun{Script: r.Script.Narrated(), Contrasted: i > 0 && story.Runs[i-1].Script.Name == r.Script.Name, Caption: inBoth(r.Caption)}
		for j, m := range r.Steps {
			step := lessonStep(m)
			for _, problem := range r.Problems[:min(len(r.Problems), maxProblems)] {
				if problem.Line <= m.Line || j == len(r.Steps)-1 {
					step.Problems = append(step.Problems, failureOf(problem.Err)) // the reader does not see the lines
				}
			}
			run.Steps = append(run.Steps, step)
		}
		l.Runs = append(l.Runs, run)
	}
	return l, nil
}

func (*Session) teachLink(args struct{ Text, Base string }) (any, error) {
	script, err := script.Parse("script", args.Text)
	if err != nil {
		return nil, err
	}
	return course.TeachLink(script, args.Base)
}

// nameBranches gives the session's branches the captions of a lesson's runs.
func (s *Session) nameBranches(args struct{ Captions []bothLanguages }) (any, error) {
	for i, caption := range args.Captions[:min(len(args.Captions), len(s.branches))] {
		if english := caption[0]; english != "" {
			s.branches[i].Name = branchName{captionKey, map[string]string{"en": english, "zh": cmp.Or(caption[1], english)}}
		}
	}
	s.changed()
	return nil, nil
}

// takeOver cuts the script's future off at the moment shown.
func (s *Session) takeOver(struct{}) (any, error) {
	r, err := s.drivable()
	if err != nil {
		return nil, err
	}
	if r, err = simulate(r.header.Name, r.settings, s.doneSoFar(r), s.now); err != nil {
		return nil, err
	}
	s.show(r, words.Say("branch.main"))
	s.seekTime(r.end())
	return nil, nil
}

// manualTimers reports whether some timers fire only by hand at the moment shown.
func (s *Session) manualTimers(struct{}) (any, error) {
	settings, err := s.settingsNow()
	return settings.Timers != sim.TimersAuto, err
}
