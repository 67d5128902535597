// Package probe is compiled into a course lab, whose code package lab has given
// calls to it. It varies the order of goroutines, reads each Raft's state and
// prints it through package emit. It knows the lab's types only by reflection.
//
// It links only with the runtime that package lab adapts, and uses only the standard library.
package probe

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"

	"github.com/raft-playground/raft-playground/sim/lab/probe/virtual"
	"github.com/raft-playground/raft-playground/sim/lab/probe/wire"
)

var (
	orders wire.Orders
	report wire.Report
	// makeRaft is the lab's Make.
	makeRaft reflect.Value
)

func init() {
	if err := json.Unmarshal([]byte(os.Getenv(wire.Variable)), &orders); err != nil {
		panic(fmt.Sprint("this program runs only under raft-replay: ", err))
	}
	virtual.DivertOutput(printed)
	virtual.AtExit(finish)
	if orders.Job != wire.Replica {
		go watch()
	}
}

// Register names the lab's Make.
func Register(function any) { makeRaft = reflect.ValueOf(function) }

// Drive does a job other than a test. It is called once all packages are initialised.
func Drive() {
	switch orders.Job {
	case wire.Calibrate:
		calibrate()
	case wire.Replica:
		serveSimulator()
	case wire.Test:
	}
	os.Exit(0)
}

// finish is the last that the program does.
func finish() {
	End()
	report.Simulated, report.Schedule = virtual.Now(), virtual.Schedule()
	text, err := json.Marshal(report)
	if orders.ReportFile != "" && err == nil {
		err = os.WriteFile(orders.ReportFile, text, 0o600)
	}
	if err = errors.Join(err, output.Flush()); err != nil {
		println("raft-replay:", err.Error())
	}
}

// refuse ends a run whose orders cannot be followed.
func refuse(err error) {
	report.Error = err.Error()
	println(report.Error)
	os.Exit(2)
}
