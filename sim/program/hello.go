package program

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/sim"
)

const greeting = `{"in":"hello","version":1}`

var (
	// actions are the abilities for which the protocol has inputs.
	actions = []sim.Ability{sim.CanSnapshot, sim.CanRead, sim.CanTransfer, sim.CanChange, sim.CanSync, sim.CanStart}
	// tunable are the settings that a program is told at boot, if it declares them.
	tunable = []sim.Ability{
		"pre-vote", "check-quorum", "no-op", "backtracking", "max-entries", "pipeline", "max-bytes", "max-uncommitted", "keep-entries", "chunk-size",
	}
	// fixable are the settings that a program may have a value of its own for.
	fixable = []string{"timeout", "heartbeat", "pre-vote", "check-quorum", "no-op"}
)

// readHello reads the answer to the greeting.
func (p *Program) readHello(a *answer) error {
	p.profile = sim.Profile{
		Name: p.command.Name, Sizes: p.command.Sizes, Calls: p.command.Calls,
		Optional: slices.Concat(actions, tunable), AnyMessageType: true, Fixed: map[string]string{},
	}
	for _, l := range a.lines {
		if l.kind != "hello" {
			return fmt.Errorf(`the program answers %s with %s, expected "hello" or "done"`, greeting, l.quoted())
		}
		if err := errors.Join(readAbilities(&p.profile, l.object.Get("can")), readFixed(&p.profile, l.object.Get("fixed"))); err != nil {
			return err
		}
		p.once = p.once || l.object.Get("once").GetBool()
	}
	if !p.profile.Can(sim.CanRead) {
		p.profile.Fixed["reads"] = "log"
	}
	return nil
}

func readAbilities(profile *sim.Profile, can *fastjson.Value) error {
	known := profile.Optional
	if can != nil && can.Type() != fastjson.TypeArray {
		return fmt.Errorf(`the program's "can" is %.60s, expected an array`, can)
	}
	for _, v := range can.GetArray() {
		ability := sim.Ability(v.GetStringBytes())
		if !slices.Contains(known, ability) {
			return fmt.Errorf(`the program's "can" has %.60s, expected some of %s`, v, strings.Join(sim.NamesOf(known, func(a sim.Ability) string { return string(a) }), ", "))
		}
		profile.Abilities = append(profile.Abilities, ability)
	}
	return nil
}

func readFixed(profile *sim.Profile, fixed *fastjson.Value) (err error) {
	if fixed != nil && fixed.Type() != fastjson.TypeObject {
		return fmt.Errorf(`the program's "fixed" is %.60s, expected an object`, fixed)
	}
	fixed.GetObject().Visit(func(key []byte, v *fastjson.Value) {
		name, value := string(key), string(v.GetStringBytes())
		if !slices.Contains(fixable, name) {
			err = fmt.Errorf(`the program's "fixed" has %.60q, expected some of %s`, name, strings.Join(fixable, ", "))
		} else if invalid := new(sim.Settings).Configure("set", name, value); invalid != nil || value == "own-term" {
			err = fmt.Errorf(`the program's fixed %q is %.60s, expected a string as in a script, such as "300ms..600ms" or "on"`, name, v)
		}
		profile.Fixed[name] = value
	})
	return err
}
