package check

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// maxShown is the most operations in a violation.
const maxShown = 7

var (
	unordered       = words.Get("check.linearizability")
	unorderedCas    = words.Get("check.linearizability.cas")
	unorderedFailed = words.Get("check.linearizability.failed")
	unorderedWrite  = words.Get("check.linearizability.write")

	storyWrote = ending{
		words.Get("story.wrote"),
		words.Get("story.wrote-line"),
		words.Get("story.wrote-file"),
	}
	storyFailed = ending{
		words.Get("story.failed"),
		words.Get("story.failed-line"),
		words.Get("story.failed-file"),
	}
	storyRead = ending{
		words.Get("story.read"),
		words.Get("story.read-line"),
		words.Get("story.read-file"),
	}
	storyWriting   = words.Get("story.writing")
	storyAnswered  = words.Get("story.answered")
	storyRepeated  = words.Get("story.repeated")
	storyUnwritten = words.Get("story.unwritten")
)

// ending is a sentence in the three ways in which it can name a return.
type ending struct{ atEvent, atLine, inFile *words.Wording }

// answer is the moment at which a node replied to a get.
type answer struct {
	at                       moment
	node                     trace.NodeID
	term, applied, committed uint64
	newest                   *leadership
}

func (c *Checker) noteAnswer(o *operation, n *trace.Node) {
	if leaderships := c.terms.leaderships; o.isGet() && n.Applied < c.ledger.end && len(leaderships) > 0 {
		o.extend().answer = &answer{c.now, n.ID, n.Term, n.Applied, c.ledger.end, leaderships[len(leaderships)-1]}
	}
}

// describeHistory makes the violation for a key whose nth return is inexplicable.
func (c *Checker) describeHistory(r *register, n int) *Violation {
	last, culprits := r.returned[n-1], r.culprits(n)
	v := &Violation{Key: r.key.name, Message: r.complaint(last), steps: c.clockSteps(r, n, culprits)}
	for _, o := range culprits {
		shown := Operation{Op: r.op(o), Call: int(o.call.event)}
		if o.ret.event <= last.ret.event {
			shown.Failed, shown.Return = o.failed, int(o.ret.event)
		}
		v.Ops = append(v.Ops, shown)
		v.steps = append(v.steps, c.operationStep(o, shown))
	}
	if !last.reads() || last.failed {
		return v
	}
	r.written.learn(r.writes)
	if !r.written.makes(last.seen(), last.ret.event, func(*operation) bool { return true }) {
		v.steps = append(v.steps, c.step(last.ret, storyUnwritten.With(quote(last.seen()), quote(r.key.name))))
	} else if text, count := r.repeated(last); count > 0 {
		v.steps = append(v.steps, c.step(last.ret, storyRepeated.With(quote(text), count)))
	} else if a := last.answer(); a != nil {
		v.steps = append(v.steps, c.step(a.at, storyAnswered.With(c.name(a.node), a.term, a.applied, a.committed)), c.electionStep(a.newest, false))
		v.Nodes = []trace.NodeID{a.node}
	}
	return v
}

func (r *register) op(o *operation) trace.Op {
	return trace.Op{Client: o.client.name, Kind: o.kind, Key: r.key.name, Value: o.value, Old: o.old()}
}

func (r *register) complaint(last *operation) words.Phrase {
	client, key := shorten(last.client.name), quote(r.key.name)
	switch {
	case last.failed:
		return unorderedFailed.With(client, spell(r.op(last)), key)
	case last.isGet():
		return unordered.With(client, quote(last.value), key)
	case last.reads():
		return unorderedCas.With(client, quote(last.old()), key)
	}
	return unorderedWrite.With(client, spell(r.op(last)), key)
}

func (c *Checker) operationStep(o *operation, shown Operation) Step {
	sentence, args := storyWrote, []any{shorten(o.client.name), spell(shown.Op)}
	switch {
	case o.isGet():
		sentence, args = storyRead, []any{args[0], quote(shown.Key), quote(o.value)}
	case shown.Return == 0:
		return c.step(o.call, storyWriting.With(args...))
	case o.failed:
		sentence = storyFailed
	}
	wording, end := sentence.atLine, any(o.ret.line)
	if o.ret.line == 0 {
		wording, end = sentence.atEvent, shown.Return
	} else if len(c.header.Files) > 1 {
		wording, end = sentence.inFile, c.fileAndLine(o.ret)
	}
	return c.step(o.call, wording.With(append(args, end)...), shown.Return)
}

