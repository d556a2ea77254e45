// Keeps the preview in step with its choosers, and with the form in the builder's page around it.
// It runs in the pane's own frame, and only ever reads that form.
import { scrollToStart, showPage } from "./preview_page.js";

const TYPING_MILLISECONDS = 350;
const PATIENCE_MILLISECONDS = 15000;
const UNFINISHED = "The form is not complete, or has a fault. This is the page as it last stood.";
const UNREACHABLE = "The preview could not be updated. This is the page as it last stood.";
const LOGGED_OUT = "Your login has ended, so the preview stands still. Saving asks you to log in again.";
const builder = parent.document;
const holder = frameElement?.closest("#preview");
const choices = () => document.querySelector("#choices");
const homeNow = () => `${builder.querySelector("#page")?.dataset.screen} ${holder?.dataset.at}`;
const placeNow = () => ["at", "screen"].map((name) => choices().elements[name].value).join(" ");

// What the researcher has chosen. Without `at`, the pane shows what the form is about.
let chosen = { cell: choices().elements.cell.value };
let home = homeNow();
let shownPlace = placeNow();
// The last form that made a valid study, and whether the choices have changed since the pane was drawn.
let lastGood = null;
let hasChosen = false;
let isDue = false;
let isBusy = false;
let timer;

// Only a section's form, which is the one with this button, knows that it must not save a preview.
function unsavedForm() {
  const form = builder.querySelector("#refresh")?.form;
  // A new page is not in the draft, and nor is a task or stimulus that has no id yet, such as a copy.
  const differs = form?.dataset.unsaved === "yes" || /^new:|:$/.test(holder?.dataset.at);
  if (!form || !differs) return null;
  return { address: form.action, fields: new URLSearchParams(new FormData(form)) };
}

// Gives the pane for a form, or for the saved draft. It is null if the form makes no valid study.
async function paneFor(form) {
  const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS);
  let response;
  if (form) {
    const body = new URLSearchParams([...form.fields, ["do", "preview"], ["preview", new URLSearchParams(chosen)]]);
    response = await fetch(form.address, { method: "POST", body, signal, redirect: "manual" });
  } else {
    const query = new URLSearchParams({ at: holder?.dataset.at ?? choices().elements.at.value, ...chosen });
    response = await fetch(`${choices().action}?${query}`, { signal, redirect: "manual" });
  }
  if (response.status === 204) return null;
  const pane = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!pane.querySelector("#choices")) throw new Error("This is no pane.", { cause: response });
  return pane;
}

// One request at a time, so that typing never piles up work on the server. A reply that is out of date is dropped.
async function update() {
  clearTimeout(timer);
  isDue = true;
  if (isBusy) return;
  isBusy = true;
  document.body.setAttribute("aria-busy", "true");
  while (isDue) {
    isDue = false;
    document.querySelector("#behind").textContent = await redraw().catch(excuse);
  }
  isBusy = false;
  document.body.removeAttribute("aria-busy");
}

function excuse({ cause: response }) {
  return response?.status === 401 || response?.type === "opaqueredirect" ? LOGGED_OUT : UNREACHABLE;
}

// Gives the note on how the pane lags behind the form, if it does.
async function redraw() {
  const form = unsavedForm();
  let pane = await paneFor(form);
  const isUnfinished = !pane;
  if (pane) lastGood = form;
  else if (hasChosen) pane = await paneFor(lastGood);
  if (pane && !isDue) await show(pane);
  return isUnfinished && document.querySelector("#drawn") ? UNFINISHED : "";
}

async function show(pane) {
  hasChosen = false;
  const focused = document.hasFocus() && document.activeElement.id;
  for (const part of pane.querySelectorAll("[data-part]")) {
    const old = document.getElementById(part.id);
    if (!old.isEqualNode(part)) old.replaceWith(part);
  }
  // A list keeps what was picked in it, even where its markup says otherwise.
  choices().reset();
  if (focused) (document.querySelector(`#${focused}:enabled`) ?? document.getElementById("at")).focus({ preventScroll: true });
  chosen.cell = choices().elements.cell.value;
  const isSamePlace = shownPlace === placeNow();
  shownPlace = placeNow();
  await showPage(pane.querySelector("#stage"), isSamePlace);
}

function choose(more) {
  chosen = { ...chosen, ...more };
  // Another page begins with its first screen.
  if ("at" in more) delete chosen.screen;
  hasChosen = true;
  update();
}

function followTyping({ target }) {
  if (!target.form?.hasAttribute("data-unsaved")) return;
  chosen = { ...chosen, ...placeOf(target.name) };
  clearTimeout(timer);
  timer = setTimeout(update, TYPING_MILLISECONDS);
}

// Some forms hold the texts of several pages. The pane turns to the one that is being written.
function placeOf(fieldName) {
  const [, part, name] = fieldName.split(".");
  if (part === "consent") return { at: "consent" };
  if (part === "debrief") return { at: "debrief", screen: "completed" };
  return part === "endings" ? { at: "debrief", screen: name } : {};
}

function followRedraw() {
  if (!unsavedForm()) lastGood = null;
  if (home !== homeNow()) chosen = { cell: chosen.cell };
  home = homeNow();
  update();
}

document.addEventListener("change", ({ target }) => {
  if (target.form === choices()) choose({ [target.name]: target.value });
});
document.addEventListener("submit", (event) => {
  if (event.target !== choices()) return;
  event.preventDefault();
  if (event.submitter?.name === "go") choose({ at: event.submitter.value });
});
// The participant's page must be in its frame before it can be replaced.
addEventListener("load", () => {
  scrollToStart();
  builder.addEventListener("input", followTyping);
  builder.addEventListener("swap:settled", followRedraw);
  if (unsavedForm()) update();
});
