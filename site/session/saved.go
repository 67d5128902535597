package session

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var _ = handle("restore", (*Session).restore)

// Saved is a session, but for the events of a run that came from a file.
type Saved struct {
	// Branches has no recipe for the run of the file.
	Branches []*branch  `json:"branches" js:"nonnull"`
	Current  int        `json:"current"`
	Compared int        `json:"compared"`
	At       int        `json:"at"`
	Now      trace.Time `json:"now"`
	End      trace.Time `json:"end"`
	Chaos    bool       `json:"chaos"`
	// Program says that the recipes are scripts for a program, and no runs of our Raft.
	Program bool `json:"program,omitempty"`

	// Untouched says that the reader has neither written the script nor done anything to the run.
	Untouched bool `json:"untouched,omitempty"`
	// ID is the same for two sessions that differ only in how far they were played.
	ID string `json:"id,omitempty"`
	// Latest has the last few actions of the shown run, to know it by.
	Latest []string `json:"latest,omitempty"`
}

// branchName is a phrase as browsers have stored it, so its form cannot change.
type branchName struct {
	Key  string            `json:"key"`
	Args map[string]string `json:"args,omitempty"`
}

// captionKey names a branch by a lesson's own words, which are the values "en" and "zh".
const captionKey = "course.caption"

func nameOf(p words.Phrase) branchName {
	name := branchName{p.ID, map[string]string{}}
	for _, arg := range p.Args {
		name.Args[arg.Name] = arg.Value
	}
	return name
}

func (n branchName) phrase() words.Phrase {
	p := words.Phrase{Wording: cmp.Or(words.Find(n.Key), &words.Wording{ID: n.Key, English: "{en}"})}
	for _, name := range slices.Sorted(maps.Keys(n.Args)) {
		p.Args = append(p.Args, words.Arg{Name: name, Value: n.Args[name]})
	}
	return p
}

func (s *Session) save() *Saved {
	for _, b := range s.branches {
		if b.run != nil && s.program != nil {
			b.Recipe = b.run.script().Plain()
		} else if b.run != nil && b.run.cluster != nil {
			b.Recipe = b.run.recipe()
		}
	}
	info := s.runInfo()
	r := s.run()
	saved := &Saved{
		Branches: s.branches, Current: info.Current, Compared: info.Compared, At: s.at, Now: s.now, End: r.end(),
		Chaos: s.chaos != nil, Program: s.program != nil, Untouched: !s.worked, ID: s.id(),
	}
	for _, n := range r.actions[max(len(r.actions)-4, 0):] {
		saved.Latest = append(saved.Latest, trace.Clip(r.event(int(n)).Text, 2*shortText))
	}
	return saved
}

func (s *Session) id() string {
	sum := fnv.New64a()
	for _, b := range s.branches {
		recipe := b.Recipe
		// A last line of "at" and a time only says how far the run went.
		if i := strings.LastIndex(recipe, "\nat "); i >= 0 && len(strings.Fields(recipe[i:])) == 2 {
			recipe = recipe[:i+1]
		}
		fmt.Fprint(sum, recipe, "\x00", b.Script, "\x00")
	}
	return strconv.FormatUint(sum.Sum64(), 36)
}

// restore brings a session back. The file, if it had one, has been opened again.
// The moment may lie beyond the saved recipe, since the run went on by itself.
func (s *Session) restore(saved Saved) (any, error) {
	if saved.Program != (s.program != nil) {
		return nil, words.Say("error.other-raft")
	}
	next := &Session{program: s.program, branches: saved.Branches, progress: s.progress, version: s.version, worked: !saved.Untouched}
	var original *trace.Trace
	for i, b := range next.branches {
		if b == nil || b.Name.Key == "" || saved.Program && b.Recipe == "" {
			return nil, words.Say("error.no-branch")
		}
		if b.Recipe == "" && s.current != nil {
			b.run = s.run()
		}
		// An earlier release's run is the same only as far as its recipe goes.
		if i == saved.Current && b.Recipe != "" && !saved.Program {
			whole := b.Recipe + "\nat " + saved.End.String()
			if original = script.Original(whole); original != nil {
				b.Recipe = whole
			}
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
	if original != nil {
		saved.At = next.run().events.Counterpart(original, saved.At)
	}
	next.seekMoment(saved.At, saved.Now)
	*s = *next
	return s.setChaos(struct{ On bool }{saved.Chaos})
}
