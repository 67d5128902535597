package site_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

// led is a cluster that S1 leads, with one write committed everywhere.
const led = "timeout S1\nwait 60ms\nput x 1 at S1\nwait 125ms\n"

// atEndOf opens the page paused at the end of a script, which is the test's set-up.
func atEndOf(t testing.TB, script string) *tab {
	t.Helper()
	p := openPage(t, "")
	p.showEndOf(script)
	return p
}

func (p *tab) showEndOf(script string) {
	p.Helper()
	p.run(`await app.loadScript({text: ` + quote(script) + `}), await app.seek({time: 1e12})`)
}

// playUntil presses play, and pauses once the frame f meets a condition.
func (p *tab) playUntil(condition string) {
	p.Helper()
	p.run(`app.look({speed: 0.5}), window.stopListening = app.on("frame", (f) => { if (app.playing && (` + condition + `)) { app.pause(); stopListening(); window.met = true } }), window.met = false`)
	p.click("#play")
	p.until("met")
	p.drawn()
}

func (p *tab) script() string { return eval[string](p, `app.send("export.script")`) }

// did fails unless the run's script has each of these actions.
func (p *tab) did(actions ...string) {
	p.Helper()
	script := p.script()
	for _, action := range actions {
		if !strings.Contains(script, "ms "+action+"\n") {
			p.Errorf("%q is not in the script:\n%s", action, script)
		}
	}
}

// picture is all that the page shows of the moment.
func (p *tab) picture() string {
	return eval[string](p, `JSON.stringify([app.frame.now, app.frame.at, app.frame.scene.nodes, app.frame.scene.logs, app.frame.scene.messages])`) + p.text("#logs")
}

func nodeAt(id int) string      { return fmt.Sprintf(`#cluster [data-node="%d"] .disc`, id) }
func button(verb string) string { return `[data-do="` + verb + `"]` }
func item(id string) string     { return `#menu [data-item="` + id + `"]` }

func (p *tab) pick(items ...string) {
	p.Helper()
	for _, id := range items {
		p.click("#more", item(id))
	}
}

func TestTheMainJob(t *testing.T) {
	p := openPage(t, "")
	p.see(`#cluster [data-node="1"]`, "★ leader")
	p.click("#play", button("write"))
	p.playUntil(`f.scene.logs.rows.every((row) => row.state === "x=1")`)

	p.click(button("isolate-leader"), nodeAt(1), button("write"))
	p.playUntil(`f.scene.nodes.filter((n) => n.role === "leader").length === 2`)
	second := eval[int](p, "app.frame.scene.leader")
	p.click(nodeAt(second), button("write"))
	p.playUntil(`f.scene.clients.every((c) => !c.waiting)`)
	if logs := p.text("#logs"); !strings.Contains(logs, "x=3") || !eval[bool](p, element(`[data-cell="1-3"]:not(.committed)`)+" !== null") {
		t.Errorf("only the new leader should have committed:\n%s", logs)
	}
	p.click("[data-heal]")
	p.playUntil(`f.scene.nodes[0].role === "follower" && new Set(f.scene.logs.rows.map((row) => JSON.stringify(row.cells))).size === 1`)
	p.see("#checks", "Election Safety")

	p.click("#export", item("msgpack"))
	if out, err := exec.Command("go", "run", "../cmd/raft-replay", "verify", p.downloaded("trace.msgpack")).CombinedOutput(); err != nil {
		t.Errorf("verify: %v\n%s", err, out)
	}

	p.click("#previous-note", "#previous-event", "#share")
	p.until(element("#link") + "?.value")
	other := newTab(t)
	other.visit(eval[string](p, element("#link")+".value"))
	if got, want := other.picture(), p.picture(); got != want {
		t.Errorf("the link shows\n%s\nwant\n%s", got, want)
	}
}

