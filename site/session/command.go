// Package session is everything that the page computes: runs and their
// branches, the moment that is shown, frames, and the answers to "why?". It
// learns of a cluster from events alone, and knows nothing of the browser.
//
// The page talks to a [Session] in commands. A file adds its own with
//
//	var _ = handle("name", func(s *Session, args struct{ ID string }) (any, error) { … })
package session

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace/verify"
	"github.com/raft-playground/raft-playground/trace/words"
)

//go:generate go run ../typedefs ../static/types.js

var commands = map[string]func(s *Session, args []byte) (any, error){}

// handle adds a command. Its arguments and its result travel as JSON, except
// that a result of type []byte is handed over as it is.
func handle[Args any](name string, do func(*Session, Args) (any, error)) struct{} {
	if commands[name] != nil {
		panic("two commands are named " + name)
	}
	commands[name] = func(s *Session, text []byte) (any, error) {
		var args Args
		if err := json.Unmarshal(text, &args); err != nil {
			return nil, fmt.Errorf("the arguments of %s: %w", name, err)
		}
		return do(s, args)
	}
	return struct{}{}
}

// workingCommands make a session the reader's own work.
var workingCommands = []string{"act", "chaos", "configure"}

type reply struct {
	Result any      `json:"result,omitempty"`
	Error  *failure `json:"error,omitempty"`
}

type failure struct {
	Message string       `json:"message"`
	Text    words.Phrase `json:"text,omitzero"`  // the same, for the page to translate
	Line    int          `json:"line,omitempty"` // of a script
}

// Call carries out a command, which may come with a file to read. It
// returns either a file or JSON: {"result": …} or {"error": …}.
func (s *Session) Call(name string, args []byte, input io.Reader) (answer, file []byte) {
	var r reply
	err := fmt.Errorf("there is no command %q", name)
	if refused := s.admit(name); refused != nil {
		err = refused
	} else if do := commands[name]; do != nil {
		defer s.releaseUnseen()
		s.input = input
		r.Result, err = do(s, args)
		s.input = nil
		s.worked = s.worked || err == nil && slices.Contains(workingCommands, name)
	}
	if file, ok := r.Result.([]byte); ok && err == nil {
		return nil, file
	}
	if err == nil {
		if answer, err = json.Marshal(r); err == nil {
			return answer, nil
		}
	}
	answer, _ = json.Marshal(reply{Error: new(failureOf(err))}) // strings and numbers cannot fail
	return answer, nil
}

func failureOf(err error) failure {
	f := failure{Message: err.Error(), Text: phraseOf(err)}
	if at, ok := errors.AsType[*script.Error](err); ok {
		f.Line = at.Line
	}
	return f
}

// phraseOf words an error so that the page can translate it. What wraps a sentence
// of the catalogue, such as the name of a file and a line, stays as it is.
func phraseOf(err error) words.Phrase {
	if unable, ok := errors.AsType[*sim.UnableError](err); ok {
		return refusal(unable)
	}
	if read, ok := errors.AsType[*verify.ReadError](err); ok {
		text := phraseOf(read.Err)
		for _, o := range read.PassedOver {
			text = words.Say("error.within", text, "\n", words.Say("error.passed-over", words.Say("report.lines", o.Numbers(), len(o.Places)), o.Text))
		}
		return text
	}
	p, found := errors.AsType[words.Phrase](err)
	before, after, within := strings.Cut(err.Error(), p.String())
	switch {
	case !found || !within:
		return words.Say("error.within", err.Error(), "", "")
	case before+after == "":
		return p
	}
	return words.Say("error.within", before, p, after)
}

// The command "memory" gives the bytes that Go has taken from its host.
var _ = handle("memory", func(*Session, struct{}) (any, error) {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.Sys, nil
})

// report tells the page how far a long command has come.
func (s *Session) report(progress any) {
	if text, err := json.Marshal(progress); err == nil {
		s.progress(text)
	}
}
