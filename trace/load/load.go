// Package load reads a trace in whatever form it comes, telling the formats apart
// by content. The CLI and the page both go through it, so they give the same
// messages. It opens no file and knows no Raft.
package load

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Limits on the input.
const (
	// MaxBytes is the default limit on the size of one input after decompression.
	MaxBytes = 2 << 30
	// MaxLine is the longest line of text, in bytes.
	MaxLine = text.MaxLine
	// MaxNesting is how deep the values on a line may nest.
	MaxNesting = text.MaxNesting
	// MaxFiles is the most inputs that Merge takes.
	MaxFiles = 256
)

// Format is the form that an input had.
type Format string

// The formats.
const (
	FormatFile  Format = "msgpack"
	FormatJSONL Format = "jsonl"
	FormatEtcd  Format = "etcd"
	FormatLink  Format = "link"
	// FormatGoTest is the output of go test with a failure and no events.
	FormatGoTest Format = "gotest"
)

// Options configure loading. The zero value does for all but a link without events.
type Options struct {
	// Replay runs a recipe.
	Replay func(recipe string) (*trace.Trace, error)
	// Original, if set, gives a recipe's run with the events that its own release
	// reported, or nil if Replay gives those. A link's moment is counted in them.
	Original func(recipe string) *trace.Trace
	// Examine, if set, may add to the header of the nth recorded run that has a recipe.
	Examine func(h *trace.Header, nth int)
	// MaxBytes limits the size of an input after decompression; 0 means the constant.
	MaxBytes int64
}

// What was passed over in an input.
type (
	// Omission is one kind of thing that was passed over, with its count and first places.
	Omission = text.Omission
	// Omissions lists them in the order in which each was first met.
	Omissions = text.Omissions
	// Place is a line of a file.
	Place = text.Place
)

// Info tells how an input was read. It is filled in as far as reading got, even
// after an error.
type Info struct {
	Format  Format
	Gzipped bool
	// Lines counts the lines of text. Skipped counts those among them that are
	// other output, blank ones aside, and Stale those of killed instances.
	Lines, Skipped, Stale int
	// Omissions names all that was passed over.
	Omissions Omissions
	// At is the moment that a link points to.
	At trace.Position
	// Sound says that the events which the sink received are true to the input
	// even if an error followed, so that a violation among them may be reported.
	// That holds for text, and not for a damaged trace file or gzip stream.
	Sound bool
}

// Input is something to read, with the name by which messages call it.
type Input struct {
	Name string
	io.Reader
}

// Read streams the runs of one input into sink. An error names the input, and
// the line if there is one. An input with neither events nor a failed test is an error.
func Read(name string, r io.Reader, sink trace.Sink, opts Options) (Info, error) {
	src, err := open(Input{name, r}, opts)
	if err != nil {
		return Info{}, err
	}
	if !src.isFile {
		return readText([]*source{src}, sink, opts)
	}
	info := Info{Format: FormatFile, Gzipped: src.gzipped}
	if err := trace.Read(src, &examiner{Sink: sink, opts: opts}); err != nil {
		return info, fmt.Errorf("%s: %w", name, cmp.Or(src.damage, err))
	}
	info.Sound = true
	return info, nil
}

// Merge reads text inputs, such as one for each node, as one run in the order
// of their times.
func Merge(inputs []Input, sink trace.Sink, opts Options) (Info, error) {
	if len(inputs) == 0 || len(inputs) > MaxFiles {
		return Info{}, words.Say("load.merge.count", len(inputs), MaxFiles)
	}
	var sources []*source
	for _, in := range inputs {
		src, err := open(in, opts)
		if err != nil {
			return Info{}, err
		}
		if src.isFile {
			return Info{}, words.Say("load.merge.file", in.Name)
		}
		sources = append(sources, src)
	}
	return readText(sources, sink, opts)
}

// Link returns the run that a share link holds or describes, and its moment.
func Link(link string, opts Options) (*trace.Trace, trace.Position, error) {
	l, err := trace.ParseLink(link)
	if err != nil {
		return nil, trace.Position{}, err
	}
	if l.Trace != nil {
		(&examiner{opts: opts}).examine(&l.Trace.Header)
		return l.Trace, l.At, nil
	}
	if opts.Replay == nil {
		return nil, l.At, words.Say("link.no-simulator")
	}
	t, err := opts.Replay(l.Recipe)
	switch {
	case err != nil:
		return nil, l.At, words.Say("link.bad-recipe", err)
	case t.Fingerprint() != l.Fingerprint:
		return nil, l.At, ErrDifferentRun
	}
	if l.At.Pending > 0 && opts.Original != nil {
		if original := opts.Original(l.Recipe); original != nil {
			l.At.Pending = t.EventsBy(trace.Position{Time: l.At.Time}) - t.Counterpart(original, original.EventsBy(l.At))
		}
	}
	return t, l.At, nil
}

// examiner is a Sink that gives headers to Options.Examine first.
type examiner struct {
	trace.Sink
	opts Options
	runs int
}

func (x *examiner) Begin(h trace.Header) error {
	x.examine(&h)
	return x.Sink.Begin(h)
}

func (x *examiner) examine(h *trace.Header) {
	if h.Recipe != "" && x.opts.Examine != nil {
		x.runs++
		x.opts.Examine(h, x.runs)
	}
}

// ErrDifferentRun says that a link's recipe does not give the run that was shared.
var ErrDifferentRun = words.Say("link.other-run")

// source is an input after decompression.
type source struct {
	Input
	gzipped, isFile bool
	limit, read     int64
	damage          error // what is wrong with the gzip stream
}

func open(in Input, opts Options) (*source, error) {
	src := &source{Input: in, limit: cmp.Or(opts.MaxBytes, MaxBytes)}
	if file, ok := in.Reader.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > src.limit {
			return nil, words.Say("load.large", in.Name, src.limit)
		}
	}
	buffered := bufio.NewReaderSize(in.Reader, 64<<10)
	if isPage(buffered) {
		packed, err := packedTrace(buffered)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", in.Name, err)
		}
		buffered = bufio.NewReader(packed)
	}
	start, err := buffered.Peek(sniff)
	if src.gzipped = len(start) >= 2 && start[0] == 0x1f && start[1] == 0x8b; src.gzipped {
		var z *gzip.Reader
		if z, err = gzip.NewReader(buffered); err == nil {
			buffered = bufio.NewReader(z)
			start, err = buffered.Peek(sniff)
		}
	}
	switch err = src.explain(err); {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, fmt.Errorf("%s: %w", in.Name, err)
	case len(start) == 0:
		return nil, words.Say("load.empty", in.Name)
	}
	if err := refusePacked(start, src.gzipped); err != nil {
		return nil, fmt.Errorf("%s: %w", in.Name, err)
	}
	src.Reader, src.isFile = buffered, trace.IsFile(start)
	return src, nil
}

func (s *source) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p)
	if s.read += int64(n); s.read > s.limit {
		return 0, words.Say("load.large-unpacked", s.limit)
	}
	return n, s.explain(err)
}

func (s *source) explain(err error) error {
	if err != nil && s.gzipped && !errors.Is(err, io.EOF) {
		s.damage = words.Say("load.gzip", err.Error())
		return s.damage
	}
	return err
}
