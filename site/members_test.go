package site_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// unaware has removed S3, which cannot be told, and gives up promoting S4.
const unaware = `set nodes 4
set learners S4
set check-quorum on
timeout S1
until S1 commit = 1
crash S4
cut S1 S3
remove S3
until S1 commit = 2
wait 100ms
promote S4
until S1 decided promotion-abandoned = 1
`

func TestARemovedNodeCanBeWipedAndAddedAgain(t *testing.T) {
	p := atEndOf(t, unaware)
	p.see("#story", "S1 gives up promoting S4")
	p.click(nodeAt(2), "#more")
	if eval[bool](p, element(item("wipe"))+" !== null") {
		t.Error("a member can be wiped")
	}
	p.press(kb.Escape)
	p.see("#cluster", "candidate · removed")
	p.click(nodeAt(3), "#more", item("wipe"))
	p.see("#cluster", "wiped")
	p.click(button("add"))
	p.until(`!app.frame.scene.nodes[2].wiped && !app.frame.scene.nodes[2].removed`)
}

func TestAFailedAssertionHasARowOfItsOwn(t *testing.T) {
	p := atEndOf(t, unaware)
	p.click("#more-checks")
	p.see("[data-check=progress]", "")
	if eval[bool](p, element("[data-check=assertion]")+" !== null") {
		t.Error("there is a row, although no assertion has failed")
	}
	p.showEndOf(lie)
	p.click("[data-check=assertion].violated")
	p.see("#story", "an assertion of S3 failed: a term has at most one leader")
	p.see("#story .steps", "forged in the name of S2")
}

const lie = "set nodes 3\ntimeout S1\nuntil S3 commit = 1\nforge S2 S3 AppendEntries 1 after 1 1\nsettle"
