package sim

import (
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

const messages = "FROM TO [TYPE [N|first|last]]"

var messageVerbs = []verb{
	{VerbDoc{"hold", messages, "the messages stop in the network until they are released", ""}, onMessages((*Cluster).hold)},
	{VerbDoc{"release", messages, "held messages continue, and arrive after one more delay", ""}, onMessages((*Cluster).release)},
	{VerbDoc{"deliver", messages, "the messages arrive now, held or not", ""}, onMessages((*Cluster).deliverNow)},
	{VerbDoc{"drop", messages, "the messages are lost", ""}, onMessages(func(c *Cluster, f *flight) bool {
		c.drop(f, "action")
		return true
	})},
	{VerbDoc{"duplicate", messages, "copies each message; the copy gets the next number, and is held if the original is", ""}, onMessages(func(c *Cluster, f *flight) bool {
		c.duplicate(f)
		return true
	})},
	{VerbDoc{"forge", "FROM TO TYPE TERM [after INDEX TERM] [commit INDEX] [put KEY VALUE]", "sends a message that FROM never sent; a forged reply reports success, up to the index given by `after`", CanForge}, parseForge},
}

// MessageTypes names the usual types of message, as scripts and traces do.
var MessageTypes = []string{
	trace.RequestVote, trace.RequestVoteReply, trace.PreVote, trace.PreVoteReply, trace.AppendEntries, trace.AppendEntriesReply,
	trace.InstallSnapshot, trace.InstallSnapshotReply, trace.TimeoutNow, trace.ClientRequest, trace.ClientReply,
}

// MessageType reads a type of message: a usual one, or one that the Raft may have.
func (w *Words) MessageType() string {
	isUsual := slices.ContainsFunc(MessageTypes, func(t string) bool { return strings.EqualFold(t, w.Peek()) })
	if isUsual || w.profile != nil && !w.profile.AnyMessageType {
		return MessageTypes[w.Pick(words.Say("kind.message"), MessageTypes)]
	}
	w.messageType = w.Text(words.Say("expected.message-type"))
	return w.messageType
}

// NameMessage returns the words by which an action names exactly this message.
func NameMessage(m *trace.Message) []string {
	name := func(id trace.NodeID) string {
		if id == 0 {
			return m.Client
		}
		return endpoint(id).String()
	}
	return []string{name(m.From), name(m.To), m.Type, decimal(m.Ordinal)}
}

// end reads a node, a client, or "*" for any node.
func (w *Words) end() func(*Cluster) func(endpoint) bool {
	if _, isClient := Numbered(w.Peek(), 'C', MaxClients); isClient {
		client := clientEndpoint(w.client())
		return func(*Cluster) func(endpoint) bool { return func(e endpoint) bool { return e == client } }
	}
	nodes := w.nodes()
	return func(c *Cluster) func(endpoint) bool {
		set := nodes(c)
		return func(e endpoint) bool { return !e.isClient() && set.Has(trace.NodeID(e)) }
	}
}

// selection reads which of the messages under way are meant: all between two
// ends, or those of a type, or one of them by its ordinal or its age.
func (w *Words) selection() func(*Cluster) []*flight {
	from, to := w.end(), w.end()
	messageType, ordinal := "", uint64(0)
	if w.More() {
		messageType = w.MessageType()
	}
	first := w.Accept("first")
	last := !first && w.Accept("last")
	if !first && !last && w.More() {
		ordinal = w.Number(1, MaxEvents)
	}
	return func(c *Cluster) (found []*flight) {
		isFrom, isTo := from(c), to(c)
		c.Spend(int(c.net.underWay))
		for f := c.net.first; f != nil; f = f.next {
			if isFrom(f.from) && isTo(f.to) && (messageType == "" || strings.EqualFold(messageType, f.shown.Type)) && (ordinal == 0 || ordinal == f.shown.Ordinal) {
				found = append(found, f)
			}
		}
		switch {
		case first && len(found) > 0:
			return found[:1]
		case last && len(found) > 0:
			return found[len(found)-1:]
		}
		return found
	}
}

func onMessages(do func(*Cluster, *flight) bool) func(*Words) effect {
	return func(w *Words) effect {
		selection := w.selection()
		return func(c *Cluster) (applied bool) {
			for _, f := range selection(c) {
				applied = c.err == nil && do(c, f) || applied
			}
			return applied
		}
	}
}

// forger is the client in whose name forged entries are written.
const forger = MaxClients + 1

func parseForge(w *Words) effect {
	from, to := w.Node(), w.Node()
	forgeable := []string{trace.RequestVote, trace.RequestVoteReply, trace.AppendEntries, trace.AppendEntriesReply, trace.TimeoutNow}
	f := &Forgery{Type: forgeable[w.OneOf(forgeable...)], Term: w.Number(1, 1<<32)}
	if w.Accept("after") {
		f.Index, f.IndexTerm = w.Number(0, 1<<32), w.Number(0, 1<<32)
	}
	if f.Type == trace.AppendEntries && w.Accept("commit") {
		f.Commit = w.Number(0, 1<<32)
	}
	if f.Type == trace.AppendEntries && w.Accept("put") {
		f.Put = &Request{Client: forger, Seq: f.Index + 1, Kind: trace.OpPut, Key: w.Text(words.Say("expected.key")), Value: w.Text(words.Say("expected.value"))}
	}
	return func(c *Cluster) bool {
		return from != to && int(max(from, to)) <= len(c.hosts) && c.hosts[from-1].replica.Obey(&Order{Kind: Forge, Target: to, Forgery: f})
	}
}
