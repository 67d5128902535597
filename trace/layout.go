package trace

// This file is the layout of the file format: which fields follow which, for
// writing and reading alike. docs/formats.md says the same in prose. A field
// may be added at the end of an array without a new version.

func (h *Header) layout(c *codec) {
	c.text(&h.Name)
	c.text(&h.Source)
	number(c, &h.Facts)
	c.text(&h.Recipe)
	list(c, &h.Broken, (*codec).text)
	number(c, &h.Timeout)
	c.flag(&h.PreVote)
	c.flag(&h.CheckQuorum)
	c.flag(&h.AnyQuorum)
	if c.goesOn(h.Test != "" || h.Group != "" || h.Files != nil || h.MinTimeout != 0 || h.Heartbeat != 0) {
		c.text(&h.Test)
		c.text(&h.Group)
		list(c, &h.Files, (*codec).text)
		c.array(func() { number(c, &h.MinTimeout); number(c, &h.Heartbeat) })
	}
}

// layout covers what follows an event's kind, time, cause and node. An event
// about a message under way is not here: it gives only the ID (see record).
func (e *Event) layout(c *codec) {
	switch e.Kind {
	case Boot, Action, Note, Drop, Failure:
		c.text(&e.Text)
	case Cluster:
		required(c, &e.Config, (*Config).layout)
	case Term:
		number(c, &e.Term)
		c.flag(&e.Restored)
	case Become:
		upTo(c, &e.Role, Leader)
	case Vote:
		number(c, &e.Peer)
		c.flag(&e.Restored)
	case Append:
		number(c, &e.Index)
		number(c, &e.Term)
		c.payload(&e.Payload, e.Index)
		c.flag(&e.Restored)
	case Truncate, Commit:
		number(c, &e.Index)
		c.flag(&e.Restored)
	case Sync:
		number(c, &e.Index)
		number(c, &e.Term)
		number(c, &e.Peer)
	case Apply:
		number(c, &e.Index)
		c.payload(&e.Payload, e.Index)
		c.flag(&e.Skipped)
		number(c, &e.Digest)
		c.flag(&e.Installed)
	case Snapshot:
		number(c, &e.Index)
		number(c, &e.Term)
		optional(c, &e.Config, (*Config).layout)
		number(c, &e.Digest)
		c.flag(&e.Installed)
		c.flag(&e.Restored)
	case Send, Duplicate:
		required(c, &e.Msg, (*Message).layout)
	case Release, Timer:
		number(c, &e.Deadline)
	case Fault:
		required(c, &e.Faults, (*Faults).layout)
	case Call, Return:
		required(c, &e.Op, (*Op).layout)
	case Progress:
		number(c, &e.Peer)
		number(c, &e.Next)
		number(c, &e.Index)
	case Decision, Result:
		c.text(&e.Text)
		c.fields(&e.Fields, e.Text)
	case Unsure:
		required(c, &e.Doubt, (*Doubt).layout)
	default:
	}
}

// laterLayout covers what follows an event's origin, where earlier releases pass over it.
func (e *Event) laterLayout(c *codec) {
	if e.Kind == Failure && c.goesOn(e.hasLaterItems()) {
		list(c, &e.Fields, fieldLayout)
	}
}

func (e *Event) hasLaterItems() bool { return e.Kind == Failure && len(e.Fields) > 0 }

func (m *Message) layout(c *codec) {
	number(c, &m.ID)
	number(c, &m.From)
	number(c, &m.To)
	c.text(&m.Type)
	number(c, &m.Term)
	c.flag(&m.OK)
	number(c, &m.Index)
	number(c, &m.Entries)
	c.text(&m.Client)
	number(c, &m.CopyOf)
	c.flag(&m.Forged)
	number(c, &m.Ordinal)
	number(c, &m.Bytes)
	number(c, &m.Due)
	c.fields(&m.Fields, m.Type)
}

func (p *Payload) layout(c *codec) {
	c.text(&p.Data)
	optional(c, &p.Op, (*Op).layout)
	optional(c, &p.Config, (*Config).layout)
}

func (o *Op) layout(c *codec) {
	c.text(&o.Client)
	number(c, &o.Seq)
	upTo(c, &o.Kind, OpDelete)
	c.text(&o.Key)
	c.text(&o.Value)
	c.flag(&o.Once)
	if c.goesOn(o.Failed || o.Ties != 0 || o.Old != "") {
		c.flag(&o.Failed)
		number(c, &o.Ties)
		c.text(&o.Old)
	}
}

func (d *Doubt) layout(c *codec) {
	upTo(c, &d.Effect, MaybeRestart)
	number(c, &d.About)
	c.text(&d.Reason)
	list(c, &d.Args, fieldLayout)
}

func (m *Config) layout(c *codec) {
	c.nodes(&m.Voters)
	c.nodes(&m.Outgoing)
	c.nodes(&m.Learners)
	if c.goesOn(m.ElectionQuorum != 0 || m.CommitQuorum != 0) {
		number(c, &m.ElectionQuorum)
		number(c, &m.CommitQuorum)
	}
}

func (f *Faults) layout(c *codec) {
	list(c, &f.Cut, routeLayout)
	list(c, &f.Stalled, routeLayout)
	c.nodes(&f.Paused)
	c.nodes(&f.Stuck)
	number(c, &f.Loss)
	c.flag(&f.Manual)
	c.flag(&f.Slow)
	list(c, &f.Clocks, func(c *codec, k *Clock) {
		c.array(func() { c.node(&k.Node); number(c, &k.Rate) })
	})
}

func routeLayout(c *codec, l *Route) {
	c.array(func() { c.node(&l.From); c.node(&l.To) })
}

func fieldLayout(c *codec, f *Field) {
	c.array(func() { c.text(&f.Name); c.text(&f.Value) })
}
