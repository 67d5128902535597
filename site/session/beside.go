package session

// This file puts the second run of a comparison into a link, in fields that
// follow the first. A reader that knows nothing of them still gets the first run.

import (
	"encoding/json"
	"net/url"
	"strings"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/words"
)

const (
	runField    = "#run="
	besideField = "&beside="
	namesField  = "&names="
)

// besideFields returns what a link needs for the compared run, or "" if there is none.
// That run is a branch, so it must have a recipe.
func (s *Session) besideFields() (string, error) {
	if s.compared == nil || s.compared.run.recipe() == "" {
		return "", nil
	}
	link, err := script.Link(s.compared.run.Trace(), "", trace.Position{}, false)
	if err != nil {
		return "", err
	}
	names, err := json.Marshal([2]branchName{s.current.Name, s.compared.Name})
	return besideField + strings.TrimPrefix(link, runField) + namesField + url.QueryEscape(string(names)), err
}

// besideOf returns the second run of a link and the names of both, or nil if it has only one.
func besideOf(link string) (r *Run, names [2]branchName, err error) {
	_, rest, found := strings.Cut(link, besideField)
	if !found {
		return nil, names, nil
	}
	l, err := trace.ParseLink(runField + rest)
	if err == nil {
		r, err = replay(l.Recipe, script.LinkLimits)
	}
	if err != nil {
		return nil, names, err
	}
	if r.events.Fingerprint() != l.Fingerprint {
		return nil, names, load.ErrDifferentRun
	}
	// Names that a mail program has damaged are no reason to refuse the runs.
	fields, _ := url.ParseQuery(strings.Join(strings.Fields(rest), ""))
	if json.Unmarshal([]byte(fields.Get("names")), &names) != nil || names[0].Key == "" || names[1].Key == "" {
		names = [2]branchName{nameOf(words.Say("branch.main")), nameOf(words.Say("branch.contrast"))}
	}
	return r, names, nil
}
