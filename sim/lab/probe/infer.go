package probe

// This file finds, in the samples of the calibration, the fields that always agree
// with what is known to be true. Names decide only among those.

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/sim/lab/probe/wire"
)

type inference struct {
	*calibration
	*wire.Calibration
	// index has the index in the log of each command, counted from 1.
	index map[string]int
	// command is the route from an entry to its command.
	command string
}

func (c *calibration) infer() *wire.Calibration {
	in := &inference{calibration: c, Calibration: &wire.Calibration{Mapping: map[string]string{}, Unknown: map[string]string{}}, index: map[string]int{}}
	if c.timing(in.Calibration); len(c.samples) > 0 {
		in.choose("lock", c.samples[0].locks, `^mu$`, `(^|\.)(mu|mutex|rwmutex|lock)$`)
		in.findTerm()
		in.findRole()
		in.findVote()
		if in.findLog() && in.findFirst() {
			in.findCommit()
			in.findSnapshot()
			in.findProgress()
			in.findNumbering()
		}
	}
	for _, part := range wire.Parts {
		if in.Mapping[part] == "" && in.Unknown[part] == "" {
			in.Unknown[part] = cmp.Or(c.stuck, "it depends on a part that is not known")
		}
	}
	return in.Calibration
}

// choose takes the only candidate, or else the only one that fits the first pattern which any fits.
func (in *inference) choose(part string, candidates []string, patterns ...string) bool {
	for _, pattern := range patterns {
		if named := matching(candidates, pattern); len(named) > 0 {
			candidates = named
			break
		}
	}
	switch len(candidates) {
	case 0:
		in.Unknown[part] = cmp.Or(in.stuck, "no field behaves like it")
	case 1:
		in.Mapping[part] = candidates[0]
	default:
		in.Unknown[part] = "several fields behave like it: " + strings.Join(candidates[:min(len(candidates), 5)], ", ")
	}
	return len(candidates) == 1
}

func matching(routes []string, pattern string) []string {
	fits := regexp.MustCompile("(?i)" + pattern)
	return slices.DeleteFunc(slices.Clone(routes), func(r string) bool { return !fits.MatchString(r) })
}

