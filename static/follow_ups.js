// Shows and hides follow-ups as people answer. The server says which apply, so no rule is repeated here.
//
// Items that stay are never touched. What was entered in one that goes is kept among the drafts, in case it returns.
// If the server cannot be asked, Continue brings the follow-ups, as it does without this script.
import { takeUp } from "./drafts.js";
import { showSliders } from "./items.js";
import { supported } from "./supported.js";

const TYPING_MILLISECONDS = 300;
const PATIENCE_MILLISECONDS = 10000;
// The click comes a moment after the release.
const CLICK_MILLISECONDS = 50;
let latest = Promise.resolve();
let asked = 0;
let timer;
let pressedUntil = 0;

// Resolves once the page has the follow-ups that were last asked for.
export const followUpsShown = () => latest;

async function update() {
  const list = document.querySelector("[data-follow-ups]");
  if (!list) return;
  const [form, turn] = [list.closest("form"), ++asked];
  const items = await itemsFor(list, form);
  // A control that moves between press and release would lose its click.
  while (performance.now() < pressedUntil) await new Promise((done) => setTimeout(done, CLICK_MILLISECONDS));
  if (!items || turn !== asked || !list.isConnected || !arrange(list, form, items)) return;
  // A follow-up that came back with its answer may have follow-ups of its own.
  await update();
}

async function itemsFor(list, form) {
  const stopper = new AbortController();
  setTimeout(() => stopper.abort(), PATIENCE_MILLISECONDS);
  try {
    const body = new URLSearchParams(new FormData(form));
    const response = await fetch(list.dataset.followUps, { method: "POST", body, signal: stopper.signal });
    if (response.status !== 200) return null;
    const reply = new DOMParser().parseFromString(await response.text(), "text/html");
    const items = [...reply.querySelectorAll("[data-item]")];
    return items.length ? items : null;
  } catch {
    return null;
  }
}

// Makes the list hold these items, and says whether any was put in.
function arrange(list, form, items) {
  const keyOf = ({ dataset }) => `${dataset.item} ${dataset.words}`;
  const present = new Map([...list.children].map((item) => [keyOf(item), item]));
  const known = new Set([...list.children].map((item) => item.dataset.item));
  const wanted = new Set(items.map(keyOf));
  const added = items.filter((item) => !present.has(keyOf(item)));
  const focused = document.activeElement;
  for (const [key, item] of present) if (!wanted.has(key)) item.remove();
  let previous;
  for (const item of items) {
    if (added.includes(item) && previous) previous.after(item);
    else if (added.includes(item)) list.prepend(item);
    previous = present.get(keyOf(item)) ?? item;
  }
  for (const fallback of list.querySelectorAll("[data-fallback]")) fallback.remove();
  if (added.length) takeUp(form);
  showSliders();
  if (!focused.isConnected) focusItsLike(list, focused);
  if (added.some((item) => !known.has(item.dataset.item))) announce(form.querySelector("[data-appeared]"));
  return added.length > 0;
}

// A follow-up that quotes an answer is drawn anew when that changes, and the cursor may be in it by then.
function focusItsLike(list, old) {
  const isLike = (control) => control.name === old.name && (!old.matches("[type=radio]") || control.value === old.value);
  const control = [...list.querySelectorAll("[name]")].find(isLike);
  control?.focus();
  if (control && typeof old.selectionStart === "number") control.setSelectionRange(old.selectionStart, old.selectionEnd);
}

function announce(status) {
  status.replaceChildren(Object.assign(document.createElement("span"), { textContent: status.dataset.appeared }));
}

function updateNow() {
  latest = update();
}

// A browser does not report every release, so a press is waited for only so long.
function beginPress() {
  pressedUntil = performance.now() + PATIENCE_MILLISECONDS;
}

function endPress() {
  pressedUntil = Math.min(pressedUntil, performance.now() + CLICK_MILLISECONDS);
}

if (supported) {
  document.addEventListener("pointerdown", beginPress);
  // The browser's own menus, such as that of a dropdown, keep the release to themselves.
  for (const name of ["pointerup", "pointercancel", "contextmenu", "input"]) document.addEventListener(name, endPress);
  document.addEventListener("input", ({ target }) => {
    if (!target.closest("[data-followed]")) return;
    clearTimeout(timer);
    if (target.matches("[type=radio], [type=checkbox], select")) updateNow();
    else timer = setTimeout(updateNow, TYPING_MILLISECONDS);
  });
  // Drafts may have put answers back.
  document.addEventListener("swap:shown", updateNow);
  updateNow();
}