func (c *Checker) fileAndLine(at moment) string {
	return shorten(c.fileName(at)) + ":" + strconv.Itoa(int(at.line))
}

// spell writes an operation, in quotes if a sentence would not show where its
// key and its values end.
func spell(op trace.Op) string {
	empty := op.Key == "" || op.Value == "" && op.Kind != trace.OpDelete || op.Old == "" && op.Kind == trace.OpCas
	if empty || strings.ContainsAny(op.Key+op.Value+op.Old, " ,=") {
		op.Key, op.Value, op.Old = quote(op.Key), quote(op.Value), quote(op.Old)
		return op.String()
	}
	return shorten(op.String())
}

// repeated finds a recent append that was read more often than all writes
// together contain it.
func (r *register) repeated(read *operation) (text string, count int) {
	writes := r.writes[:calledBy(r.writes, read.ret.event)]
	for _, o := range slices.Backward(writes[max(len(writes)-stride, 0):]) {
		if count = strings.Count(read.seen(), o.value); count < 2 || o.value == "" || o.kind != trace.OpAppend {
			continue
		}
		written := 0
		for _, w := range writes {
			written += strings.Count(w.value, o.value)
		}
		if count > written {
			return o.value, count
		}
	}
	return "", 0
}

// culprits returns a few operations, in order of call, that show why the
// history is illegal at its nth return.
func (r *register) culprits(n int) []*operation {
	last := r.returned[n-1]
	var ops []*operation
	if read := r.unwritten(max(n-stride, 0), n); read != nil {
		ops = []*operation{read}
	} else {
		ops = r.essentials(n)
	}
	byCall := func(a, b *operation) int { return cmp.Compare(a.call.event, b.call.event) }
	slices.SortFunc(ops, byCall)
	// The writes of what was read are part of the picture, however long ago.
	for _, o := range slices.Clone(ops[max(len(ops)-maxShown, 0):]) {
		if o.reads() {
			ops = append(ops, r.lastSources(o, last.ret.event)...)
		}
	}
	slices.SortFunc(ops, byCall)
	others := slices.DeleteFunc(slices.Compact(ops), func(o *operation) bool { return o == last })
	return slices.SortedFunc(slices.Values(append(others[max(len(others)-maxShown+1, 0):], last)), byCall)
}

// essentials returns the operations before the nth return that have no order,
// without those that play no part in it.
func (r *register) essentials(n int) []*operation {
	w := r.relaxed(n-1, n)
	for back := 2; w.begin > 0 && back <= 4*stride && !w.failsWithin(10*shortBudget); back *= 2 {
		w = r.relaxed(max(n-back, 0), n)
	}
	// Leaving out a get, or a write that nobody saw, cannot make a legal history illegal.
	if !w.failsWithin(shortBudget) {
		return w.ops
	}
	for _, gets := range []bool{true, false} {
		for _, o := range slices.Clone(w.ops) {
			if o != r.returned[n-1] && o.isGet() == gets && (gets || !isRead(o, w.ops)) {
				fewer := w
				if fewer.ops = slices.DeleteFunc(slices.Clone(w.ops), func(p *operation) bool { return p == o }); fewer.failsWithin(shortBudget) {
					w.ops = fewer.ops
				}
			}
		}
	}
	return w.ops
}

// lastSources returns the latest write that can have ended the value which was read.
// If that had failed by an event, it also returns the latest that had not.
func (r *register) lastSources(read *operation, event int32) (sources []*operation) {
	for _, o := range slices.Backward(r.writes[:calledBy(r.writes, read.ret.event)]) {
		switch ends := o.value == read.seen() || o.kind == trace.OpAppend && strings.HasSuffix(read.seen(), o.value); {
		case !ends || o == read:
		case !o.failedBy(event):
			// That a cas failed is no news while another write can explain the value.
			return append(slices.DeleteFunc(sources, (*operation).reads), o)
		case sources == nil:
			sources = append(sources, o)
		}
	}
	return sources
}
