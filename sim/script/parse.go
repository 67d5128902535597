package script

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/google/shlex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/trace/words"
)

// MaxScript is the most bytes in a script.
const MaxScript = 4 << 20

// Error is something wrong at a line of a script.
type Error struct {
	Name string
	Line int // 0 if it concerns no one line
	Err  error
}

func (e *Error) Error() string {
	switch {
	case e.Line == 0 && e.Name == "":
		return e.Err.Error()
	case e.Line == 0:
		return fmt.Sprintf("%s: %v", e.Name, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.Name, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// Read parses a script file.
func Read(raft sim.Raft, name string, r io.Reader) (*Script, error) {
	text, err := ReadText(name, r)
	if err != nil {
		return nil, err
	}
	return ParseFor(raft, name, text)
}

// ReadText returns the text of a script file, which is in UTF-8 or, with a byte-order mark, UTF-16.
func ReadText(name string, r io.Reader) (string, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())), MaxScript+1))
	if err != nil {
		return "", &Error{name, 0, err}
	}
	return string(text), nil
}

// Resembles reports whether the first line of a text that is no comment starts as a line of script does.
func Resembles(r io.Reader) bool {
	text, _ := ReadText("", io.LimitReader(r, 64<<10)) // what cannot be read resembles nothing
	for line := range strings.Lines(lineEnds.Replace(text)) {
		if fields := strings.FieldsFunc(strings.ToLower(line), sim.IsSpace); len(fields) > 0 && fields[0][0] != '#' {
			isVerb := slices.ContainsFunc(sim.VerbDocs(), func(v sim.VerbDoc) bool { return v.Name == fields[0] })
			return isVerb || new(Script).isSetup(fields[0]) || drivers[fields[0]] != nil || observers[fields[0]] != nil
		}
	}
	return false
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Parse reads a script for our own Raft. One of version 1 comes back Narrowed. An error is an *Error.
func Parse(name, text string) (*Script, error) { return ParseFor(core.Raft, name, text) }

// ParseFor is Parse for any Raft. It refuses a line that asks for what that cannot do.
func ParseFor(raft sim.Raft, name, text string) (*Script, error) {
	plain := withPlainSpaces(text)
	s, err := parse(raft, name, plain, 0)
	// A no-break space may also be part of a value that has no quotes.
	if err != nil && plain != text {
		if literal, literalErr := parse(raft, name, text, 0); literalErr == nil {
			s, err = literal, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return s.Narrowed(sim.Limits{})
}

// ParseLiteral reads a script that a program wrote, such as a recipe. Only spaces
// and tabs separate its words, so any other space is part of a value. It plays
// nothing, so a script of version 1 has all of that version's bugs.
func ParseLiteral(name, text string) (*Script, error) { return parse(core.Raft, name, text, 0) }

func parse(raft sim.Raft, name, text string, version uint64) (*Script, error) {
	if len(text) > MaxScript {
		return nil, &Error{name, 0, words.Say("script.long", MaxScript)}
	}
	s := &Script{Name: name, Settings: sim.Defaults(raft), variant: asWritten, source: text, version: version}
	lastSetup, set, split := 0, map[string]bool{}, newSplitter()
	for i, line := range strings.Split(lineEnds.Replace(text), "\n") {
		fields, err := split(line)
		switch {
		case err != nil:
			err = words.Say("syntax.quote")
		case len(fields) == 0:
		case s.isSetup(fields[0]):
			lastSetup, err = i+1, s.parseSetup(fields, set)
		default:
			err = s.parseStep(i+1, fields)
		}
		if err != nil {
			return nil, &Error{name, i + 1, err}
		}
	}
	if lastSetup == 0 && len(s.Steps) == 0 {
		return nil, &Error{name, 0, words.Say("script.empty")}
	}
	if err := s.migrate(set); err != nil {
		return nil, &Error{name, 0, err}
	}
	// Settings may come in any order, so what they mean together is judged last.
	if _, err := s.With(); err != nil {
		return nil, &Error{name, lastSetup, err}
	}
	return s, nil
}

// newSplitter returns shlex.Split, without its cost of a new lexer for each line.
func newSplitter() func(line string) ([]string, error) {
	var in strings.Reader
	lexer := shlex.NewLexer(&in)
	return func(line string) (fields []string, err error) {
		for in.Reset(line); ; {
			word, err := lexer.Next()
			if errors.Is(err, io.EOF) {
				return fields, nil
			} else if err != nil {
				return nil, err
			}
			fields = append(fields, word)
		}
	}
}

// isSetup reports whether a line that starts with this word belongs to the
// set-up. After the first step, "set" is an action.
func (s *Script) isSetup(word string) bool {
	switch strings.ToLower(word) {
	case "version", "title", "contrast", "break", "start":
		return true
	}
	return strings.EqualFold(word, "set") && len(s.Steps) == 0
}

// parseSetup notes in set the name of a setting that the line sets.
func (s *Script) parseSetup(fields []string, set map[string]bool) error {
	if len(s.Steps) > 0 {
		return words.Say("syntax.late-setup", strconv.Quote(fields[0]), s.Steps[0].Line)
	}
	w := sim.NewWords(fields)
	switch {
	case w.Accept("version"):
		return s.readVersion(w)
	case w.Accept("title"):
		s.Title = readText(w)
		return w.End()
	case w.Accept("contrast"):
		s.Contrast = append(s.Contrast, fields[1:])
		return new(sim.Defaults(s.Settings.Raft)).Configure(fields[1:]...)
	case w.Accept("set"):
		set[strings.ToLower(w.Peek())] = true
	}
	return s.Settings.Configure(fields...)
}

func (s *Script) parseStep(line int, fields []string) error {
	w := sim.NewWords(fields).For(s.Settings.Raft)
	step := Step{Line: line, Text: sim.Quote(fields...), in: asWritten | contrasted}
	guarded := true
	switch {
	case w.Accept("normally"):
		step.in = asWritten
	case w.Accept("otherwise"):
		step.in = contrasted
	default:
		guarded = false
	}
	if guarded && len(s.Contrast) == 0 {
		return words.Say("syntax.no-contrast", strconv.Quote(fields[0]))
	}

	keyword := strings.ToLower(w.Peek())
	switch {
	case observers[keyword] != nil:
		w.Accept(keyword)
		step.judges, step.narrates = keyword == "expect" && strings.EqualFold(w.Peek(), "violated"), keyword == "say" || keyword == "ask"
		step.play = observers[keyword](w)
	case guarded:
		return words.Say("syntax.guard", strconv.Quote(fields[0]))
	case drivers[keyword] != nil:
		w.Accept(keyword)
		step.play, step.drives = drivers[keyword](w), true
		step.waits = keyword == "until"
	default:
		step.play, step.drives = readAction(w), true
		// A recipe leaves out the lines before this one that only observe. It must not
		// then be taken for set-up.
		if keyword == "set" && !slices.ContainsFunc(s.Steps, func(s Step) bool { return s.drives }) {
			step.Text = "at 0ms " + step.Text
		}
	}
	if guarded {
		fields = fields[1:]
	}
	if w.End() == nil {
		step.examine(fields)
	}
	s.Steps = append(s.Steps, step)
	return w.End()
}

// statement reads the rest of a line, and returns what playing it does.
type statement func(*sim.Words) func(*Player) error

var (
	// drivers let time pass.
	drivers = map[string]statement{"at": readAt, "wait": readWait, "settle": readSettle, "until": readUntil}
	// observers leave the run as it is.
	observers = map[string]statement{
		"expect": readExpect, "measure": readMeasure, "keep": readKeep,
		"say": readSay, "ask": readSay, "explain": readExplain, "right": choice(true), "wrong": choice(false),
		"point": readPoint, "row": readRow, "caption": readCaption, "label": readLabel,
	}
)
