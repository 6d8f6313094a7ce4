// Draws the state at one position. What the program supplied reaches the page only through `element`, as text.
"use strict";

const MOST_FRAMES = 30;
const MOST_CLASSES = 15;
const MOST_STATICS = 12;
const EVENTS_BEFORE = 40;
const EVENTS_AFTER = 8;
const MOST_WRITES = 200;
/** A long listing shows at least this many rows on each side of the current one, and moves on in jumps. */
const ROWS_AROUND = 150;

/** Characters that could hide or reorder the text around them. */
const ACTIVE_CHARACTERS = /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/**
 * @param {string} tag
 * @param {string} classes
 * @param {...(string | Node)} children
 * @returns {HTMLElement}
 */
function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  made.className = classes;
  for (const child of children) {
    made.append(typeof child === "string" ? child.replace(ACTIVE_CHARACTERS, spelledOut) : child);
  }
  return made;
}

/**
 * @param {string} character
 * @returns {string}
 */
function spelledOut(character) {
  return `\\u{${character.charCodeAt(0).toString(16)}}`;
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} id
 * @param {string} subject
 * @param {HTMLElement[]} contents
 * @returns {void}
 */
function fill(id, subject, contents) {
  const panel = byId(id);
  const scrolled = panel.scrollTop;
  panel.replaceChildren(...contents);
  panel.scrollTop = scrolled;
  panel.dataset.listing = "";
  present(id, subject);
}

/**
 * Titles a panel, and scrolls to the part that is current if that is out of sight.
 * @param {string} id
 * @param {string} subject
 * @returns {void}
 */
function present(id, subject) {
  const panel = byId(id);
  byId(`${id}-subject`).replaceChildren(element("span", "", subject));
  const current = [...panel.querySelectorAll(".current")].pop()?.getBoundingClientRect();
  const view = panel.getBoundingClientRect();
  if (current && (current.top < view.top || current.bottom > view.top + panel.clientHeight)) {
    panel.scrollTop += current.top - view.top - Math.max(0, panel.clientHeight - current.height) / 2;
  }
}

/**
 * Shows rows with one of them marked. Rows that are there already stay.
 * @param {string} id
 * @param {string} subject
 * @param {{number: number, length: number, row: (index: number) => [number, string]}} listing Its rows have labels.
 * @param {number} current
 * @returns {void}
 */
function fillListing(id, subject, { number, length, row }, current) {
  const panel = byId(id);
  const start = Math.max(0, (Math.floor(current / ROWS_AROUND) - 1) * ROWS_AROUND);
  if (panel.dataset.listing !== `${number} ${start}`) {
    const rows = Array.from({ length: Math.min(length - start, 3 * ROWS_AROUND) }, (_, index) => row(start + index));
    fill(id, subject, rows.map(([label, text]) => element("div", "row", element("span", "number", `${label}`), text)));
    panel.dataset.listing = `${number} ${start}`;
  }
  panel.querySelector(".current")?.classList.remove("current");
  panel.children[current - start]?.classList.add("current");
  present(id, subject);
}

/**
 * @param {Timeline} timeline
 * @param {number} position
 * @returns {void}
 */
function drawCode(timeline, position) {
  if (timeline.innermost[position] === NONE) {
    for (const id of ["source", "bytecode"]) fill(id, "", [element("p", "faint", "No traced method is running.")]);
    return;
  }
  const step = timeline.step(timeline.innermost[position]);
  const method = timeline.trace.methods[step.method];
  const { code, source, file, title } = method;
  fillListing("bytecode", title, { number: step.method, length: code.length, row: (at) => [code[at].offset, code[at].text] }, step.at);

  const line = code[step.at].line;
  const place = file ? `${file}:${line ?? ""}` : "";
  if (line === null) {
    fill("source", place, [element("p", "faint", "The class has no line numbers.")]);
  } else if (source === null) {
    fill("source", place, [element("p", "faint", "The file was not found. --source-path names its folder.")]);
  } else {
    const lines = timeline.trace.sources[source];
    fillListing("source", place, { number: source, length: lines.length, row: (at) => [at + 1, lines[at]] }, line - 1);
  }
}

/**
 * @param {Timeline} timeline
 * @param {number} position
 * @returns {void}
 */
function drawNow(timeline, position) {
  const event = timeline.trace.events[position];
  byId("now").className = event.kind;
  if (event.kind === "step") {
    const step = timeline.step(position);
    const bytecode = timeline.trace.methods[step.method].code[step.at];
    byId("now").replaceChildren(element("code", "", bytecode.text), element("span", "", bytecode.meaning));
  } else {
    byId("now").replaceChildren(element("code", "", event.kind), element("span", "", event.text ?? ""));
  }
}

/**
 * @param {Trace} trace
 * @param {Step} step
 * @param {boolean} isInnermost
 * @returns {HTMLElement}
 */
function frameCard(trace, step, isInnermost) {
  const method = trace.methods[step.method];
  const { offset, text } = method.code[step.at];
  const locals = step.locals.map((value, local) => {
    const name = method.variables.find((it) => it.local === local && it.start <= offset && offset < it.end)?.name;
    return element("span", value ? "cell" : "cell empty", element("i", "", name ? `${local} ${name}` : `${local}`), value || "–");
  });
  const stack = step.stack.map((value) => element("span", "cell operand", value));
  /** @type {(label: string, cells: HTMLElement[]) => HTMLElement} */
  const part = (label, cells) =>
    element("div", "part", element("span", "label", label), element("span", "cells", ...(cells.length ? cells : ["empty"])));
  const title = element("h3", "", method.title, element("span", "faint", ` at ${offset}: ${text.split(" ")[0]}`));
  return element("div", isInnermost ? "card current" : "card", title, part("stack", stack), part("locals", locals));
}