func TestARecipeGivesTheSameBytesInWasm(t *testing.T) {
	p := openPage(t, "")
	scripts := []string{"set nodes 7\nset loss 10%\nset duplication 10%\nset reordering 10%\nset write-rate 40\nset read-rate 40\nset reads lease\nset snapshot-threshold 9\n" +
		"clock S2 93%\nwait 700ms\ncrash leader\nadd S8\nwait 1s\npartition S1 S2 S3\nwait 1s\nheal\nwait 1s"}
	for _, id := range []string{"figure-8", "joint-consensus", "lease-clock-drift"} {
		text, _ := script.Source(id)
		scripts = append(scripts, text)
	}
	for _, source := range scripts {
		p.showEndOf(source)
		p.click("#export", item("msgpack"))
		path := p.downloaded("trace.msgpack")
		inWasm, err := os.ReadFile(path)
		p.check(nil, errors.Join(err, os.Remove(path)))

		var runs tracetest.Runs
		p.check(nil, trace.Read(bytes.NewReader(inWasm), &runs))
		again, err := script.Replay(runs[0].Recipe)
		p.check(nil, err)
		again.Name = runs[0].Name
		var native bytes.Buffer
		p.check(nil, again.Write(&native))
		if again.Len() < 100 || !bytes.Equal(native.Bytes(), inWasm) {
			t.Errorf("%d bytes natively and %d in wasm differ, for\n%s", native.Len(), len(inWasm), source)
		}
	}
}

func TestActingOnNodes(t *testing.T) {
	p := atEndOf(t, led)
	p.click(nodeAt(2), button("read"), button("crash"))
	p.see(`[data-node="2"]`, "down")
	p.click(button("restart"))
	p.pick("pause")
	p.see(`[data-node="2"]`, "paused")
	p.click(button("resume"), nodeAt(1))
	p.pick("snapshot", "add")
	p.playUntil(`f.scene.nodes[5].member === "learner" && f.scene.logs.rows[5].cells?.at(-1).committed`)
	p.see("#logs", "in a snapshot")
	p.see("#logs .config", "{12345}(6)")
	p.click(nodeAt(6), button("promote"))
	p.playUntil(`f.scene.logs.rows[0].cells[3]?.committed`)
	p.click(nodeAt(5))
	p.pick("remove")
	p.playUntil(`f.scene.logs.rows[0].cells[4]?.committed`)
	p.see(`[data-node="5"].removed`, "removed")
	p.see("#logs .owner.removed", "S5")
	p.click(nodeAt(3))
	p.pick("transfer")
	p.playUntil(`f.scene.leader === 3`)
	p.click(nodeAt(4), button("timeout"))
	p.see(`[data-node="4"]`, "candidate")
	p.did("get x at S2", "crash S2", "restart S2", "pause S2", "resume S2", "snapshot S1", "add S6", "promote S6", "remove S5", "transfer S3", "timeout S4")

	p.pick("request")
	p.fill("[name=value]", "two words")
	p.click("#confirm")
	p.see("#cluster", "x=two words")
}

func TestDrawingFaults(t *testing.T) {
	p := atEndOf(t, led)
	p.drag(p.centre(nodeAt(1)), p.centre(nodeAt(2)))
	p.see("#story", "Messages from S1 to S2 are now lost")
	p.click(`[data-link="1-2"] .reach`)
	p.see("#story", "S2 → S1 works")
	p.click(button("mend"))

	// A level line between the upper three and the lower two.
	y := (p.centre(nodeAt(2)).Y + p.centre(nodeAt(3)).Y) / 2
	p.drag(point{30, y}, point{500, y})
	p.click("[data-heal]")
	p.did("cut S1 S2", "mend S1 S2", "partition S1 S2 S5 / S3 S4", "heal")
}

func TestHandlingAMessage(t *testing.T) {
	p := atEndOf(t, "set nodes 2\ntimeout S1\nwait 7ms")
	p.click("[data-message]")
	p.see("#story", "RequestVote from S1 to S2")
	p.see("#story", "lastLogIndex 0")
	p.click(button("hold"))
	p.until(`app.frame.scene.messages[0].state === "held"`)
	p.click(button("duplicate"), button("release"), button("drop"))
	p.did("hold S1 S2 RequestVote 1", "duplicate S1 S2 RequestVote 1", "release S1 S2 RequestVote 1", "drop S1 S2 RequestVote 1")
}

// paintAt gives the colour that a canvas has at a point of the window.
func (p *tab) paintAt(selector string, at point) string {
	p.Helper()
	return eval[string](p, fmt.Sprintf(`((canvas, {left, top} = canvas.getBoundingClientRect()) =>
		canvas.getContext("2d").getImageData(%f - left, %f - top, 1, 1).data.join())(%s)`, at.X, at.Y, element(selector)))
}

