package session

import (
	"fmt"
	"slices"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/verify"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Selection is the thing in the picture that the reader asks about.
type Selection struct {
	Kind  string `json:"kind,omitempty" enum:"node,entry,message,event,check,client,link,run"`
	Node  int    `json:"node,omitempty"`  // of a node or an entry; the sender on a link
	Peer  int    `json:"peer,omitempty"`  // the receiver on a link
	Index uint64 `json:"index,omitempty"` // of an entry
	Event int    `json:"event,omitempty"` // of an event; the one that sent a message
	ID    string `json:"id,omitempty"`    // of a check or a client
}

// Why is the answer to a question about a run.
type Why struct {
	Title words.Phrase   `json:"title"`
	Lines []words.Phrase `json:"lines,omitzero"`
	Alarm bool           `json:"alarm,omitempty"`
	// Stderr is the end of what a program that failed has printed there.
	Stderr []string `json:"stderr,omitempty"`
	// Chips has a yes or no for each node that counts.
	Chips  []Chip  `json:"chips,omitempty"`
	Tables []Table `json:"tables,omitempty"`
	// Steps are earlier events, under the heading StepsTitle.
	StepsTitle words.Phrase `json:"stepsTitle,omitzero"`
	Steps      []Step       `json:"steps,omitempty"`
	Ops        []Op         `json:"ops,omitempty"`
	Section    string       `json:"section,omitempty"`
	// Event is the one whose causes can be shown, or 0.
	Event int `json:"event,omitempty"`
	// Nodes and Index are the place in the logs that it concerns.
	Nodes []int  `json:"nodes,omitempty"`
	Index uint64 `json:"index,omitempty"`
	// Quote is the tester's own lines, Items a list of things with their places,
	// and Parts further answers under titles of their own.
	Quote []verify.TestLine `json:"quote,omitempty"`
	Items [][2]words.Phrase `json:"items,omitzero"`
	Parts []*Why            `json:"parts,omitempty"`
	// Warning says that a violation is no harm in itself, and Harm is the one that follows in this run.
	Warning bool  `json:"warning,omitempty"`
	Harm    *Harm `json:"harm,omitempty"`
}

// Chip is a node's part in a count. A yes with a note is only a possible one.
type Chip struct {
	Name string       `json:"name"`
	Yes  bool         `json:"yes"`
	Note words.Phrase `json:"note,omitzero"`
}

// Table is values under their names in the paper.
type Table struct {
	Title words.Phrase `json:"title,omitzero"`
	Rows  [][2]string  `json:"rows"`
}

// Step is an event that the reader can go to.
type Step struct {
	Event int          `json:"event"`
	Text  words.Phrase `json:"text"`
	// Line and Source place it in the file and in the traced program.
	Line   words.Phrase `json:"line,omitzero"`
	Source string       `json:"source,omitempty"`
}

// Op is a client's operation in a history that has no order.
type Op struct {
	Client string `json:"client"`
	Label  string `json:"label"`
	Call   int    `json:"call"`
	Return int    `json:"return"` // 0 if it never did
}

func (t *Table) add(name string, value any) {
	t.Rows = append(t.Rows, [2]string{trace.Clip(name, 2*shortText), trace.Clip(fmt.Sprint(value), longText)})
}

func (m *moment) selectedNode(v *View) *trace.Node {
	if id := v.Selection.Node; 1 <= id && id <= len(m.Nodes) {
		return &m.Nodes[id-1]
	}
	return nil
}

// explain answers for the selection, or gives nil if that is not in this moment.
func (r *Run) explain(m *moment, v *View) *Why {
	sel, node := v.Selection, m.selectedNode(v)
	happened := 1 <= sel.Event && sel.Event <= m.Events
	switch {
	case sel.Kind == "node" && node != nil:
		return r.whyNode(m, node)
	case sel.Kind == "node":
		return &Why{Title: words.Say("why.node.absent", sel.Node)}
	case sel.Kind == "entry" && node != nil && sel.Index > 0:
		return r.whyEntry(m, node, sel.Index)
	case sel.Kind == "link" && node != nil && 1 <= sel.Peer && sel.Peer <= len(m.Nodes):
		return whyLink(m, node.ID, trace.NodeID(sel.Peer))
	case sel.Kind == "message" && happened && r.event(sel.Event).Msg != nil:
		return r.whyMessage(m, sel.Event)
	case sel.Kind == "event" && happened:
		return r.whyEvent(sel.Event)
	case sel.Kind == "client" && m.client(sel.ID) != nil:
		return r.whyClient(m, m.client(sel.ID))
	case sel.Kind == "run":
		return r.whyRun(m)
	case sel.Kind == "check":
		return r.whyCheck(m, sel.ID)
	}
	return nil
}

// aboutRaft are the explanations of actions that say what the nodes will do, which
// another Raft may not. The others are about the network and the hosts.
var aboutRaft = []string{"did.get.why", "did.heal.why", "did.partition.why", "did.put.why", "did.restart.why", "did.timeout.why"}

func (r *Run) whyEvent(n int) *Why {
	e, account := r.event(n), r.account(n)
	w, explained := &Why{Title: account.Sentence, Event: n}, account.Why.Wording != nil
	switch reason := reasons[e.Text]; {
	case e.Kind == trace.Decision && explained && reason != nil:
		w.Lines, w.Section = []words.Phrase{account.Why}, reason.Section
		if r.breaks(reason.Rule) {
			w.Lines = append(w.Lines, words.Say("why.rule-off", reason.Rule))
		}
	case e.Kind == trace.Decision:
		w.Tables = []Table{fieldTable(e.Fields)}
	case e.Kind == trace.Action && explained:
		w.Lines, w.Event = []words.Phrase{account.Why}, 0
		if !r.simulated() && slices.Contains(aboutRaft, account.Why.ID) {
			w.Lines = []words.Phrase{words.Say("why.if-correct"), account.Why}
		}
	case e.Kind == trace.Return && r.simulated():
		w.Lines, w.Section = []words.Phrase{words.Say("why.return.write")}, "§5.3"
		if e.Op.Kind == trace.OpGet {
			w.Lines, w.Section = []words.Phrase{words.Say("why.return.read")}, "§8"
		}
	case e.Kind == trace.Failure && r.header.Source == trace.FromProgram:
		w.Lines, w.Alarm = []words.Phrase{words.Say("check.about.program")}, true
		if v := r.violation(check.Program.ID); v != nil && v.Event == n {
			w.Stderr = v.Stderr
		}
	case e.Kind == trace.Failure:
		w.Lines, w.Alarm = []words.Phrase{words.Say("check.about.assertion")}, true
	case e.Kind == trace.Unsure:
		w.Lines = []words.Phrase{account.Why}
	case r.cutsBlindly(e):
		w.Lines, w.Section = []words.Phrase{words.Say("why.truncate.broken")}, "§5.3"
	case e.Msg != nil:
		w.Tables = []Table{r.messageTable(e.Msg)}
	case e.Cause != 0 && r.event(e.Cause).Kind == trace.Decision:
		cause := r.whyEvent(e.Cause)
		w.Lines, w.Section = append([]words.Phrase{cause.Title}, cause.Lines...), cause.Section
	case e.Kind == trace.Commit:
		w.Lines, w.Section = []words.Phrase{words.Say("why.commit-index")}, "§5.3"
	}
	if e.Line != 0 && int(e.File) < len(r.header.Files) {
		w.Lines = append(w.Lines, words.Say("why.line", trace.Clip(r.header.Files[e.File], longText), e.Line))
	}
	if e.Source != "" {
		w.Lines = append(w.Lines, words.Say("why.source", trace.Clip(e.Source, longText)))
	}
	return w
}

func fieldTable(fields []trace.Field) Table {
	var t Table
	for _, f := range fields[:min(len(fields), 32)] {
		t.add(f.Name, f.Value)
	}
	return t
}

func (r *Run) messageTable(msg *trace.Message) Table {
	var t Table
	if msg.Term != 0 {
		t.add("term", msg.Term)
	}
	if r.header.Facts.Has(trace.FactMessages) {
		switch msg.Type {
		case trace.AppendEntries:
			t.add("entries", msg.Entries)
			t.add("prevLogIndex", msg.Index)
		case trace.InstallSnapshot:
			t.add("lastIncludedIndex", msg.Index)
		case trace.RequestVoteReply, trace.PreVoteReply:
			t.add("voteGranted", msg.OK)
		case trace.AppendEntriesReply, trace.InstallSnapshotReply, trace.ClientReply:
			t.add("success", msg.OK)
			if msg.OK && msg.To != 0 {
				t.add("matchIndex", msg.Index)
			}
		}
	}
	t.Rows = append(t.Rows, fieldTable(msg.Fields).Rows...)
	return t
}

func (r *Run) whyMessage(m *moment, sent int) *Why {
	e := r.event(sent)
	msg := e.Msg
	w := &Why{
		Title:  words.Say("why.message", trace.Clip(msg.Type, longText), r.endName(msg.From, msg), r.endName(msg.To, msg)),
		Tables: []Table{r.messageTable(msg)}, Event: sent,
	}
	switch {
	case msg.Forged:
		w.Lines = append(w.Lines, words.Say("why.message.forged"))
	case msg.CopyOf != 0:
		w.Lines = append(w.Lines, words.Say("why.message.copy"))
	}
	switch {
	case !r.simulated() || !slices.Contains(sim.MessageTypes, msg.Type):
	case msg.Type == trace.AppendEntries && msg.Entries == 0:
		w.Lines = append(w.Lines, words.Say("why.message.heartbeat"))
	default:
		w.Lines = append(w.Lines, words.Say("why.type."+msg.Type))
	}
	w.Lines = append(w.Lines, r.oddities(m, msg)...)
	end := r.partner(sent)
	if end == 0 || end > m.Events {
		return w
	}
	w.Event, w.StepsTitle, w.Steps = end, words.Say("why.message.then"), []Step{r.step(end, r.tell(end))}
	for n := end + 1; n <= m.Events && r.event(n).Cause >= end && len(w.Steps) < check.MaxStory; n++ {
		if r.event(n).Kind == trace.Decision {
			w.Steps = append(w.Steps, r.step(n, r.tell(n)))
		}
	}
	return w
}

// oddities explains a leader's message that the picture alone would make look wrong.
func (r *Run) oddities(m *moment, msg *trace.Message) (lines []words.Phrase) {
	if !r.simulated() || msg.Forged || msg.Type != trace.AppendEntries && msg.Type != trace.InstallSnapshot {
		return nil
	}
	from := m.Node(msg.From)
	if msg.Type == trace.AppendEntries && msg.Entries > 0 && msg.Index < from.Snapshot {
		lines = append(lines, words.Say("why.message.covered", from.Name))
	}
	if from.Role == trace.Leader && !m.voters(from).Members().Has(msg.To) && !r.breaks("tell-removed-node") {
		lines = append(lines, words.Say("why.message.to-removed", m.Name(msg.To)))
	}
	return lines
}

func whyLink(m *moment, a, b trace.NodeID) *Why {
	w := &Why{Title: words.Say("why.link", m.Name(a), m.Name(b))}
	for _, route := range []trace.Route{{From: a, To: b}, {From: b, To: a}} {
		link := words.Get("why.link.open")
		if m.cut(route.From, route.To) {
			link = words.Get("why.link.cut")
		} else if slices.Contains(m.Faults.Stalled, route) {
			link = words.Get("why.link.stalled")
		}
		w.Lines = append(w.Lines, link.With(m.Name(route.From), m.Name(route.To)))
	}
	return w
}

// chainSteps words a chain of causes, without the bookkeeping in between.
func (r *Run) chainSteps(chain []int) []Step {
	var steps []Step
	for i, n := range chain {
		if kind := r.event(n).Kind; i == len(chain)-1 || kind != trace.Progress && kind != trace.Deliver {
			steps = append(steps, r.step(n, r.tell(n)))
		}
	}
	return steps
}
