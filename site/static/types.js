// The shapes that site/session sends, where they are documented. Times are
// microseconds, nodes count from 1, and an empty list may be null.

/** @typedef {{key: string, args?: Record<string, string>, english?: string}} Text */
/** @typedef {{event: number, text: Text, line?: Text, source?: string}} Step */

/**
 * @typedef {object} NodeView
 * @property {string} name
 * @property {string} label
 * @property {"follower" | "pre-candidate" | "candidate" | "leader" | "down" | "unknown"} role
 * @property {number} term
 * @property {"learner" | "outside"} [member]
 * @property {boolean} [removed]
 * @property {boolean} [wiped]
 * @property {number} group
 * @property {boolean} [paused]
 * @property {boolean} [stuck]
 * @property {number} [clock]
 * @property {[number, number]} [timer]
 * @property {boolean[]} [votes]
 */

/**
 * @typedef {object} MessageView
 * @property {number} event
 * @property {number} from
 * @property {number} to
 * @property {string} [client]
 * @property {string} type
 * @property {number} term
 * @property {string} [label]
 * @property {boolean} [reply]
 * @property {"held" | "lost" | "unknown"} [state]
 * @property {number} along
 * @property {number} since
 * @property {number} due
 */

/** @typedef {{name: string, op: string, status: Text, waiting?: boolean}} ClientView */
/** @typedef {{term: number, first?: number, count: number, label?: string, committed?: number, flags?: string}} Cell */
/** @typedef {{cells: Cell[] | null, next?: number, match?: number, state?: string}} LogRow */

/**
 * @typedef {object} Scene
 * @property {Text} name
 * @property {string[] | null} broken
 * @property {NodeView[]} nodes
 * @property {number[]} order
 * @property {number} leader
 * @property {[number, number][] | null} cuts
 * @property {[number, number][] | null} stalls
 * @property {number} groups
 * @property {MessageView[] | null} messages
 * @property {ClientView[] | null} clients
 * @property {number} calls
 * @property {{columns: [number, number][], rows: LogRow[] | null, leader: number}} logs
 * @property {string} checks
 */

/**
 * @typedef {object} Why
 * @property {Text} title
 * @property {Text[]} [lines]
 * @property {boolean} [alarm]
 * @property {{name: string, yes: boolean, note?: Text}[]} [chips]
 * @property {{title?: Text, rows: [string, string][] | null}[]} [tables]
 * @property {Text} [stepsTitle]
 * @property {Step[]} [steps]
 * @property {{client: string, label: string, call: number, return: number}[]} [ops]
 * @property {string} [section]
 * @property {number} [event]
 * @property {number[]} [nodes]
 * @property {number} [index]
 * @property {string[]} [message]
 * @property {boolean} [held]
 * @property {{line?: number, text: string}[]} [quote]
 * @property {[Text, Text][]} [items]
 * @property {Why[]} [parts]
 */

/** @typedef {{x: number, event: number, kind: string, term?: number, text?: Text}} Mark */
/** @typedef {{lines: number[] | null, bars: number[] | null}} Strip */

/**
 * @typedef {object} Diagram
 * @property {number} from
 * @property {number} span
 * @property {string[] | null} lanes
 * @property {number[] | null} bars
 * @property {(Strip | null)[] | null} traffic
 * @property {boolean} [dense]
 * @property {number[] | null} cuts
 * @property {Mark[] | null} marks
 * @property {number[] | null} chain
 */

/**
 * @typedef {object} Frame
 * @property {number} now
 * @property {number} end
 * @property {number} at
 * @property {number} events
 * @property {number} version
 * @property {object} saved
 * @property {boolean} chaos
 * @property {"violation" | "reached" | "end" | "limit"} [stop]
 * @property {string} [check]
 * @property {{timed: boolean, drivable: boolean, branches: Text[], current: number, compared: number, remarks: Text[] | null, limit: number, headline?: {text: Text, standing: string}}} run
 * @property {Scene} scene
 * @property {Scene} [other]
 * @property {{latest: Why | null, selected: Why | null, earlier: Step[] | null, chain: Step[] | null, parting: {time: number, a: Step, b: Step} | null}} story
 * @property {Diagram} diagram
 */

/**
 * @typedef {object} Selection
 * @property {"node" | "entry" | "message" | "event" | "check" | "client" | "link" | "run"} [kind]
 * @property {number} [node]
 * @property {number} [peer]
 * @property {number} [index]
 * @property {number} [event]
 * @property {string} [id]
 */

/**
 * What to point at. A field that is left out of an entry or a message matches any.
 * @typedef {object} Highlight
 * @property {string[]} [nodes] names of nodes or clients
 * @property {{node?: string, index?: number}[]} [entries]
 * @property {{node?: string}[]} [states] state machines
 * @property {{from?: string, to?: string, type?: string}[]} [messages]
 * @property {string[]} [checks]
 * @property {number} [columns] how many places of the logs to show unfolded, even if they get narrow
 */

/** @typedef {{id?: string, text?: string, contrast?: boolean, setup?: string[][], both?: boolean}} ScriptRequest */

/**
 * @typedef {object} Played
 * @property {[string, string]} title
 * @property {number} events
 * @property {{line: number, events: number, time: number, text: [string, string]}[] | null} marks
 * @property {{message: string, line: number}[] | null} failures
 * @property {number} violation
 */

/** @typedef {{checks: {id: string, title: Text, class: string}[], rules: {id: string, summary: Text}[]}} Catalogue */

export {};
