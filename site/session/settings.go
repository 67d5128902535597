package session

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	_ = handle("settings", (*Session).describeSettings)
	_ = handle("configure", (*Session).configure)
)

// Setting is a setting of the shown run, for a form.
type Setting struct {
	Name    string       `json:"name"`
	Value   string       `json:"value"`
	Choices []string     `json:"choices"` // nil unless it is one of a few words
	Meaning words.Phrase `json:"meaning"`
	Live    bool         `json:"live"`
}

// settingsNow returns the settings in force at the moment shown.
func (s *Session) settingsNow() (sim.Settings, error) {
	r, err := s.drivable()
	if err != nil {
		return sim.Settings{}, err
	}
	settings := r.settings
	for _, n := range r.actions[:countThrough(r.actions, s.at)] {
		if words := strings.Fields(r.event(int(n)).Text); words[0] == "set" {
			err = settings.Configure(words...)
		}
	}
	return settings, err
}

// feltWith has the settings that any Raft accepts, and that change nothing without an ability.
var feltWith = map[string]sim.Ability{"disk": sim.CanSync, "drift": "lease"}

func (s *Session) describeSettings(struct{}) (any, error) {
	settings, err := s.settingsNow()
	if err != nil {
		return nil, err
	}
	var all []Setting
	profile := settings.Raft.Profile()
	for _, doc := range sim.SettingDocs() {
		if !profile.Can(doc.Needs) || !profile.Can(feltWith[doc.Name]) || profile.Fixed[doc.Name] != "" {
			continue
		}
		setting := Setting{doc.Name, settings.Value(doc.Name), nil, words.Say("setting." + doc.Name), doc.Live}
		if choices := strings.Split(doc.Values, ", "); slices.Contains(choices, setting.Value) {
			setting.Choices = slices.DeleteFunc(choices, func(choice string) bool { return !follows(settings, doc.Name, choice) })
		}
		all = append(all, setting)
	}
	return all, nil
}

// follows reports whether the Raft of some settings is able to follow one more.
func follows(settings sim.Settings, name, value string) bool {
	_, unable := errors.AsType[*sim.UnableError](cmp.Or(settings.Configure("set", name, value), settings.Validate()))
	return !unable
}

// configure changes settings, each given as its name and its value. If one of
// them cannot change during a run, a new branch starts from time 0.
func (s *Session) configure(args struct{ Changes [][2]string }) (any, error) {
	settings, err := s.settingsNow()
	if err != nil {
		return nil, err
	}
	var lines [][]string
	restart := false
	for _, change := range args.Changes {
		line, old := append([]string{"set", change[0]}, strings.Fields(change[1])...), settings.Value(change[0])
		if err := settings.Configure(line...); err != nil {
			return nil, words.Say("error.setting", change[0], err)
		}
		if settings.Value(change[0]) != old {
			lines = append(lines, line)
			restart = restart || slices.ContainsFunc(sim.SettingDocs(), func(d sim.SettingDoc) bool { return d.Name == change[0] && !d.Live })
		}
	}
	if !restart {
		for _, line := range lines {
			if _, err := s.act(struct{ Words []string }{line}); err != nil {
				return nil, err
			}
		}
		return Acted{}, nil
	}
	if err := s.roomForBranch(); err != nil {
		return nil, err
	}
	r, err := restarted(settings, nil)
	if err != nil {
		return nil, err
	}
	s.addBranch(r, nameForSettings(len(s.branches)+1, lines))
	s.seekTime(0)
	return Acted{Branched: true}, nil
}

// nameForSettings names a branch for the lines of "set" that made it, if they are few.
func nameForSettings(number int, lines [][]string) words.Phrase {
	if len(lines) > 4 {
		return words.Say("branch.restart", number)
	}
	var changes []string
	for _, line := range lines {
		changes = append(changes, trace.Clip(strings.Join(line[1:], " "), 2*shortText))
	}
	return words.Say("branch.settings", number, strings.Join(changes, ", "))
}
