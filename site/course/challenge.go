package course

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace/words"
)

// A challenge's script has three parts: the start, then two steps of narration
// that give the goal and the hint, then a solution.
//
//go:embed challenges
var challengeScripts embed.FS

// Challenge is a start, the actions that are allowed from there, and a goal
// that the trace decides.
type Challenge struct {
	ID      string
	Title   Text
	Task    script.Mark // the goal in words, at the moment when the start ends
	Hint    Text
	Allowed []string // names of actions

	Start, Solution *script.Script

	goal goal
}

const (
	writes = "put append get "
	links  = "partition isolate cut mend heal "
	post   = "hold release deliver drop "
)

// challenges goes from easy to hard.
var challenges = []struct {
	id, allowed string
	goal        goal
}{
	{"two-leaders", links, watching(twoLeaders)},
	{"no-winner", "timeout " + post, watching(allVotedNoneWon)},
	{"logged-twice", writes + "retry " + post, watching(repeatSkipped)},
	{"send-a-snapshot", writes + links + "crash restart snapshot", watching(snapshotInstalled)},
	{"stale-lease", writes + links + "clock", violating("linearizability")},
	{"vote-twice", "timeout crash restart " + links + post, violating("election-safety")},
	{"shortest-log", writes + "timeout crash restart " + links + post, watching(shortestElected)},
	{"overwrite-majority", writes + "timeout crash restart " + links + post, watching(majorityOverwritten)},
}

// ChallengeIDs names the challenges, from easy to hard.
func ChallengeIDs() (ids []string) {
	for _, c := range challenges {
		ids = append(ids, c.id)
	}
	return ids
}

// FindChallenge returns the challenge with that id.
func FindChallenge(id string) (*Challenge, error) {
	i := slices.Index(ChallengeIDs(), id)
	if i < 0 {
		return nil, words.Say("course.error.no-challenge", fmt.Sprintf("%.40q", id), strings.Join(ChallengeIDs(), ", "))
	}
	source, err := challengeScripts.ReadFile("challenges/" + id + ".raft")
	if err != nil {
		return nil, err
	}
	solution, err := script.Parse(id, string(source))
	if err != nil {
		return nil, err
	}
	played, err := narration(solution)
	if err != nil {
		return nil, err
	}
	start, marks := *solution, played.Marks
	start.Steps = slices.DeleteFunc(slices.Clone(start.Steps), func(s script.Step) bool { return s.Line >= marks[0].Line })
	return &Challenge{
		ID: id, Title: solution.Title, Task: marks[0], Hint: marks[1].Text, Allowed: strings.Fields(challenges[i].allowed),
		Start: &start, Solution: solution, goal: challenges[i].goal,
	}, nil
}

// SolutionLink returns a link to the end of the solution, for the page at base.
func (c *Challenge) SolutionLink(base string) (string, error) {
	t, _, err := c.Solution.Record()
	if err != nil {
		return "", err
	}
	return t.Link(base, t.PositionAfter(t.Len()), false)
}