/**
 * @param {Timeline} timeline
 * @param {number} position
 * @returns {void}
 */
function drawFrames(timeline, position) {
  const { depth, thread } = timeline.trace.events[position];
  const cards = [];
  for (let at = timeline.innermost[position]; at !== NONE && cards.length < MOST_FRAMES; at = timeline.callers[at]) {
    cards.push(frameCard(timeline.trace, timeline.step(at), cards.length === 0));
  }
  if (depth > cards.length) cards.push(element("p", "faint", `and ${depth - cards.length} more`));
  fill("frames", `of thread ${timeline.trace.threads[thread]}, innermost first`, cards);
}

/**
 * Holds what is left out of a long list, and makes that only when it is opened.
 * @param {string} label
 * @param {() => HTMLElement[]} contents
 * @returns {HTMLElement}
 */
function folded(label, contents) {
  const details = element("details", "", element("summary", "faint", label));
  details.addEventListener("toggle", () => details.append(...contents()), { once: true });
  return details;
}

/**
 * @param {Timeline} timeline
 * @param {ClassHistory} history
 * @param {number} position
 * @returns {HTMLElement[]} Of many, those around the one that was last touched.
 */
function staticRows(timeline, history, position) {
  const events = timeline.trace.events;
  if (history.prepared === NONE || history.prepared > position) return [];
  const statics = events[history.prepared].statics ?? [];
  /** @type {(slot: number) => HTMLElement} */
  const row = (slot) => {
    const field = statics[slot];
    const [changed, read] = [latest(history.changes[slot], position), latest(history.earlyReads[slot], position)];
    const value = element("b", "", (changed === NONE ? field.value : events[changed].value) ?? "");
    const made = element("div", "static", element("span", "faint", `${field.type} `), `${field.name} = `, value);
    if (changed === NONE) made.append(element("span", "faint", " as prepared"));
    if (read !== NONE) made.append(element("span", "early", `read as ${events[read].value} before it was set`));
    made.classList.toggle("current", changed === position || read === position);
    return made;
  };
  const touched = events[latest(history.touches, position)]?.slot ?? 0;
  const start = Math.max(0, Math.min(statics.length - MOST_STATICS, touched - MOST_STATICS / 2));
  const rows = statics.slice(start, start + MOST_STATICS).map((_, index) => row(start + index));
  const all = () => statics.map((_, slot) => row(slot));
  return statics.length > MOST_STATICS ? [...rows, folded(`all ${statics.length} statics`, all)] : rows;
}

/**
 * Of many classes, those with the latest events are shown.
 * @param {Timeline} timeline
 * @param {number} position
 * @returns {void}
 */
function drawClasses(timeline, position) {
  /** @type {(number: number) => HTMLElement} */
  const card = (number) => {
    const [{ name, loader }, history] = [timeline.trace.classes[number], timeline.histories[number]];
    const phase = timeline.phaseAt(history, position);
    const title = element("h3", "", name, element("span", `phase ${phase}`, phase), element("span", "faint", `loader ${loader}`));
    const isCurrent = timeline.trace.events[position].class === number;
    return element("div", isCurrent ? "card current" : "card", title, ...staticRows(timeline, history, position));
  };
  const lastEvents = timeline.histories.map((history) => latest(history.events, position));
  const known = [...lastEvents.keys()].filter((number) => lastEvents[number] !== NONE);
  const recent = new Set([...known].sort((one, other) => lastEvents[other] - lastEvents[one]).slice(0, MOST_CLASSES));
  const others = known.filter((number) => !recent.has(number));
  const cards = known.filter((number) => recent.has(number)).map(card);
  if (others.length > 0) cards.push(folded(`${others.length} more classes`, () => others.map(card)));
  fill("classes", "and their statics", cards);
}

/**
 * Each row has the position that a click on it goes to.
 * @param {Timeline} timeline
 * @param {number} position
 * @returns {void}
 */
function drawLog(timeline, position) {
  const { events, threads } = timeline.trace;
  const past = countUpTo(timeline.happenings, position);
  const rows = timeline.happenings.slice(Math.max(0, past - EVENTS_BEFORE), past + EVENTS_AFTER).map((at) => {
    const thread = threads.length > 1 ? `[${threads[events[at].thread]}] ` : "";
    const row = element("div", `happening ${events[at].kind}`, thread + events[at].text);
    row.classList.toggle("later", at > position);
    row.classList.toggle("current", at === timeline.happenings[past - 1]);
    row.dataset.position = `${at}`;
    return row;
  });
  fill("log", "of the VM; click one to go there", rows);
}

/**
 * @param {Timeline} timeline
 * @param {number} position
 * @returns {void}
 */
function drawOutput(timeline, position) {
  const past = countUpTo(timeline.outputs, position);
  const writes = timeline.outputs.slice(Math.max(0, past - MOST_WRITES), past).map((at) => timeline.trace.events[at]);
  const parts = writes.map(({ stream, written }) => element("span", stream ?? "", written ?? ""));
  fill("printed", "so far", [...parts, element("span", "current")]);
}
