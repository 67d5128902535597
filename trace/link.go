package trace

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"sort"
	"strings"

	"github.com/raft-playground/raft-playground/trace/words"
)

// Limits on a link. Its length is in characters, the page's address included.
const (
	// ShortLink is the length up to which a link holds the events unasked.
	ShortLink = 2_000
	// MaxLink is the length beyond which no link is made or opened.
	MaxLink = 32_000
	// MaxLinkEvents is the most events that a link's recipe may make. It bounds
	// the work that a click can ask of somebody else's browser.
	MaxLinkEvents = 600_000

	// maxLinkContent is the most bytes after decompression. A byte can become
	// 32 in memory, and a full link of a real run has a tenth of this.
	maxLinkContent = 1_000_000
	// maxHeldEvents is as many as a Writer can fit into that.
	maxHeldEvents = maxLinkContent / 5

	linkKey = "run="
)

// Link is a run and a moment in it, as the fragment of a URL carries them.
type Link struct {
	// Recipe makes the run again, and Fingerprint tells whether it did.
	Recipe      string
	Fingerprint uint32
	At          Position
	// Trace is the run itself, if the link holds its events.
	Trace *Trace
}

// Position is a moment of a run. It is not an event's number, because a later
// release may report more events for the same recipe.
type Position struct {
	Time Time
	// Pending is how many events of that very instant have yet to happen.
	Pending int
}

// PositionAfter returns the moment just after the first n events.
func (t *Trace) PositionAfter(n int) Position {
	var at Position
	if n > 0 {
		at.Time = t.TimeOf(n)
	}
	at.Pending = t.EventsBy(at) - n
	return at
}

// EventsBy returns how many events have happened at a moment.
func (t *Trace) EventsBy(at Position) int {
	n := sort.Search(t.length, func(i int) bool { return t.TimeOf(i+1) > at.Time })
	return max(n-at.Pending, 0)
}

// Link returns a link to the moment at of this run, for the page at base. It
// holds the events if they fit in ShortLink, if exact is set, or if there is no
// recipe to make them from.
func (t *Trace) Link(base string, at Position, exact bool) (string, error) {
	if t.length > MaxLinkEvents {
		return "", words.Say("link.many-events", t.length, MaxLinkEvents)
	}
	base, _, _ = strings.Cut(base, "#")
	base += "#" + linkKey
	l := Link{Recipe: t.Recipe, Fingerprint: t.Fingerprint(), At: at}
	exact = exact || t.Recipe == ""
	limit := ShortLink
	if exact {
		limit = MaxLink
	}
	whole, err := l.encode(t, limit-len(base))
	switch {
	case !errors.Is(err, errTooLong):
		return base + whole, err
	case exact:
		return "", words.Say("link.long-events", t.length, MaxLink)
	}
	short, err := l.encode(nil, MaxLink-len(base))
	if errors.Is(err, errTooLong) {
		return "", words.Say("link.long-actions", MaxLink)
	}
	return base + short, err
}

var errTooLong = errors.New("too long")

// capped is a writer that fails once it has been given more than room bytes.
type capped struct {
	w    io.Writer
	room int
}

func (c *capped) Write(p []byte) (int, error) {
	if c.room -= len(p); c.room < 0 {
		return 0, errTooLong
	}
	return c.w.Write(p)
}

func (l *Link) layout(c *codec) {
	c.text(&l.Recipe)
	number(c, &l.Fingerprint)
	number(c, &l.At.Time)
	number(c, &l.At.Pending)
}

// encode gives the deflated link record, followed by the trace file if there
// are events, then a checksum, in base64url.
func (l Link) encode(events *Trace, limit int) (string, error) {
	if events != nil {
		l.Recipe = "" // the file's header has it
	}
	var packed bytes.Buffer
	z, err := flate.NewWriter(&capped{&packed, base64.RawURLEncoding.DecodedLen(limit) - crc32.Size}, flate.BestCompression)
	if err != nil {
		return "", err
	}
	content := &capped{z, maxLinkContent}
	c := newEncoder(new(bytes.Buffer))
	if err = c.top(func() { number(c, new(Version)); l.layout(c) }); err == nil {
		_, err = c.out.WriteTo(content)
	}
	if err == nil && events != nil {
		err = events.Write(content)
	}
	if err = errors.Join(err, z.Close()); err != nil {
		return "", err
	}
	sealed := binary.BigEndian.AppendUint32(packed.Bytes(), crc32.ChecksumIEEE(packed.Bytes()))
	return base64.RawURLEncoding.EncodeToString(sealed), nil
}

// IsLink reports whether s is meant as a link, the fragment of one, or a text that holds one.
func IsLink(s string) bool {
	return strings.Contains(unwrapped(s), "#"+linkKey) || strings.HasPrefix(s, "http://") || strings.HasPrefix(s, "https://")
}

// ParseLink reads a link, or its fragment from the "#" on, wherever it is in s.
func ParseLink(s string) (*Link, error) {
	packed, err := findLink(s)
	if err != nil {
		return nil, err
	}
	content, err := unpack(packed)
	if err != nil {
		return nil, err
	}

	var (
		l       Link
		version uint64
		c       = newDecoder(content)
	)
	err = c.top(func() { number(c, &version); l.layout(c) })
	rest := bytes.NewReader(content[c.at:])
	switch {
	case version > Version:
		return nil, newerVersion(words.Say("kind.link"), version)
	case err != nil:
		return nil, words.Say("link.damaged", err)
	case version == 0:
		return nil, words.Say("link.no-version")
	case rest.Len() == 0 && l.Recipe == "":
		return nil, words.Say("link.empty")
	case rest.Len() == 0:
		return &l, nil
	}
	l.Trace = new(Trace)
	if err := Read(rest, heldEvents{l.Trace}); err != nil {
		return nil, words.Say("link.bad-events", err)
	}
	l.Recipe = l.Trace.Recipe
	return &l, nil
}

// heldEvents bounds the memory that a small link of well-compressed events can ask for.
type heldEvents struct{ *Trace }

func (h heldEvents) Add(e *Event) error {
	if h.length == maxHeldEvents {
		return LimitError(maxHeldEvents)
	}
	return h.Trace.Add(e)
}

func unpack(packed []byte) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(packed)), maxLinkContent+1))
	if err != nil {
		return nil, words.Say("link.damaged", err)
	}
	if len(content) > maxLinkContent {
		return nil, words.Say("link.large", maxLinkContent)
	}
	return content, nil
}
