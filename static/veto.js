// Counts down to an action. It tells the server when time is up, for how long the action was shown, and if it was hidden or covered.
// The server keeps the real time, and decides whether the action runs.
import { locale } from "./phrases.js";
import { supported } from "./supported.js";
import { send } from "./swap.js";

const TICK_MILLISECONDS = 100;
// A longer gap between two ticks means that the device slept.
const LONGEST_TICK_MILLISECONDS = 1000;
const ASK_AGAIN_MILLISECONDS = 2000;
const OVERDUE_MILLISECONDS = 2000;
const STORED = "planlab-countdown";
const findForm = () => document.querySelector("[data-swap] #veto-clock");
const isCovered = () => CSS.supports("selector(:popover-open)") && Boolean(document.querySelector(":popover-open"));
// The countdown on the page: its form, its end, and what has been seen of it.
let clock;

function start(form) {
  const key = `${document.querySelector("#page").dataset.owner} ${form.elements.revision.value}`;
  const ends = Date.now() + 1000 * form.dataset.left;
  return { form, key, ends, shown: shownBefore(key), tickedAt: Date.now(), askedAt: 0, wasHidden: document.hidden, answered: false };
}

// What was seen before a reload still counts. A browser may refuse storage, and then it does not.
function shownBefore(key) {
  try {
    return JSON.parse(sessionStorage.getItem(STORED))?.[key] ?? 0;
  } catch {
    return 0;
  }
}

function remember() {
  try {
    sessionStorage.setItem(STORED, JSON.stringify({ [clock.key]: clock.shown }));
  } catch {
    // At worst, a reload makes the server hold the countdown.
  }
}

function tick() {
  const form = findForm();
  if (!form) return;
  if (clock?.form !== form) clock = start(form);
  if (clock.answered) return;
  const now = Date.now();
  if (!document.hidden && !isCovered() && now - clock.tickedAt <= LONGEST_TICK_MILLISECONDS) clock.shown += Math.max(now - clock.tickedAt, 0);
  clock.tickedAt = now;
  remember();
  const left = Math.max(clock.ends - now, 0) / 1000;
  draw(form, left, now > clock.ends + OVERDUE_MILLISECONDS);
  if (clock.wasHidden) report({ do: "page_hidden" });
  else if (isCovered()) report({ do: "page_hidden", "typed.reason": "covered" });
  else if (!left) report({ do: "time_up", "typed.seconds_shown": (clock.shown / 1000).toFixed(1) });
}

function draw(form, left, overdue) {
  form.querySelector("[data-running]").hidden = overdue;
  form.querySelector("[data-overdue]").hidden = !overdue;
  form.querySelector("progress").value = left;
  const timer = form.querySelector("[role=timer]");
  const words = Math.ceil(left).toLocaleString(locale(), { style: "unit", unit: "second", unitDisplay: "long" });
  if (timer.textContent !== words) timer.textContent = words;
}

function report(fields) {
  if (Date.now() < clock.askedAt + ASK_AGAIN_MILLISECONDS) return;
  clock.askedAt = Date.now();
  send(clock.form, null, new URLSearchParams({ revision: clock.form.elements.revision.value, ...fields }));
}

if (supported) {
  // The next tick reports it. A page that is being reloaded is hidden too, but has no next tick.
  document.addEventListener("visibilitychange", () => {
    if (clock && document.hidden) clock.wasHidden = true;
  });
  // Once they have chosen, time never runs out on this page, even if their click is lost on the way.
  document.addEventListener("swap:sending", ({ detail: { button } }) => {
    if (clock && button) clock.answered = true;
  });
  document.addEventListener("swap:shown", tick);
  setInterval(tick, TICK_MILLISECONDS);
  tick();
}
