package jsonl

// In a file whose nodes print only with a group, a cluster or a membership without
// one is for every group on those nodes. A group reads it before its next line
// about a node, since only that line may tell on which nodes it is.

import (
	"slices"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace/internal/text"
)

// commonLine is such a line, kept beyond its turn.
type commonLine struct {
	line    text.Line
	kind    *kind
	members []string
}

// isCommon reports whether a line without a group is one for all groups.
func (d *Reader) isCommon(l *text.Line, k *kind) bool {
	if k.name != "cluster" && (k.name != "membership" || text.Given(d.f[keyNode])) {
		return false
	}
	if own := d.byGroup[""]; own != nil && (own.exact || own.voters != 0 || own.printed != 0) {
		return false
	}
	if k.name == "membership" && (len(d.common) > 0 || slices.ContainsFunc(d.groups, func(r *reader) bool { return r.group != "" })) {
		return true
	}
	grouped := false
	for e := range eventsAfter(l) {
		switch hasGroup := d.text(e.f[keyGroup]) != ""; {
		case e.name == "run" || e.name == "cluster" && !hasGroup && grouped:
			return grouped
		case e.ofNode == nil || !text.Given(e.f[keyNode]) || e.name == "crash" || e.name == "restart":
		case !hasGroup:
			return false
		default:
			grouped = true
		}
	}
	return grouped
}

func (d *Reader) keepCommon(l *text.Line, k *kind) {
	c := commonLine{line: *l, kind: k}
	copied, err := fastjson.ParseBytes(l.Object.MarshalTo(nil))
	if err != nil {
		l.Refuse(err)
		return
	}
	c.line.Object, c.line.Text = copied.GetObject(), nil
	for _, v := range slices.Concat(l.List("voters", d.f[keyVoters]), d.f[keyOutgoing].GetArray(), d.f[keyLearners].GetArray()) {
		c.members = append(c.members, string(l.Word(nil, "voters", v)))
	}
	d.common = append(d.common, c)
}

// catchUp reads the common lines that concern this group, ahead of its line l.
func (r *reader) catchUp(l *text.Line, k *kind) {
	if k.name == "cluster" {
		r.ownCluster, r.commonRead = true, len(r.common)
	}
	if r.commonRead == len(r.common) || r.group == "" || k.ofNode == nil || !text.Given(r.f[keyNode]) {
		return
	}
	speaker := string(r.nameOf(&r.f))
	var due []commonLine
	for _, c := range r.common[r.commonRead:] {
		switch {
		case !slices.ContainsFunc(c.members, func(name string) bool { return name == speaker || r.run.Find([]byte(name)) != 0 }):
		case c.kind.name != "cluster":
			due = append(due, c)
		case !r.ownCluster:
			due = append(due[:0], c)
		}
	}
	for _, c := range due {
		r.given = r.f.read(c.line.Object)
		if r.read(&c.line, c.kind); c.line.Err() != nil {
			l.Fail(c.line.Err())
		}
	}
	r.commonRead, r.given = len(r.common), r.f.read(l.Object)
}
