// Package course arranges built-in scripts into a way to learn Raft: lessons on
// a path, claims to judge, and challenges to solve. What it says of a run, the
// run's script says and checks. It knows nothing of the page or the terminal.
package course

import (
	"slices"

	"github.com/raft-playground/raft-playground/sim/script"
)

// Text is a piece of the course in both of its languages.
type Text = script.Text

func text(english, chinese string) Text { return Text{English: english, Chinese: chinese} }

// Group is a stretch of the path.
type Group struct {
	Title   Text
	Lessons []Lesson
}

// Lesson is one topic. Its ID names the built-in script that opens it and has
// its title.
type Lesson struct {
	ID string
	// Source is where the Raft paper, or else Ongaro's thesis, treats the topic.
	Source string
	// Minutes is its share of the 50-minute selection, or 0 if it is not in it.
	Minutes int
	// Sequels are the scripts that follow the first.
	Sequels []string
}

// Path is every lesson, in an order in which each needs only those before it.
var Path = []Group{
	{text("The basics", "基础"), []Lesson{
		{ID: "first-election", Source: "§5.2", Minutes: 6},
		{ID: "split-vote", Source: "§5.2", Minutes: 4},
		{ID: "replication", Source: "§5.3", Minutes: 7},
		{ID: "follower-crash", Source: "§5.5"},
		{ID: "leader-crash", Source: "§5.2", Minutes: 5},
		{ID: "partition", Source: "§5.3", Minutes: 6},
	}},
	{text("Why it is safe", "为什么安全"), []Lesson{
		{ID: "election-restriction", Source: "§5.4.1", Minutes: 7},
		{ID: "figure-7", Source: "§5.3"},
		{ID: "figure-8", Source: "§5.4.2", Minutes: 10, Sequels: []string{"figure-8-ending-e"}},
	}},
	{text("Getting the details right", "把细节做对"), []Lesson{
		{ID: "duplicate-append", Source: "§5.5"},
		{ID: "stale-append", Source: "§5.3", Sequels: []string{"stale-append-tail"}},
		{ID: "timer-resets", Source: "§5.2"},
		{ID: "backtracking", Source: "§5.3", Sequels: []string{"backtracking-index", "backtracking-short", "backtracking-long"}},
	}},
	{text("Clients and reads", "客户端与读取"), []Lesson{
		{ID: "client-retry", Source: "§8"},
		{ID: "noop", Source: "§8"},
		{ID: "stale-read", Source: "§8", Minutes: 5},
		{ID: "read-batching", Source: "thesis §6.4", Sequels: []string{"read-batching-latecomer"}},
		{ID: "lease", Source: "thesis §6.4.1"},
		{ID: "lease-late-vote", Source: "thesis §6.4.1"},
		{ID: "lease-clock-drift", Source: "thesis §6.4.1"},
	}},
	{text("Running a cluster", "运行集群"), []Lesson{
		{ID: "snapshot", Source: "§7"},
		{ID: "pre-vote", Source: "thesis §9.6"},
		{ID: "check-quorum", Source: "thesis §6.2"},
		{ID: "transfer", Source: "thesis §3.10"},
	}},
	{text("Membership changes", "成员变更"), []Lesson{
		{ID: "single-server-change", Source: "thesis §4.1"},
		{ID: "learner", Source: "thesis §4.2.1"},
		{ID: "joint-consensus", Source: "§6", Sequels: []string{"joint-consensus-partition"}},
		{ID: "remove-leader", Source: "§6"},
		{ID: "removed-server", Source: "§6"},
	}},
	{text("The limits of Raft", "Raft 的局限"), []Lesson{
		{ID: "leader-bottleneck"},
		{ID: "byzantine", Source: "§2"},
	}},
}

// Lessons returns the lessons of the Path, in order.
func Lessons() (all []Lesson) {
	for _, g := range Path {
		all = append(all, g.Lessons...)
	}
	return all
}

// FindLesson returns the lesson with that id.
func FindLesson(id string) (Lesson, bool) {
	all := Lessons()
	if i := slices.IndexFunc(all, func(l Lesson) bool { return l.ID == id }); i >= 0 {
		return all[i], true
	}
	return Lesson{}, false
}

// Scripts returns the ids of the lesson's scripts, in order.
func (l Lesson) Scripts() []string { return append([]string{l.ID}, l.Sequels...) }

// Sequel returns the script that follows this one within its lesson.
func Sequel(script string) (string, bool) {
	for _, l := range Lessons() {
		if i := slices.Index(l.Scripts(), script); i >= 0 && i < len(l.Sequels) {
			return l.Sequels[i], true
		}
	}
	return "", false
}
