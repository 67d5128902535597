package trace

// The message types that checks and views understand. A trace may use others.
const (
	RequestVote          = "RequestVote"
	RequestVoteReply     = "RequestVoteReply"
	PreVote              = "PreVote"
	PreVoteReply         = "PreVoteReply"
	AppendEntries        = "AppendEntries"
	AppendEntriesReply   = "AppendEntriesReply"
	InstallSnapshot      = "InstallSnapshot"
	InstallSnapshotReply = "InstallSnapshotReply"
	TimeoutNow           = "TimeoutNow"
	ClientRequest        = "ClientRequest"
	ClientReply          = "ClientReply"
)

// Message is one message on the network. A Send or a Duplicate introduces it,
// at most one Deliver or Drop ends it, and all its events share the pointer.
type Message struct {
	ID     uint64 // unique among the messages under way; not 0
	CopyOf uint64 // for a duplicate, the ID of the original

	Client   string
	From, To NodeID // 0 stands for Client

	// OK says that a reply grants the vote, accepts the entries, completes the
	// snapshot, or answers the client.
	OK bool
	// Forged marks a message that its supposed sender never sent.
	Forged bool

	Type string
	// Term is the sender's term, except in a PreVote and in its grant, which
	// name the term that the candidate would enter.
	Term uint64
	// Index is the point acknowledged by an OK AppendEntriesReply or
	// InstallSnapshotReply; the previous index of an AppendEntries or of the one
	// that a reply rejects; or the last index of the snapshot in an InstallSnapshot.
	Index   uint64
	Entries uint64 // how many an AppendEntries carries

	Ordinal uint64 // its number among those of this sender, receiver and type; 0 if unknown
	Bytes   uint64 // its size; 0 if unknown
	Due     Time   // when it will arrive if left alone; 0 if unknown
	Fields  []Field
}