// routes returns those of all values, the shortest first.
func routes(all ...values) []string {
	set := values{}
	for _, v := range all {
		maps.Copy(set, v)
	}
	return slices.SortedFunc(maps.Keys(set), func(a, b string) int {
		return cmp.Or(cmp.Compare(strings.Count(a, "["), strings.Count(b, "[")), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
}

func (in *inference) routes() []string {
	all := make([]values, len(in.samples))
	for i, s := range in.samples {
		all[i] = s.values
	}
	return routes(all...)
}

// changing returns the routes whose value is not always the same.
func (in *inference) changing() []string {
	return slices.DeleteFunc(in.routes(), func(route string) bool {
		return !slices.ContainsFunc(in.samples, func(s *sample) bool {
			return s.me == in.samples[0].me && s.values[route] != in.samples[0].values[route]
		})
	})
}

// agreeing returns the candidates that fit each sample. The late samples only narrow
// the choice, since a bug of the lab may show in them.
func (in *inference) agreeing(candidates []string, fits func(candidate string, s *sample) bool) []string {
	among := func(candidates []string, late bool) []string {
		return slices.DeleteFunc(slices.Clone(candidates), func(candidate string) bool {
			return slices.ContainsFunc(in.samples, func(s *sample) bool { return s.late == late && !fits(candidate, s) })
		})
	}
	early := among(candidates, false)
	if all := among(early, true); len(all) > 0 {
		return all
	}
	return early
}

// any returns a sample with one of the roles, or nil.
func (in *inference) any(roles ...string) *sample {
	if i := slices.IndexFunc(in.samples, func(s *sample) bool { return slices.Contains(roles, s.role) }); i >= 0 {
		return in.samples[i]
	}
	return nil
}

func (in *inference) findTerm() {
	if slices.ContainsFunc(in.samples, func(s *sample) bool { return s.term != in.samples[0].term }) {
		in.choose("term", in.agreeing(in.routes(), func(route string, s *sample) bool { return s.values[route] == s.term }),
			`cur\w*term$`, `(^|\.)term$`, `term`)
	}
}

func (in *inference) findRole() {
	leader := in.any("leader")
	if leader == nil {
		return
	}
	marks := func(example *sample, ignored string) func(string, *sample) bool {
		return func(route string, s *sample) bool {
			value, has := s.values[route]
			return has && (s.role == ignored || (value == example.values[route]) == (s.role == example.role))
		}
	}
	if !in.choose("role", in.agreeing(in.routes(), marks(leader, "")), `state|role|status|identity`, `leader`) {
		return
	}
	role := in.Mapping["role"]
	in.Mapping["leader"] = fmt.Sprint(leader.values[role])
	// A new node may stand at once.
	if candidate := in.any("candidate"); candidate != nil && len(in.agreeing([]string{role}, marks(candidate, "new"))) > 0 {
		in.Mapping["candidate"] = fmt.Sprint(candidate.values[role])
	} else {
		in.Unknown["candidate"] = "no value was seen only in candidates"
	}
}

// findVote needs the name too: the id of the leader behaves much like a vote, and a lab may clear a vote early.
func (in *inference) findVote() {
	own := cmp.Or(in.any("candidate"), in.any("leader"))
	if own == nil {
		return
	}
	in.choose("vote", matching(in.agreeing(in.routes(), func(route string, s *sample) bool {
		vote, is := s.number(route)
		if s.role == "new" && s.term == in.samples[0].term {
			return is && (vote < 0 || vote >= len(in.cut))
		}
		return is && (s.role != own.role || vote == s.me)
	}), `vot`), `voted?_?(for|to)`)
}

// position returns where a sample's log has a command, or -1.
func (in *inference) position(s *sample, log, column, command string) int {
	return slices.IndexFunc(s.slices[log], func(e values) bool { return e[column] == command })
}

func (in *inference) findLog() bool {
	i := slices.IndexFunc(in.samples, func(s *sample) bool { return s.settled })
	if i < 0 {
		return false
	}
	// An entry that is not committed yet is in the log, and in no queue of entries to apply.
	example, columns := in.samples[i], map[string]string{}
	for log, entries := range example.slices {
		for _, column := range routes(entries...) {
			if in.position(example, log, column, example.committed) >= 0 && in.position(example, log, column, in.commands[0]) >= 0 {
				columns[log] = column
			}
		}
	}
	logs := in.agreeing(slices.Sorted(maps.Keys(columns)), func(log string, s *sample) bool {
		return s.committed == "" || in.position(s, log, columns[log], s.committed) >= 0
	})
	if !in.choose("log", logs, `(^|\.)(logs?|entries)$`, `log|entr`) {
		return false
	}
	log := in.Mapping["log"]
	in.command = columns[log]
	if in.Mapping["command"] = in.command; in.command == "" { // the log is only the commands
		in.Mapping["command"] = element(log, "", "")
	}
	for _, s := range in.samples {
		s.joinParallel(log)
	}
	return in.choose("entry-term", in.agreeing(routes(example.slices[log]...), func(column string, s *sample) bool {
		return !slices.ContainsFunc(s.slices[log], func(e values) bool {
			text, _ := e[in.command].(string)
			p, proposed := in.proposals[text]
			return proposed && e[column] != p.term
		})
	}), `(^|\.)term$`, `term`)
}

// first returns the index of the first entry in a sample's log, if an entry of a known index tells it.
func (in *inference) first(s *sample) (int, bool) {
	for position, e := range s.slices[in.Mapping["log"]] {
		if command, _ := e[in.command].(string); in.index[command] > 0 {
			return in.index[command] - position, true
		}
	}
	return 0, false
}

func (in *inference) isDummy(e values) bool {
	term, _ := e[in.Mapping["entry-term"]].(int)
	return term <= 0
}

// numberCommands counts the entries of the first log, and goes on from there in each later one.
func (in *inference) numberCommands() {
	for _, s := range in.samples {
		log := s.slices[in.Mapping["log"]]
		first, known := in.first(s)
		if len(in.index) == 0 && s.settled {
			first, known = firstIndex(1, in.isDummy(log[0])), true
		}
		for position, e := range log {
			if command, _ := e[in.command].(string); known && slices.Contains(in.commands, command) && in.index[command] == 0 {
				in.index[command] = first + position
			}
		}
	}
}

// sums are the candidates for an index. A lab may count from 0, or from the start of its slice.
type sums struct {
	texts  []string
	byText map[string]sum
}

type sum struct {
	route     string // or ""
	plus      int
	plusFirst bool
}

func sumsOf(routes []string, relative bool) sums {
	all := sums{byText: map[string]sum{}}
	for _, n := range []int{0, 1, -1} {
		for _, route := range routes {
			all.add(plus(route, n), sum{route, n, false})
			if relative {
				all.add(plus(strings.TrimPrefix(route+"+first", "+"), n), sum{route, n, true})
			}
		}
	}
	return all
}

func (all *sums) add(text string, s sum) {
	if text != "" && (s.route != "" || s.plusFirst) {
		all.texts, all.byText[text] = append(all.texts, text), s
	}
}

// value returns a sum for a sample, given what its route leads to.
func (in *inference) value(sum sum, s *sample, field any) (int, bool) {
	n, is := field.(int)
	if sum.route == "" {
		n, is = 0, true
	}
	if sum.plusFirst {
		first, known := in.first(s)
		n, is = n+first, is && known
	}
	return n + sum.plus, is
}

// equalTo returns the sums that equal the truth in each sample for which that is known.
func (in *inference) equalTo(all sums, truth func(*sample) (int, bool)) []string {
	return in.agreeing(all.texts, func(text string, s *sample) bool {
		want, known := truth(s)
		got, is := in.value(all.byText[text], s, s.values[all.byText[text].route])
		return !known || is && max(got, 0) == want // some labs write none as -1
	})
}

func (in *inference) findFirst() bool {
	in.numberCommands()
	var firsts []int
	for _, s := range in.samples {
		if first, known := in.first(s); known {
			firsts = append(firsts, first)
		}
	}
	if in.Snapshots = slices.Min(firsts) != slices.Max(firsts); !in.Snapshots {
		// Unless the run got as far as a snapshot, the log may start elsewhere in a test.
		if !slices.ContainsFunc(in.samples, func(s *sample) bool { return s.snapshot != "" }) && in.stuck != "" {
			return false
		}
		in.Mapping["first"] = fmt.Sprint(firsts[0])
		return true
	}
	all := sumsOf(in.routes(), false)
	fitting := in.agreeing(all.texts, func(text string, s *sample) bool {
		want, known := in.first(s)
		got, is := in.value(all.byText[text], s, s.values[all.byText[text].route])
		return !known || is && firstIndex(got, in.isDummy(s.slices[in.Mapping["log"]][0])) == want
	})
	return in.chooseAny("first", fitting, all)
}

// chooseAny is for a part that several fields may well hold. A field of the Raft is there even when the log is empty.
func (in *inference) chooseAny(part string, fitting []string, all sums) bool {
	if i := slices.IndexFunc(fitting, func(text string) bool { return !strings.Contains(all.byText[text].route, "[") }); i >= 0 {
		fitting = fitting[i:]
	}
	return in.choose(part, fitting[:min(len(fitting), 1)])
}

func (in *inference) findCommit() {
	fitting := in.equalTo(sumsOf(in.changing(), in.Snapshots), func(s *sample) (int, bool) { return in.index[s.committed], s.committed != "" })
	// The last index that was applied behaves the same, so the name is needed too.
	in.choose("commit", matching(fitting, `commit`), `commit(ted)?_?i(nde|d)x`)
}

func (in *inference) findSnapshot() {
	if !in.Snapshots {
		in.Unknown["snapshot-index"], in.Unknown["snapshot-term"] = "Snapshot does not shorten the log", "Snapshot does not shorten the log"
		return
	}
	all := sumsOf(append(in.changing(), ""), true)
	in.chooseAny("snapshot-index", in.equalTo(all, func(s *sample) (int, bool) {
		_, known := in.first(s)
		return in.index[s.snapshot], known
	}), all)
	all = sumsOf(in.routes(), false)
	terms := in.equalTo(all, func(s *sample) (int, bool) { return in.proposals[s.snapshot].term, s.snapshot != "" })
	in.chooseAny("snapshot-term", matching(terms, `term[^+-]*$`), all)
}

func (in *inference) findProgress() {
	leader := in.samples[slices.IndexFunc(in.samples, func(s *sample) bool { return s.settled && s.role == "leader" })]
	columns := map[string][2]string{}
	for slice, elements := range leader.slices {
		for _, inner := range routes(elements...) {
			columns[element(slice, "", inner)] = [2]string{slice, inner}
		}
	}
	all := sumsOf(slices.Sorted(maps.Keys(columns)), in.Snapshots)
	for part, ahead := range map[string]int{"next": 1, "match": 0} {
		fitting := in.agreeing(all.texts, func(text string, s *sample) bool {
			sum := all.byText[text]
			elements, peer := s.slices[columns[sum.route][0]], (s.me+1)%len(in.cut)
			if !s.settled || s.role != "leader" {
				return true
			} else if len(elements) != len(in.cut) {
				return false
			}
			got, is := in.value(sum, s, elements[peer][columns[sum.route][1]])
			return is && got == in.index[s.committed]+ahead
		})
		if named := matching(fitting, part); len(named) > 0 {
			fitting = named
		} else {
			fitting = matching(fitting, `^[^+-]*$`)
		}
		in.choose(part, fitting)
	}
}

// findNumbering compares the indexes that Start returned with those in the log.
func (in *inference) findNumbering() {
	same, counted := true, true
	for i, command := range in.commands {
		if index := in.index[command]; index > 0 {
			same, counted = same && in.proposals[command].index == index, counted && in.proposals[command].index == i+1
			in.NoOp = in.NoOp || index > i+1
		}
	}
	noOpsAreNil := !slices.ContainsFunc(in.samples, func(s *sample) bool {
		return slices.ContainsFunc(s.slices[in.Mapping["log"]], func(e values) bool {
			value, has := e[in.command]
			text, _ := value.(string)
			_, proposed := in.proposals[text]
			return !in.isDummy(e) && !proposed && (!has || value != nil)
		})
	})
	switch {
	case same:
		in.Mapping["applies"] = countEntries
	case counted && noOpsAreNil:
		in.Mapping["applies"] = countCommands
	default:
		in.Unknown["applies"] = "the indexes that Start returns are not those of the log"
	}
}
