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

// The page's window decides the columns of the logs and the width of the diagram. Each
// of these is one frame: the nth has n more than fewestColumns. The page takes the
// nearest logs and ruler, and scales the widest diagram to fit.
const fewestColumns = 4

var widths = []int{260, 300, 340, 400, 480, 560, 640, 720, 820, 940, 1080, 1240, 1420, 1620, 1840}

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
		take.Moments = append(take.Moments, Moment{news(c.shown.Frame, m.Frame), news(c.shown.Logs, m.Logs), news(c.shown.Rulers, m.Rulers)})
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
	for i, width := range widths {
		// Each frame has another view than the one before, and so a whole scene and diagram.
		view := session.View{Columns: fewestColumns + i, LogIndex: take.LogIndex, Width: width, TickSpacing: min(110, width/5), Span: take.Span}
		var frame, scene, diagram parts
		c.decode(c.ask("frame", object{"view": view}).Result, &frame)
		c.decode(frame["scene"], &scene)
		c.decode(frame["diagram"], &diagram)
		m.Logs[strconv.Itoa(view.Columns)] = scene["logs"]
		m.Rulers[strconv.Itoa(width)] = c.encode(parts{"ticks": diagram["ticks"], "step": diagram["step"]})
		delete(scene, "logs")
		maps.Copy(m.Frame, frame)
		m.Frame["scene"] = c.encode(scene)
	}
	return m
}

// news returns the parts that are not as shown, and notes them there.
func news(shown, latest parts) parts {
	maps.DeleteFunc(latest, func(name string, part json.RawMessage) bool { return bytes.Equal(shown[name], part) })
	maps.Copy(shown, latest)
	return latest
}
