package session

import (
	"strings"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/site/course"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	_ = handle("course.contents", (*Session).courseContents)
	_ = handle("course.source", (*Session).lessonSource)
	_ = handle("course.judge", (*Session).judgeChallenge)
)

// bothLanguages is a text of the course: in English, and in Chinese.
type bothLanguages [2]string

func inBoth(t course.Text) bothLanguages { return bothLanguages{t.English, t.Chinese} }

// Contents is all that the course offers, without the runs of its lessons.
type Contents struct {
	Groups     []GroupEntry     `json:"groups" js:"nonnull"`
	Claims     []ClaimEntry     `json:"claims" js:"nonnull"`
	Challenges []ChallengeEntry `json:"challenges" js:"nonnull"`
}

// GroupEntry is a stretch of the path.
type GroupEntry struct {
	Title   bothLanguages `json:"title"`
	Lessons []LessonEntry `json:"lessons" js:"nonnull"`
}

// LessonEntry names a lesson.
type LessonEntry struct {
	ID      string        `json:"id"`
	Title   bothLanguages `json:"title"`
	Source  string        `json:"source"`
	Minutes int           `json:"minutes"`
}

// ClaimEntry is a claim, its answer, and the step of a lesson that settles it.
type ClaimEntry struct {
	ID      string        `json:"id"`
	Says    bothLanguages `json:"says"`
	Answer  course.Answer `json:"answer"`
	Because bothLanguages `json:"because"`
	Lesson  string        `json:"lesson"`
	// Refusal is a script that cannot be, and the error that it gets.
	Refusal words.Phrase `json:"refusal,omitzero"`
}

// ChallengeEntry is a challenge. Start and Solution are scripts.
type ChallengeEntry struct {
	ID       string        `json:"id"`
	Title    bothLanguages `json:"title"`
	Task     LessonStep    `json:"task"`
	Hint     bothLanguages `json:"hint"`
	Allowed  []string      `json:"allowed" js:"nonnull"`
	Start    string        `json:"start"`
	Solution string        `json:"solution"`
}

func (*Session) courseContents(struct{}) (any, error) {
	var c Contents
	for _, g := range course.Path {
		group := GroupEntry{Title: inBoth(g.Title)}
		for _, l := range g.Lessons {
			script, err := script.Builtin(l.ID)
			if err != nil {
				return nil, err
			}
			group.Lessons = append(group.Lessons, LessonEntry{l.ID, inBoth(script.Title), l.Source, l.Minutes})
		}
		c.Groups = append(c.Groups, group)
	}
	for _, claim := range course.Claims {
		entry := ClaimEntry{ID: claim.ID, Says: inBoth(claim.Says), Answer: claim.Answer, Because: inBoth(claim.Because), Lesson: claim.Lesson}
		if claim.Refused != "" {
			_, err := script.Parse("script", claim.Refused)
			entry.Refusal = words.Say("error.within", claim.Refused+"\n", phraseOf(err), "")
		}
		c.Claims = append(c.Claims, entry)
	}
	for _, id := range course.ChallengeIDs() {
		ch, err := course.FindChallenge(id)
		if err != nil {
			return nil, err
		}
		c.Challenges = append(c.Challenges, ChallengeEntry{
			id, inBoth(ch.Title), lessonStep(ch.Task), inBoth(ch.Hint), ch.Allowed, ch.Start.Recipe(), ch.Solution.Recipe(),
		})
	}
	return c, nil
}

// lessonSource returns the text of a built-in script, for a teacher to start from.
func (*Session) lessonSource(args struct{ ID string }) (any, error) {
	text, found := script.Source(args.ID)
	if !found {
		return nil, words.Say("course.error.lesson", trace.Clip(args.ID, shortText))
	}
	return text, nil
}

// Judgement is how an attempt at a challenge stands.
type Judgement struct {
	Standing course.Standing `json:"standing"`
	Reason   bothLanguages   `json:"reason"`
	Event    int             `json:"event"` // that meets the goal, or 0
	Time     trace.Time      `json:"time"`
}

// judgeChallenge judges a link, or without one the shown run up to the moment shown.
func (s *Session) judgeChallenge(args struct{ ID, Link string }) (any, error) {
	c, err := course.FindChallenge(args.ID)
	if err != nil {
		return nil, err
	}
	var o course.Outcome
	if args.Link != "" {
		o, err = c.JudgeLink(strings.TrimSpace(args.Link))
	} else {
		var r *Run
		if r, err = s.drivable(); err == nil {
			o, err = c.Judge(script.FromHistory("", r.settings, s.doneSoFar(r), s.now))
		}
	}
	return Judgement{o.Standing, inBoth(o.Reason), o.Event, o.Time}, err
}

// doneSoFar returns the actions of a live run up to the moment shown.
func (s *Session) doneSoFar(r *Run) []sim.Timed {
	return r.cluster.History()[:countThrough(r.actions, s.at)]
}
