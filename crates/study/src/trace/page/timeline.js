// The trace, indexed so that the state at any event is found without replaying those before it.
"use strict";

/**
 * @typedef {{offset: number, line: number | null, text: string, meaning: string}} Bytecode
 * @typedef {{local: number, name: string, start: number, end: number}} Variable
 * @typedef {{title: string, file: string | null, source: number | null, code: Bytecode[], variables: Variable[]}} Method
 * @typedef {{name: string, type: string, value: string}} Static
 * @typedef {{thread: number, depth: number, kind: string, text?: string, class?: number, statics?: Static[],
 *     slot?: number, field?: string, value?: string, stream?: string, written?: string}} TraceEvent
 * @typedef {TraceEvent & {method: number, at: number, stack: string[], locals: string[]}} Step
 * @typedef {{threads: string[], classes: {name: string, loader: string}[], methods: Method[], sources: string[][],
 *     events: TraceEvent[]}} Trace
 */

/**
 * The positions of a class's events. `touches` are those of any of its statics, and the last two lists are by static.
 * @typedef {{events: number[], touches: number[], phases: number[], prepared: number, changes: number[][], earlyReads: number[][]}} ClassHistory
 */

/** @type {Record<string, string>} The phase that an event puts its class in. */
const PHASES = {
  define: "loaded",
  verify: "verified",
  prepare: "prepared",
  initialize: "initializing",
  initialized: "initialized",
  failed: "failed",
};

const NONE = -1;

/**
 * How many of the ascending `positions` are at or before `position`.
 * @param {number[]} positions
 * @param {number} position
 * @returns {number}
 */
function countUpTo(positions, position) {
  let [low, high] = [0, positions.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (positions[middle] <= position) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * @param {number[]} positions
 * @param {number} position
 * @returns {number} The last of them at or before it, or `NONE`.
 */
function latest(positions, position) {
  return positions[countUpTo(positions, position) - 1] ?? NONE;
}

class Timeline {
  /** @param {Trace} trace */
  constructor(trace) {
    this.trace = trace;
    /** @type {number[]} For each event, the latest step of its thread's innermost frame. */
    this.innermost = [];
    /** @type {number[]} For each step, the latest step of the frame below. */
    this.callers = [];
    /** @type {ClassHistory[]} */
    this.histories = trace.classes.map(() => ({ events: [], touches: [], phases: [], prepared: NONE, changes: [], earlyReads: [] }));
    /** @type {number[]} The events that are no steps. */
    this.happenings = [];
    /** @type {number[]} */
    this.classEvents = [];
    /** @type {number[]} */
    this.outputs = [];

    /** @type {number[][]} */
    const stacks = trace.threads.map(() => []);
    trace.events.forEach((event, position) => {
      const stack = stacks[event.thread];
      stack.length = event.depth;
      if (event.kind === "step") stack[event.depth - 1] = position;
      else this.addHappening(event, position);
      this.innermost.push(stack[event.depth - 1] ?? NONE);
      this.callers.push(stack[event.depth - 2] ?? NONE);
    });
  }

  /**
   * @param {TraceEvent} event
   * @param {number} position
   * @returns {void}
   */
  addHappening(event, position) {
    this.happenings.push(position);
    if (event.kind === "output") this.outputs.push(position);
    if (event.class === undefined) return;
    const history = this.histories[event.class];
    history.events.push(position);
    const wasInitialized = this.phaseAt(history, position) === "initialized";
    if (event.kind !== "resolve" && !wasInitialized) this.classEvents.push(position);
    if (event.kind in PHASES) history.phases.push(position);
    if (event.statics) {
      history.prepared = position;
      history.changes = event.statics.map(() => []);
      history.earlyReads = event.statics.map(() => []);
    } else if (event.slot !== undefined) {
      history.touches.push(position);
      (event.kind === "static" ? history.changes : history.earlyReads)[event.slot].push(position);
    }
  }

  /**
   * @param {ClassHistory} history
   * @param {number} position
   * @returns {string}
   */
  phaseAt(history, position) {
    return PHASES[this.trace.events[latest(history.phases, position)]?.kind] ?? "loaded";
  }

  /**
   * @param {number} position That of a step.
   * @returns {Step}
   */
  step(position) {
    return /** @type {Step} */ (this.trace.events[position]);
  }

  /**
   * The nearest step of the same thread that is no deeper than `depth`.
   * @param {number} from
   * @param {1 | -1} direction
   * @param {number} depth
   * @returns {number} Without one, the thread's last event in that direction.
   */
  seek(from, direction, depth) {
    const events = this.trace.events;
    let furthest = from;
    for (let position = from + direction; events[position]; position += direction) {
      if (events[position].thread !== events[from].thread) continue;
      furthest = position;
      if (events[position].kind === "step" && events[position].depth <= depth) break;
    }
    return furthest;
  }
}
