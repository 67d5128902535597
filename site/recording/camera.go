package recording

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/raft-playground/raft-playground/site/session"
	"github.com/raft-playground/raft-playground/trace"
)

// The page's window decides the room in the logs and the width of the diagram. It
// takes the nearest of these, and stretches the diagram to fit.
const fewestColumns, mostRoom = 4, 18

var widths = []int{320, 600, 950, 1400}

// camera is a session to record. After an error it does nothing.
type camera struct {
	session *session.Session
	err     error
	// shown has every part of the latest moment that was recorded.
	shown Moment
	// end is that of the run in the latest frame.
	end trace.Time
}

func newCamera() *camera {
	c := &camera{shown: Moment{parts{}, parts{}, parts{}}}
	c.restart()
	return c
}

func (c *camera) restart() { c.session = session.NewSession(func([]byte) {}) }

func (c *camera) decode(text []byte, into any) {
	if c.err == nil {
		c.err = json.Unmarshal(text, into)
	}
}

func (c *camera) encode(value any) []byte {
	text, err := json.Marshal(value)
	c.err = cmp.Or(c.err, err)
	return text
}

func (c *camera) ask(name string, args object) Exchange {
	var reply struct{ Result, Error json.RawMessage }
	if c.err == nil {
		answer, _ := c.session.Call(name, c.encode(args), nil)
		c.decode(answer, &reply)
	}
	if reply.Error != nil {
		c.err = fmt.Errorf("%s: %s", name, reply.Error)
	}
	return Exchange{name, args, reply.Result}
}

// film adds moments to a take: the present one, and then one at each of some times.
func (c *camera) film(take Take, times ...trace.Time) Take {
	for _, time := range slices.Concat([]trace.Time{0}, times) {
		c.ask("catch-up", object{"time": time})
		m := c.shoot(take)
		c.decode(m.Frame["end"], &c.end)
		take.Moments = append(take.Moments, Moment{news(c.shown.Frame, m.Frame), news(c.shown.Logs, m.Logs), news(c.shown.Diagrams, m.Diagrams)})
	}
	return take
}

// times steps through the run, and returns each time at which something happens, up to one.
func (c *camera) times(until trace.Time) (times []trace.Time) {
	for c.err == nil {
		c.ask("step", object{})
		var frame struct{ Now trace.Time }
		if c.decode(c.ask("frame", object{"view": session.View{Width: 1, TickSpacing: 1}}).Result, &frame); frame.Now > until {
			break
		}
		times = append(times, frame.Now)
	}
	return slices.Compact(times)
}

// shoot returns the present moment in every size of window.
func (c *camera) shoot(take Take) Moment {
	m := Moment{parts{}, parts{}, parts{}}
	for columns := fewestColumns; columns <= mostRoom; columns++ {
		// Each frame has another view than the one before, and so a whole scene and diagram.
		width := widths[columns%len(widths)]
		view := session.View{Columns: columns, LogIndex: take.LogIndex, Width: width, TickSpacing: min(110, width/5), Span: take.Span}
		var frame, scene parts
		c.decode(c.ask("frame", object{"view": view}).Result, &frame)
		c.decode(frame["scene"], &scene)
		m.Logs[strconv.Itoa(columns)], m.Diagrams[strconv.Itoa(width)] = scene["logs"], frame["diagram"]
		delete(scene, "logs")
		maps.Copy(m.Frame, frame)
		m.Frame["scene"] = c.encode(scene)
	}
	delete(m.Frame, "diagram")
	return m
}

// news returns the parts that are not as shown, and notes them there.
func news(shown, latest parts) parts {
	maps.DeleteFunc(latest, func(name string, part json.RawMessage) bool { return bytes.Equal(shown[name], part) })
	maps.Copy(shown, latest)
	return latest
}
