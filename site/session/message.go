package session

import (
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
)

// MessageView is a message on its way. From or To is 0 for a client.
type MessageView struct {
	Event  int    `json:"event"` // the one that sent it
	From   int    `json:"from"`
	To     int    `json:"to"`
	Client string `json:"client,omitempty"`
	Type   string `json:"type"`
	Term   uint64 `json:"term"`
	Label  string `json:"label,omitempty"` // none for a heartbeat and its reply
	Reply  bool   `json:"reply,omitempty"`
	State  string `json:"state,omitempty" enum:"held,lost,unknown"`
	// It is the share Along of its way at the time Since, and arrives at Due.
	// For one that is lost, Due is when it fades from the picture.
	Along float32    `json:"along"`
	Since trace.Time `json:"since"`
	Due   trace.Time `json:"due"`
}

func (r *Run) messageView(f *flight) MessageView {
	msg := f.msg
	v := MessageView{
		Event: int(f.sent), From: int(msg.From), To: int(msg.To), Client: msg.Client, Type: trace.Clip(msg.Type, shortText), Term: msg.Term,
		Label: r.messageLabel(int(f.sent)), Reply: strings.HasSuffix(msg.Type, "Reply"),
		Along: f.from, Since: r.timeOf(int(f.since)), Due: f.due,
	}
	switch end := r.partner(int(f.sent)); {
	case f.lost:
		v.State, v.Due = "lost", v.Since+lostShown
	case f.held:
		v.State = "held"
	case f.due != 0:
	case end != 0:
		v.Due = r.timeOf(end)
	default:
		// Nothing says that it ever arrived, so it gets half way.
		v.State, v.Along, v.Due = "unknown", 0.5, v.Since+lostShown
	}
	return v
}

// messageLabel says in a few characters what the message of an event carries.
func (r *Run) messageLabel(sent int) string {
	e := r.event(sent)
	msg, number := e.Msg, func(n uint64) string { return strconv.FormatUint(n, 10) }
	if !r.header.Facts.Has(trace.FactMessages) && msg.Term == 0 {
		return initials(msg.Type)
	}
	switch msg.Type {
	case trace.RequestVote:
		return "vote?"
	case trace.PreVote:
		return "pre?"
	case trace.TimeoutNow:
		return "go"
	case trace.InstallSnapshot:
		if msg.Index == 0 { // the trace does not give it
			return "▣"
		}
		return "▣" + number(msg.Index)
	case trace.ClientRequest:
		return trace.Clip(field(msg.Fields, "op"), 10)
	}
	switch {
	case !r.header.Facts.Has(trace.FactMessages):
		return initials(msg.Type)
	case msg.Type == trace.AppendEntries && msg.Entries > 1:
		return "+" + number(msg.Index+1) + "–" + number(msg.Index+msg.Entries)
	case msg.Type == trace.AppendEntries && msg.Entries == 1:
		return "+" + number(msg.Index+1)
	case msg.Type == trace.AppendEntries, msg.Type == trace.AppendEntriesReply && msg.OK && r.answersHeartbeat(e):
		return ""
	case msg.Type == trace.InstallSnapshotReply && !msg.OK:
		return "…"
	case msg.Type == trace.ClientReply && !msg.OK && field(msg.Fields, "leader") != "none":
		return "→" + field(msg.Fields, "leader")
	case !msg.OK:
		return "✗"
	case msg.Type == trace.AppendEntriesReply || msg.Type == trace.InstallSnapshotReply:
		return "✓" + number(msg.Index)
	}
	return "✓" + trace.Clip(field(msg.Fields, "value"), 8)
}

func (r *Run) answersHeartbeat(reply *trace.Event) bool {
	for e := reply; e.Cause != 0 && e.Node == reply.Node; {
		if e = r.event(e.Cause); e.Kind == trace.Deliver {
			return e.Msg.Type == trace.AppendEntries && e.Msg.Entries == 0
		}
	}
	return false
}

// initials shortens the type of a message: "AppendEntries" to "AE".
func initials(name string) string {
	capitals := strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r
		}
		return -1
	}, name)
	if capitals == "" {
		return trace.Clip(name, 6)
	}
	return trace.Clip(capitals, 6)
}

func field(fields []trace.Field, name string) string {
	value, _ := trace.Lookup(fields, name)
	return value
}