func TestAMessageIsPaintedAndCaughtOnItsWay(t *testing.T) {
	p := atEndOf(t, "set nodes 2\ntimeout S1\nwait 4ms")
	spot := p.centre("[data-message]")
	spot.Y -= 7 // above its label
	for _, theme := range [][2]string{{"light", "37,99,173,255"}, {"dark", "125,181,245,255"}} {
		p.prefer("prefers-color-scheme", theme[0])
		p.run("await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
		if p.drawn(); p.paintAt("#cluster canvas", spot) != theme[1] {
			t.Errorf("in the %s, a request of term 1 is %s", theme[0], p.paintAt("#cluster canvas", spot))
		}
	}
	p.run("app.look({speed: 1e-9}), app.play()")
	p.until("!" + element("[data-message]"))
	p.do(chromedp.MouseClickXY(spot.X, spot.Y))
	p.see("#story", "RequestVote from S1 to S2")
	p.until("!app.playing")
}

func TestAClientIsRedirected(t *testing.T) {
	p := atEndOf(t, led)
	p.click(nodeAt(3), button("write"))
	p.playUntil(`!f.scene.clients[0].waiting`)
	p.click(`[data-client="C1"] rect`)
	p.see("#story", "S3 refuses, and redirects the client to S1")
	p.see("#story", "C1 retries at S1")
	p.see("#story", `learns that put x "2" is done`)
}

func TestSettingsAndChaos(t *testing.T) {
	p := atEndOf(t, led)
	p.click("#settings")
	p.fill("[name=loss]", "120%")
	p.click("#apply")
	p.see("dialog [role=alert]", "loss")
	p.fill("[name=loss]", "5%")
	p.fill("[name=S2]", "80")
	p.click("#apply")
	p.see(`[data-node="2"]`, "clock 80%")
	p.did("set loss 5%")

	p.click("#settings")
	p.fill("[name=nodes]", "9")
	p.do(chromedp.SendKeys("[name=pre-vote]", kb.ArrowDown))
	p.click("#apply")
	p.until("app.frame.scene.nodes.length === 9 && app.playing")
	p.see("#branch", "2 · nodes 9, pre-vote on")
	p.click("#play", "#chaos")
	p.playUntil("f.now > 1e6")
	if script := p.script(); !strings.Contains(script, "set pre-vote on") || strings.Count(script, "\nat ") < 3 {
		t.Errorf("the script is:\n%s", script)
	}
}

func TestALongLogFolds(t *testing.T) {
	p := atEndOf(t, "set nodes 1\nset write-rate 5000\nset clients 200\nwait 1500ms\nrestart S1\nwait 1500ms")
	if last := eval[int](p, "app.frame.scene.logs.columns.at(-1)[0]"); last < 10_000 {
		t.Fatalf("the log has %d entries", last)
	}
	if clipped := eval[[]string](p, `[...document.querySelectorAll("#logs .index, #logs .fold :is(b, span)")].filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.textContent)`); len(clipped) > 0 {
		t.Errorf("these do not fit: %q", clipped)
	}
	p.click("#logs .fold:not([data-cell='1-1'])")
	p.see("#logs .cell:not(.fold)", "no-op") // where the second term starts
	p.click("#logs-latest")
	p.until(`!` + element("#logs-latest"))
}

func TestAskingWhy(t *testing.T) {
	p := atEndOf(t, led+"partition S1 S2\nput x 7 at S1 once\nwait 60ms")
	p.click(`[data-cell="1-3"]`)
	p.see("#story", "Why has S1 not committed entry 3?")
	p.see("#story", "S1 knows of 2 confirmed copies among the voters. A majority of 5 is 3.")
	p.see("#story", "paper §5.3")

	p.click(`[data-cell="1-2"]`, "[data-causes]")
	p.see("#story", "A client asks to set x to 1")
	p.until(element(".plot .chain"))
	p.click("#story .steps button")
	p.see("#now", "60 ms")

	p.press(kb.Escape + kb.End + "4c3")
	p.see("#story", "Why could S3 not win an election now?")
	for _, text := range []string{"S4 is down", "S2 is ahead", "currentTerm 1", "votedFor S1", "commitIndex 2"} {
		p.see("#story", text)
	}
}

func TestTimeTravel(t *testing.T) {
	p := atEndOf(t, led+"crash S5\nwait 200ms")
	end := p.picture()
	p.press(kb.Home)
	p.press(kb.ArrowRight, chromedp.ModifierShift)
	p.see("#story", "S1 wins the election for term 1")
	at := eval[int](p, "app.frame.at")
	p.click("#next-event", "#next-event", "#previous-event")
	p.see("#position", fmt.Sprintf("event %d of", at+1))

	p.click("#zoom-in")
	if span := eval[int](p, "app.frame.diagram.span"); span != 300_000 {
		t.Errorf("the diagram spans %d µs", span)
	}
	middle := p.centre(".plot")
	p.drag(point{middle.X - 100, middle.Y}, middle)
	p.until("Math.abs(app.frame.now - 150000) < 1000")
	p.click(button("crash-leader"))
	p.see("#notice", "new branch")
	p.playUntil("f.now > 250000")

	p.click("#compare")
	p.see("#story", "The runs diverge at 1")
	p.see(`#cluster [data-node="1"]`, "down")
	p.see(`#other-cluster [data-node="1"]`, "leader")
	p.see(`#other-cluster [data-node="5"]`, "down")

	p.reload()
	p.see(`#other-cluster [data-node="5"]`, "down")
	p.click("#compare", "#branch", item("0"))
	p.run(`await app.seek({time: 385000})`)
	if got := p.picture(); got != end {
		t.Errorf("the old future has become\n%s\nwant\n%s", got, end)
	}
}

func TestBreakingARule(t *testing.T) {
	p := openPage(t, "")
	p.click("#tab-rules")
	p.click("#rule")
	for _, rule := range core.Rules() {
		if about := p.text(`[data-rule="` + rule.ID + `"] small`); !strings.HasSuffix(about, ".") {
			t.Errorf("%s prevents %q", rule.ID, about)
		}
	}
	p.click("[data-rule=commit-own-term]", "#rule-with")
	p.press("]]]]")
	p.until(`app.frame.at === app.frame.events && !app.playing`)
	p.until(`!app.frame.scene.checks.includes("v")`)

	p.click("#rule-both")
	p.press("]]]]")
	p.see("#story", "Commit Quorum is violated")
	p.see("#story", "How it happened")
	p.see("#logs", "Rule off: commit-own-term")
	p.until(element("#logs .cell.alarm") + "&& !app.playing && !app.frame.other.checks.includes('v')")
	p.see("#guest", "A committed entry that a later leader overwrites")
	p.onScreen(".prevents", "#rule-with", "[data-harm]")
	p.click("[data-harm]")
	p.see("#story h2", "Leader Completeness is violated")
	p.pointAt(".plot text.mark.violation")
	p.see("#tooltip", "Commit Quorum is violated")

	p.click("#rule", "[data-rule=election-restriction]")
	p.see("#guest", "whose log is behind")
	p.click("#rule-search")
	p.see("#search-status", "Shrunk from")
	p.see("#cluster", "Rule off: election-restriction")
	p.run("app.look({speed: 10})")
	p.see("#story", "is violated")
}

func TestTheSearchCanBeStoppedWhileThePageRuns(t *testing.T) {
	p := openPage(t, "#rule=commit-before-reconfig")
	p.click("#rule-search")
	now := eval[int](p, "app.frame.now")
	p.until(fmt.Sprint("app.frame.now > ", now))
	p.click("#rule-stop")
	p.see("#guest", "Search for a failure")
}

func TestASearchLeavesTheReadersOwnRunAlone(t *testing.T) {
	p := openPage(t, "#rule=election-restriction")
	p.centre("#rule-search")
	p.run(element("#rule-search") + ".click(), " + element("#rule-free") + ".click()") // sooner than any search ends
	p.see("#cluster", "Rule off")
	p.press("3c")
	p.see("#search-status", "Shrunk from")
	p.did("crash S3")
	p.click("#rule-found")
	p.until(`app.frame.scene.checks.match(/[lv]/)`)
}

func TestALiveRunSaysThatItHasReachedItsLimit(t *testing.T) {
	p := atEndOf(t, "set nodes 1\nset timers manual\nat 3599.9s")
	p.press("]]]] ")
	p.see("#notice", "This run stops here")
}
