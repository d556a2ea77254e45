// Says how a wait for the assistant stands. While a request hangs, the server can say nothing.
import { locale } from "./phrases.js";
import { supported } from "./supported.js";

const TICK_MILLISECONDS = 500;
const IN_SECONDS = { style: "unit", unit: "second", unitDisplay: "long" };
const seconds = () => performance.now() / 1000;
let shownAt = seconds();
let asking = false;
// The revision of the page that waits, and when it first asked for the assistant's turn.
let turn = {};

function update() {
  const form = document.querySelector("#waiting");
  if (!form) return;
  const elapsed = seconds() - shownAt;
  const askedFor = turn.revision === form.elements.revision.value ? seconds() - turn.since : 0;
  const waited = Math.max(askedFor, Number(form.dataset.waited) && Number(form.dataset.waited) + elapsed);
  const pause = form.dataset.pause - elapsed;
  const left = Math.max(Math.ceil(form.dataset.after - elapsed), 1);
  const shows = {
    slow: waited >= form.dataset.slowAfter,
    asking,
    paused: pause > 0,
    due: !asking,
  };
  for (const line of form.querySelectorAll("[data-when]")) line.hidden = !shows[line.dataset.when];
  for (const clock of form.querySelectorAll("[role=timer]")) clock.textContent = left.toLocaleString(locale(), IN_SECONDS);
}

if (supported) {
  document.addEventListener("swap:sending", ({ detail: { form, fields } }) => {
    asking = form.id === "waiting";
    if (asking && turn.revision !== fields.get("revision")) turn = { revision: fields.get("revision"), since: seconds() };
    update();
  });
  document.addEventListener("swap:shown", () => {
    [asking, shownAt] = [false, seconds()];
    update();
  });
  setInterval(update, TICK_MILLISECONDS);
  update();
}
