// The wording around the course, in English. Lessons, claims and challenges carry their own.

export default {
  "course.contents": "Contents of the course",
  "course.path": "The path",
  "course.path.about":
    "From the first election to the limits of Raft. Each lesson explains a real run, one step at a time, and you can take control at any step.",
  "course.begin": "Begin: {title}",
  "course.continue": "Continue: {title}",
  "course.done": "done",
  "course.short": "In 50 minutes",
  "course.short.about":
    "The core of Raft in one lecture, with time to ask the class each question. In the presenter's view, you can go through all of it with a presentation remote.",
  "course.minutes": "{from}–{to} min",
  "course.point.first-election": "Terms, votes and heartbeats",
  "course.point.split-vote": "Why timeouts are random",
  "course.point.replication": "Append, commit, apply, answer",
  "course.point.leader-crash": "A new leader, and the old leader's return",
  "course.point.partition": "Two leaders, and only one can commit",
  "course.point.election-restriction": "Any two majorities overlap",
  "course.point.figure-8": "Why a leader counts copies only in its own term",
  "course.point.stale-read": "Even a read needs a majority",
  "course.claims": "True or false",
  "course.claims.about":
    "People say these things about Raft. Decide for yourself, then see the run that gives the answer.",
  "course.answer.true": "True",
  "course.answer.false": "False",
  "course.answer.depends": "It depends",
  "course.see": "See why",
  "course.challenges": "Challenges",
  "course.challenges.about":
    "You get a cluster, a few allowed actions and a goal. Your run is checked against the goal. The challenges go from easy to hard.",
  "course.confirm": "Confirm somebody's solution",
  "course.confirm.which": "Challenge",
  "course.confirm.link": "The link to the solution",
  "course.confirm.go": "Confirm",
  "course.standing.solved": "✓ Solved: {reason}",
  "course.standing.unsolved": "✗ Not solved: {reason}",
  "course.standing.refused": "✗ Refused: {reason}",
  "course.challenge.begin": "The run is paused. Click a node or a message to act on it, and press ▶ to play.",
  "course.challenge.following": "Next challenge",
  "course.challenge.home": "All challenges",
  "course.clocks": "Clocks",
  "course.clock": "Run the clock of {node} at {rate}%",
  "course.hint": "Hint",
  "course.allowed": "Allowed: {verbs}.",
  "course.comma": ", ",
  "course.solved": "Solved",
  "course.solution.shown": "That is one solution",
  "course.solution.show": "Play a solution",
  "course.solution.link": "Link to the solution",
  "course.solution.about": "This link contains the whole run.",
  "course.solution.confirm": "Anybody can confirm it, under Challenges or with",
  "course.verb.put": "write",
  "course.verb.append": "append",
  "course.verb.get": "read",
  "course.verb.retry": "retry",
  "course.verb.timeout": "time out",
  "course.verb.crash": "crash",
  "course.verb.restart": "restart",
  "course.verb.snapshot": "snapshot",
  "course.verb.clock": "clock rate",
  "course.verb.partition": "partition",
  "course.verb.isolate": "isolate",
  "course.verb.cut": "cut",
  "course.verb.mend": "reconnect",
  "course.verb.heal": "heal",
  "course.verb.hold": "hold",
  "course.verb.release": "release",
  "course.verb.deliver": "deliver",
  "course.verb.drop": "drop",
  "course.next": "Next",
  "course.back": "Back",
  "course.skip": "Skip",
  "course.show": "Show me",
  "course.following": "Next lesson",
  "course.finish": "Finish",
  "course.again": "Start again",
  "course.return": "Back to the lesson",
  "course.more": "More",
  "course.home": "Leave the lesson",
  "course.untitled": "A lesson",
  "course.full": "Open in full",
  "course.predict": "Make your prediction, then watch.",
  "course.right": "Right. Now watch it happen.",
  "course.wrong": "Not quite. Watch what happens.",
  "course.written": "As written",
  "course.contrasted": "In contrast",
  "course.take-over": "Take over",
  "course.take-over.about": "Control the cluster yourself from this moment",
  "course.own.title": "You control the cluster now.",
  "course.own.about": "Click a node or a message to act on it, and press ▶ to play. The lesson waits at this step.",
  "course.manual": "Here election timers fire only manually.",
  "course.timers": "Start the timers",
  "course.caption": "{en}",
  "course.both": "Both runs side by side",
  "course.both.title": "Both runs, played together.",
  "course.both.about": "They get the same actions. Press ▶ to play, or drag along the timeline.",
  "course.present": "Present",
  "course.present.end": "End the presentation",
  "course.share": "Share or embed this lesson",
  "course.share.step": "A link to this step",
  "course.share.embed": "HTML that puts the lesson in a slide or a blog",
  "course.teach": "Your own lesson",
  "course.teach.about":
    "Write a script, and add narration where you want it. The link contains the whole lesson: nothing is uploaded.",
  "course.teach.from": "Start from…",
  "course.teach.from.example": "A short example",
  "course.teach.make": "Make the link",
  "course.teach.link": "The link to your lesson",
  "course.teach.open": "Open the lesson",
  "course.teach.words": "Narration",
  "course.teach.say": "Begins a step, with its headline.",
  "course.teach.explain": "Adds the text below it.",
  "course.teach.ask": "A step that is a question, and its choices.",
  "course.teach.point": "What the picture points at.",
  "course.teach.row": "A tick for each node in a set.",
  "course.teach.query": "In any text: a value from the run.",
  "course.teach.expect": "Must be true, or no link is made.",
  "course.teach.contrast":
    "A second run. Lines that start with “normally” or “otherwise” belong to only one of the two.",
  "course.teach.more":
    "A second text in quotes is the Chinese. To get the actions, play a run and export it as a script.",
  "course.teach.example": `title "Two of three"
set nodes 3

timeout S1
until leaders = 1
settle
say "S1 leads term {leader term}."
point leader

crash S3
put x 1 at S1 by C1
ask "S3 is down. Can x=1 commit?"
right "Yes"
wrong "No"

until C1 answer = ok
expect S1 value x = 1
say "It commits in {C1 took}."
explain "Two of three nodes are a majority."
row holders 2 1 as "have x=1"
point entry 2
`,
  "course.error.challenge": "There is no such challenge. Here is the list.",
  "course.share.both": "A link to both runs, side by side",
  "course.problems": "The script of this lesson has a problem, so the text may not match the run.",
  "course.end.title": "That is the end of the lesson.",
  "course.end.score": "You answered {right} of {questions} {questions|question|questions} correctly.",
  "course.end.about": "Take over to control this cluster yourself, or start again.",
  "course.end.more": "More lessons about Raft",
};
