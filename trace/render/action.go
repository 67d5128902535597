package render

import (
	"strings"

	"github.com/raft-playground/raft-playground/trace/words"
)

// onNode has the sentence and the explanation for each action on one node.
var onNode = map[string][2]*words.Wording{
	"crash":   {words.Get("did.crash"), words.Get("did.crash.why")},
	"restart": {words.Get("did.restart"), words.Get("did.restart.why")},
	"wipe":    {words.Get("did.wipe"), words.Get("did.wipe.why")},
	"pause":   {words.Get("did.pause"), words.Get("did.pause.why")},
	"resume":  {words.Get("did.resume"), words.Get("did.resume.why")},
	"isolate": {words.Get("did.isolate"), words.Get("did.isolate.why")},
	"timeout": {words.Get("did.timeout"), words.Get("did.timeout.why")},
}

// action words the actions that a newcomer meets, and quotes the others.
func (w wording) action(line string) Account {
	line = w.text(line)
	switch f := strings.Fields(line); {
	case len(f) == 2 && f[1] != "leader" && onNode[f[0]][0] != nil:
		return Account{onNode[f[0]][0].With(f[1]), onNode[f[0]][1].With()}
	case line == "heal":
		return Account{words.Say("did.heal"), words.Say("did.heal.why")}
	case strings.ContainsAny(line, `"'\*`) || len(f) < 2:
	case f[0] == "partition":
		return Account{words.Say("did.partition", strings.Join(f[1:], " ")), words.Say("did.partition.why")}
	case f[0] == "cut" && len(f) == 3:
		return Account{words.Say("did.cut", f[1], f[2]), words.Say("did.cut.why")}
	case f[0] == "delay" && len(f) == 4 && f[3] != "normal":
		return Account{words.Say("did.delay", f[1], f[2], f[3]), words.Say("did.delay.why")}
	case f[0] == "put" && len(f) > 2:
		return Account{words.Say("did.put", f[1], f[2]), words.Say("did.put.why")}
	case f[0] == "get":
		return Account{words.Say("did.get", f[1]), words.Say("did.get.why")}
	}
	return Account{Sentence: words.Say("event.action", line)}
}
