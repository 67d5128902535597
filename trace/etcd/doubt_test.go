package etcd_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

// overwrite has node 1 keep 5:2 to itself, then queue its acknowledgement of 5:3 from node 2.
func overwrite() (c *cluster, before node, ack string) {
	c = bootstrap()
	c.elect(1, 2, 2)
	c.replicate(1, 2, 3)
	c.replicate(1, 3, 3)
	c.propose(1)
	before = c.nodes[1]
	c.elect(2, 3, 3)
	c.replicate(2, 3, 4)
	end := len(c.lines)
	c.replicate(2, 1, 4)
	arrival := end + slices.IndexFunc(c.lines[end:], func(l string) bool { return strings.Contains(l, "ReceiveAppendEntriesResponse") })
	ack, c.lines = c.lines[arrival], c.lines[:arrival]
	return c, before, ack
}

func TestTwoReadingsKeepACheckFromPassing(t *testing.T) {
	for name, test := range map[string]struct {
		run func() []string
		// The check has this doubt, or passes if there is none.
		check, doubt string
	}{
		"a voter prints nothing": {func() []string {
			c := bootstrap()
			c.elect(1, 2, 2)
			return slices.DeleteFunc(c.lines, func(l string) bool { return strings.Contains(l, `"nid":"3"`) })
		}, "election-safety", "absent"},
		"one node of three": {func() []string {
			return slices.DeleteFunc(eventful().lines, func(l string) bool { return !strings.Contains(l, `"nid":"1"`) })
		}, "election-safety", "absent"},
		"a lost vote that never arrived": {func() []string {
			c := bootstrap()
			disk := c.nodes[2]
			c.canvass(1, 2, 2)
			c.restart(2, disk)
			c.elect(3, 2, 2)
			return c.lines
		}, "single-vote", ""},
		"a lost vote for a node that prints nothing": {func() []string {
			c := bootstrap()
			disk := c.nodes[2]
			c.canvass(1, 2, 2)
			c.restart(2, disk)
			c.elect(3, 2, 2)
			return slices.DeleteFunc(c.lines, func(l string) bool { return strings.Contains(l, `"nid":"1"`) })
		}, "single-vote", "absent"},
		"a candidate asks before its own vote is stored": {func() []string {
			c := bootstrap()
			disk := c.nodes[1]
			c.canvass(1, 2, 2)
			c.restart(1, disk)
			c.elect(3, 2, 1)
			return c.lines
		}, "single-vote", ""},
		"a leader wins before its own vote is stored": {func() []string {
			c := bootstrap()
			disk := c.nodes[1]
			c.elect(1, 2, 2)
			c.restart(1, disk)
			c.canvass(3, 2, 1)
			return c.lines
		}, "single-vote", ""},
		"and wins that term again": {func() []string {
			c := bootstrap()
			disk := c.nodes[1]
			c.elect(1, 2, 2)
			c.restart(1, disk)
			c.elect(1, 2, 2)
			return c.lines
		}, "leader-append-only", "second-win"},
		"either of two logs may be stored": {func() []string {
			c, before, _ := overwrite()
			c.restart(1, before)
			return c.lines
		}, "commit-kept", "entries"},
		"an acknowledgement tells which": {func() []string {
			c, _, ack := overwrite()
			c.lines = append(c.lines, ack)
			c.restart(1, c.nodes[1])
			return c.lines
		}, "commit-kept", ""},
		"a reply outlives what it promised": {func() []string {
			c, before, ack := overwrite()
			c.restart(1, before)
			return append(c.lines, ack)
		}, "term-monotonic", "reply"},
		"another cluster with the same ids": {func() []string {
			first, second := bootstrap(), bootstrap()
			first.elect(1, 2, 2)
			second.elect(3, 2, 2)
			return append(first.lines, second.lines...)
		}, "election-safety", "afresh"},
		"different lists of peers": {func() []string {
			c := bootstrap()
			for i, l := range c.lines {
				if voter := "1"; strings.Contains(l, "ApplyConfChange") {
					if strings.Contains(l, `"nid":"3"`) {
						voter = "3"
					}
					c.lines[i] = strings.Replace(l, `"conf"`, `"prop":{"cc":{"newconf":["`+voter+`"]}},"conf"`, 1)
				}
			}
			return c.lines
		}, "log-matching", "bootstrap"},
	} {
		r, _, err := verify(strings.Join(test.run(), "\n"))
		if err != nil || len(r.Violations) > 0 {
			t.Errorf("%s: %v %v", name, err, r.Violations)
			continue
		}
		got := ""
		if why := r.Why[test.check]; why.Wording != nil {
			got = strings.TrimPrefix(why.ID, "doubt.etcd.")
		}
		if got != test.doubt || got != "" && r.Doubts[test.check].Line == 0 {
			t.Errorf("%s: got %q at line %d, want %q", name, got, r.Doubts[test.check].Line, test.doubt)
		}
	}
}

func TestReceiptsWithoutASendAreNamed(t *testing.T) {
	lines := slices.DeleteFunc(eventful().lines, func(l string) bool { return strings.Contains(l, "SendRequestVoteRequest") })
	info, err := load.Read("t", strings.NewReader(strings.Join(lines, "\n")), new(tracetest.Runs), load.Options{})
	if err != nil || len(info.Omissions) != 1 || info.Omissions[0].Count != 3 || !strings.Contains(lines[info.Omissions[0].Places[0].Line-1], "ReceiveRequestVoteRequest") {
		t.Error(err, info.Omissions)
	}
}
