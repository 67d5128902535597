// Package wire has what package lab and the probe in a lab's program tell each other, as JSON.
package wire

import "time"

// Variable is the name under which the environment has the Orders.
const Variable = "RAFT_REPLAY_LAB"

// Job is what the program is run for.
type Job string

// The jobs.
const (
	Test      Job = "test"      // run one of the lab's tests, traced
	Calibrate Job = "calibrate" // find the Findings
	Replica   Job = "replica"   // speak the protocol of docs/program.md
)

// Orders are for one run of the program.
type Orders struct {
	Job Job
	Calibration
	Limits Limits
	// Grouped says that the test may have several Raft groups.
	Grouped bool
	// Conditional says that the tester calls CondInstallSnapshot.
	Conditional bool
	// ReportFile is where the Report goes.
	ReportFile string
}

// Limits bound a run.
type Limits struct {
	Virtual, CPU time.Duration
	// Memory and Output are in bytes.
	Memory, Output uint64
}

// Calibration is what a short run shows of a Raft.
type Calibration struct {
	// Mapping says, for some of Parts, where the Raft keeps it. docs/lab.md has the notation.
	Mapping map[string]string
	// Unknown says, for the other parts, why that could not be told.
	Unknown map[string]string
	// The election timeout and the heartbeat as they were measured, or 0.
	MinTimeout, MaxTimeout, Heartbeat time.Duration
	// NoOp says that a new leader appends an entry, and Snapshots that Snapshot compacts the log.
	NoOp, Snapshots bool
}

// Parts are those of a Raft's state.
var Parts = []string{
	"lock", "term", "vote", "role", "leader", "candidate", "log", "entry-term", "command", "first",
	"commit", "snapshot-index", "snapshot-term", "next", "match", "applies",
}

// Report is what the probe knows when the program ends.
type Report struct {
	Simulated time.Duration
	Schedule  uint64
	Findings  []Finding
	// Calibration answers the job Calibrate.
	Calibration *Calibration
	// Error says why the orders could not be followed.
	Error string
}

// Finding is something amiss that the trace does not show.
type Finding struct {
	Kind Kind `json:"kind"`
	// Text says what was seen, and Source is the most telling line of the lab, if there is one.
	Text   string `json:"text"`
	Source string `json:"source,omitempty"`
	// Goroutines are those that take part.
	Goroutines []Goroutine `json:"goroutines,omitempty"`
}

// Kind is that of a Finding.
type Kind string

// The kinds. Each of the last four ends the run.
const (
	Deadlock    Kind = "deadlock"
	BusyLoop    Kind = "busy-loop"
	Untraced    Kind = "untraced" // from some point on
	TimeLimit   Kind = "time-limit"
	CPULimit    Kind = "cpu-limit"
	MemoryLimit Kind = "memory-limit"
	OutputLimit Kind = "output-limit"
)

// Goroutine stands for some that wait at the same place.
type Goroutine struct {
	Count int `json:"count"`
	// Doing is such as "holds the lock, and waits to send on a channel".
	Doing string `json:"doing"`
	// Stack has the calls in the lab's own code, the innermost first.
	Stack []string `json:"stack"`
}
