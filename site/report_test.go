package site_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// healthy is a run in which nothing is wrong, and failedTest the output of go test around it.
const (
	healthy = `{"ev":"state","node":0,"term":1,"role":"leader","vote":0,"commit":0,"log":[1,1]}
{"ev":"state","node":1,"term":1,"role":"follower","vote":0,"commit":0,"log":[1,1]}
`
	failedTest = "=== RUN   TestElection\n" + healthy + "--- PASS: TestElection (0.10s)\n=== RUN   TestAgree\n" + healthy +
		"    config.go:88: apply <b>out</b> of order 3\n--- FAIL: TestAgree (0.52s)\nFAIL\n"
	doubtful = healthy + `{"ev":"state","node":1,"commit":2}
{"ev":"state","node":1,"commit":1,"source":"raft.go:77","colour":"red"}
`
)

func TestAFailedTestComesFirst(t *testing.T) {
	p := openPage(t, "")
	p.upload("test.log", []byte(failedTest))
	for _, text := range []string{"TestAgree", "test failed", "apply <b>out</b> of order 3"} {
		p.see(`.choices button:first-child[aria-current="true"]:focus`, text)
	}
	p.accessible()
	p.click(".choices button:first-child")
	p.see("#story h2", "TestAgree failed")
	p.see("#story .quote", "line 8")
	p.see("#story .quote", "apply <b>out</b> of order 3")
	p.see("#checks .title", "test failed")
	p.accessible()

	link := eval[string](p, "app.link()")
	p.reload()
	p.click("#headline")
	p.see("#story h2", "TestAgree failed")
	p.click("#open", item("runs"), ".choices button:last-child")
	p.see("#checks .title", "none violated")

	p.visit(link)
	p.see("#story .quote", "line 8")
	p.click("#language")
	p.see("#story h2", "TestAgree 失败")
}

func TestWhatIsNotKnownDoesNotLookLikeAPass(t *testing.T) {
	p := openPage(t, "")
	p.paste(doubtful)
	p.see("#checks .title", "in doubt")
	for _, text := range []string{"apply-order", "line 4", "raft.go:77"} {
		p.see("#story", text)
	}
	p.see("#story .item", "colour")
	p.accessible()
	p.click(`[data-check="apply-order"].doubt`)
	p.see("#story", "has two possible meanings")
	p.see("#story .steps", "line 4")

	p.paste(`{"ev":"crash","node":0}`)
	p.see("#checks .title", "nothing checked")
	p.see("#story h2", "No check could be made")

	p.paste("=== RUN   TestAgree\n" + healthy)
	p.see("#checks .title", "no result")
	p.see("#story h2", "No result for TestAgree")
}

func TestWholeRunsBeforeACutLineAreShown(t *testing.T) {
	p := openPage(t, "")
	p.upload("cut.log", []byte(failedTest[:strings.LastIndex(failedTest, `"role"`)]))
	p.see("#notice .error", "cut.log:7")
	p.see("#checks .title", "none violated")
	p.see("#cluster", "n1")
}

func TestAServedStoryGivesLinesAndHonoursSkip(t *testing.T) {
	p := newTab(t)
	text := strings.ReplaceAll(twoLeadersInTerm, `"beta"`, `"beta","source":"raft.go:120"`)
	p.check(nil, os.WriteFile(filepath.Join(builtDir, "leaders.jsonl"), []byte(text), 0o600))
	p.visit(base + "#file=leaders.jsonl")
	p.see("#story .steps li:last-child", "line 2 raft.go:120")
	p.visit(base + "#file=leaders.jsonl&skip=election-safety")
	p.click("#more-checks", `[data-check="election-safety"].unchecked`)
	p.see("#story", "you asked to skip it")
}
