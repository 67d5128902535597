package program

import (
	"bytes"
	"fmt"
	"hash/crc32"

	"github.com/raft-playground/raft-playground/sim"
)

// transcript is what a program was told in a run, and what it printed.
type transcript struct {
	text []byte // the first keptText bytes or so, in whole steps
	// sums has a hash of each step, and lines how many lines the program had printed before it.
	sums  []uint32
	lines []uint32
	ends  []int // of the steps that text has
	count uint32
}

const keptText = 32 << 20

func (t *transcript) add(input, output []byte) {
	t.sums, t.lines = append(t.sums, crc32.Update(crc32.ChecksumIEEE(input), crc32.IEEETable, output)), append(t.lines, t.count)
	t.count += uint32(bytes.Count(output, []byte("\n")))
	if len(t.text) < keptText {
		t.text = append(append(append(t.text, input...), '\n'), output...)
		t.ends = append(t.ends, len(t.text))
	}
}

// step returns the input and the lines of the answer, or nil if they are not kept.
func (t *transcript) step(i int) [][]byte {
	if i >= len(t.ends) {
		return nil
	}
	start := 0
	if i > 0 {
		start = t.ends[i-1]
	}
	return bytes.Split(bytes.TrimSuffix(t.text[start:t.ends[i]], []byte("\n")), []byte("\n"))
}

// Difference is the point at which two runs with the same inputs part.
type Difference struct {
	// Line counts those that the program has printed in the run, from 1.
	Line int `json:"line"`
	// Input is the one that it was answering, and First and Second are that line in
	// the two runs. All are empty if the runs were too long to keep; Line is then the first of the answer.
	Input  string `json:"input"`
	First  string `json:"first"`
	Second string `json:"second"`
}

func (d *Difference) Error() string {
	text := fmt.Sprintf("the program is not deterministic: when the run was replayed, it differed at line %d of the program's output", d.Line)
	if d.Input == "" {
		return text
	}
	return fmt.Sprintf("%s\n  input   %s\n  first   %s\n  second  %s", text, d.Input, d.First, d.Second)
}

// Compare returns where two runs of one script part, or nil. A run of another
// kind of Raft never does.
func Compare(first, second sim.Replicas) *Difference {
	a, isProgram := first.(*run)
	if !isProgram {
		return nil
	}
	x, y := &a.transcript, &second.(*run).transcript
	for i := range min(len(x.sums), len(y.sums)) {
		if x.sums[i] != y.sums[i] {
			return differ(int(x.lines[i]), x.step(i), y.step(i))
		}
	}
	if len(x.sums) != len(y.sums) { // one has failed where the other has not
		return &Difference{Line: int(min(x.count, y.count)) + 1}
	}
	return nil
}

func differ(linesBefore int, x, y [][]byte) *Difference {
	if x == nil || y == nil {
		return &Difference{Line: linesBefore + 1}
	}
	i := 1
	for i < min(len(x), len(y)) && bytes.Equal(x[i], y[i]) {
		i++
	}
	at := func(lines, other [][]byte) string {
		if i >= len(lines) {
			return "nothing more"
		}
		// Show the place at which a long line differs.
		const context = 60
		same := 0
		for i < len(other) && same < min(len(lines[i]), len(other[i])) && lines[i][same] == other[i][same] {
			same++
		}
		if same > 2*context-10 {
			return "…" + quoted(lines[i][same-context:])
		}
		return quoted(lines[i])
	}
	return &Difference{linesBefore + i, quoted(x[0]), at(x, y), at(y, x)}
}
