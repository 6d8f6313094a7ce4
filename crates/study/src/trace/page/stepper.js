// Moves through the trace by buttons, keys and the slider. The address ends with the position, as in `#42`.
"use strict";

const timeline = new Timeline(JSON.parse(byId("trace").textContent ?? ""));
const events = timeline.trace.events;
const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const PAGE = 100;
let position = 0;

/** @type {Record<string, () => number>} Where each move leads. */
const MOVES = {
  start: () => 0,
  end: () => events.length - 1,
  back: () => position - 1,
  forward: () => position + 1,
  pageBack: () => position - PAGE,
  pageForward: () => position + PAGE,
  backOver: () => timeline.seek(position, -1, Math.max(1, events[position].depth)),
  over: () => timeline.seek(position, 1, Math.max(1, events[position].depth)),
  backOut: () => (timeline.callers[position] === NONE ? position : timeline.callers[position]),
  out: () => timeline.seek(position, 1, events[position].depth - 1),
  previousClassEvent: () => timeline.classEvents[countUpTo(timeline.classEvents, position - 1) - 1] ?? position,
  nextClassEvent: () => timeline.classEvents[countUpTo(timeline.classEvents, position)] ?? position,
};

/** @type {Record<string, string>} */
const KEYS = {
  home: "start",
  end: "end",
  arrowleft: "back",
  arrowright: "forward",
  pageup: "pageBack",
  pagedown: "pageForward",
  arrowup: "backOver",
  arrowdown: "over",
  i: "backOut",
  o: "out",
  p: "previousClassEvent",
  n: "nextClassEvent",
};

/** @type {number | undefined} */
let addressUpdate;

/**
 * @param {number} wanted
 * @returns {void}
 */
function goTo(wanted) {
  position = Math.max(0, Math.min(events.length - 1, Math.trunc(wanted) || 0));
  slider.value = `${position}`;
  byId("position").textContent = `${position + 1} / ${events.length}`;
  for (const draw of [drawNow, drawCode, drawFrames, drawClasses, drawLog, drawOutput]) draw(timeline, position);
  // Browsers limit how often the address may change.
  clearTimeout(addressUpdate);
  addressUpdate = setTimeout(() => history.replaceState(null, "", `#${position + 1}`), 300);
}

/** @returns {void} */
function start() {
  slider.max = `${events.length - 1}`;
  slider.addEventListener("input", () => goTo(slider.valueAsNumber));
  document.addEventListener("click", (click) => {
    const data = /** @type {HTMLElement | null} */ (/** @type {Element} */ (click.target).closest("[data-move], [data-position]"))?.dataset;
    if (data) goTo(data.move ? MOVES[data.move]() : Number(data.position));
  });
  document.addEventListener("keydown", (press) => {
    const move = KEYS[press.key.toLowerCase()];
    if (!move || press.ctrlKey || press.altKey || press.metaKey) return;
    press.preventDefault();
    goTo(MOVES[move]());
  });
  const followAddress = () => goTo(Number(location.hash.slice(1)) - 1);
  window.addEventListener("hashchange", followAddress);
  followAddress();
}

if (events.length > 0) start();
else byId("now").textContent = "Nothing was recorded.";
