package load

// This file tells a line that was probably meant as an event from a program's
// ordinary logging, which often names a node and its term too.

import (
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/lazy"
	"github.com/raft-playground/raft-playground/trace/internal/text"
)

const (
	eventKinds = "state|append|truncate|apply|snapshot|sync|wipe|crash|restart|membership|cluster|call|return"
	nodeKeys   = "node|me|server|peer|id|nodeid|node_id"
	stateKeys  = "term|currentterm|role|state|vote|votedfor|commit|commitindex|log|entries|index|data|cmd|command"
	loggerKeys = "level|lvl|severity|msg|message|@level|@message"
)

var (
	// tornStart matches an object whose first key is one that events have.
	tornStart = lazy.Regexp(`(?i)\{\s*\\?"(` + nodeKeys + "|" + stateKeys + `|client|op|key|value|first|from|to|group|instance|digest|voters|source)\\?"\s*:`)
	// buriedEvent matches the "ev" of an event that is too deep in a record, quoted as in CSV,
	// in logfmt, or in a map as Go or Java prints it.
	buriedEvent = lazy.Regexp(`(?i)(\bev\\*"+\s*:\s*|(^|[\s,({\[])ev[=:])[\\"]*(` + eventKinds + `)\b`)

	kindNames, nodeNames = strings.Split(eventKinds, "|"), strings.Split(nodeKeys, "|")
	stateNames, logNames = strings.Split(stateKeys, "|"), strings.Split(loggerKeys, "|")
)

// resemblance returns the aspects of a run that a line would show if it were an
// event, or 0 if it does not look like one.
func resemblance(l *text.Line) trace.Aspects {
	if text.HasEv(l.Text) && buriedEvent.Match(l.Text) {
		return trace.AllAspects
	}
	if l.Object == nil {
		return 0
	}
	var (
		kind                            string
		facts                           int
		node, client, op, logged, typed bool
	)
	l.Object.Visit(func(key []byte, v *fastjson.Value) {
		switch name := strings.ToLower(string(key)); {
		case name == "event" || name == "type" || name == "kind":
			if value := strings.ToLower(string(v.GetStringBytes())); slices.Contains(kindNames, value) && (name == "event" || kind == "") {
				kind, typed = value, name != "event"
			}
		case name == "client":
			client = true
		case name == "op":
			op = true
		case slices.Contains(nodeNames, name):
			node = true
		case slices.Contains(stateNames, name):
			facts++
		case slices.Contains(logNames, name):
			logged = true
		}
	})
	switch {
	case logged && (kind == "" || typed):
	case client && (op || kind == "call" || kind == "return"):
		return trace.Calls
	case logged && (!node || facts == 0):
	case node && (facts >= 2 || kind != "") || kind != "" && !typed:
		return trace.AllAspects &^ trace.Calls
	}
	return 0
}
