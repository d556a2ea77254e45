// Keeps what a participant has typed or chosen in any form until the server has it, and puts it back when the form returns.
//
// Drafts belong to one participant (data-owner) and one page of their route (data-place), and go when they leave that page.
// A form that a button opens is named in data-draft. One with data-keeps has boxes that outlast a click.
import { isDurable, readDrafts, writeDrafts } from "./draft_store.js";
import { supported } from "./supported.js";
import { send, unfoldTo } from "./swap.js";

const page = () => document.querySelector("#page");
const revision = () => page().querySelector("[name=revision]")?.value;
const forms = () => [...page().querySelectorAll("form[method=post]")].filter((form) => controls(form).length);
const controls = (form) => [...form.querySelectorAll("input[name]:not([type=hidden]), select, textarea")];
const keyOf = (form, screen = page().dataset.screen) => `${screen} / ${form.dataset.draft ?? form.id}`;
const same = (some, others) => JSON.stringify(some) === JSON.stringify(others);
const endings = supported ? new BroadcastChannel("planlab-endings") : null;

let owner, place, screen;
// By each form's key:
//   fields    each changed field's values at first (`was`) and `now`
//   revision  the page's, when the form was last shown
//   opener    the value of the button that opens the form, if one does
//   inPlan    whether it edits the plan
//   open      whether it is on show
//   sent      whether it has been sent, and no reply has come
let drafts = {};
const served = new WeakMap();

export function hasDraft(form, name) {
  const fields = drafts[keyOf(form)]?.fields ?? {};
  return Object.entries(fields).some(([other, field]) => (!name || name === other) && differs(field));
}

// The opener of a form that holds text, even if it is closed, and could still be sent. An edit outlasts other edits.
export function unsentOpener() {
  const openers = [...page().querySelectorAll("button[name=open]")].map((button) => button.value);
  const stands = (draft) => draft.revision === revision() || (draft.inPlan && openers.includes(draft.opener));
  const here = Object.entries(drafts).filter(([key]) => key.startsWith(`${screen} / `));
  const holdsText = (draft) => Object.values(draft.fields).some(differs);
  return here.map(([, draft]) => draft).find((draft) => draft.opener && stands(draft) && holdsText(draft))?.opener;
}

export function reopen(opener) {
  return send(document.querySelector("#open"), null, new URLSearchParams({ open: opener }));
}

const differs = ({ was, now }) => was.join().trim() !== now.join().trim();

// The form's values as the server sent them.
function servedValues(form) {
  if (!served.has(form)) {
    const untouched = form.cloneNode(true);
    untouched.reset();
    served.set(form, new FormData(untouched));
  }
  return served.get(form);
}

function note(form) {
  const [current, fields] = [new FormData(form), drafts[keyOf(form)]?.fields ?? {}];
  for (const { name } of controls(form)) {
    // A refused form comes back with the refused values in it, so the first ones are remembered.
    const field = { was: fields[name]?.was ?? servedValues(form).getAll(name), now: current.getAll(name) };
    if (same(field.was, field.now)) delete fields[name];
    else fields[name] = field;
  }
  const opener = form.matches("[data-draft]:not([data-keeps])") ? form.querySelector("button[name=do]").value : undefined;
  const draft = { fields, revision: revision(), opener, inPlan: form.matches(".inline-form"), open: true };
  if (Object.keys(fields).length) drafts[keyOf(form)] = draft;
  else delete drafts[keyOf(form)];
}

function restore(form) {
  const [current, fields] = [new FormData(form), drafts[keyOf(form)]?.fields ?? {}];
  for (const control of controls(form)) {
    const values = fields[control.name]?.now;
    // On a slow connection, someone can type before this script has come.
    if (!values || !same(current.getAll(control.name), servedValues(form).getAll(control.name))) continue;
    if (control.matches("[type=radio], [type=checkbox]")) control.checked = values.includes(control.value);
    else control.value = values[0];
    unfoldTo(control);
  }
  note(form);
}

// For a form that has gained fields.
export function takeUp(form) {
  served.delete(form);
  restore(form);
  save();
}

function save() {
  if (owner) writeDrafts(owner, Object.keys(drafts).length ? { place, drafts } : null);
}

function adopt(participant) {
  const stored = readDrafts(participant);
  [owner, place, drafts] = [participant, stored?.place, stored?.drafts ?? {}];
}

// Takes up the page that has just been loaded or swapped in.
function arrive() {
  const shown = page().dataset;
  screen = shown.screen;
  if (shown.owner !== owner) adopt(shown.owner);
  if (page().querySelector("[data-ending]")) {
    drafts = {};
    endings.postMessage(owner);
  } else if (shown.place && shown.place !== place) {
    [place, drafts] = [shown.place, {}];
  }
  forms().forEach(restore);
  save();
}

function start() {
  adopt(page().dataset.owner);
  for (const [key, draft] of Object.entries(drafts)) {
    // The reply was lost, but the page has moved on, so the click was saved.
    if (draft.sent && revision() && draft.revision !== revision()) delete drafts[key];
  }
  arrive();
  const left = Object.values(drafts).find((draft) => draft.opener && draft.open && draft.revision === revision());
  if (left && !document.querySelector("[data-draft]")) reopen(left.opener);
}

function markSent({ detail: { form } }) {
  const draft = drafts[keyOf(form)];
  if (draft && !form.hasAttribute("data-keeps")) draft.sent = true;
  save();
}

function dropSaved({ detail: { form } }) {
  if (!form.hasAttribute("data-keeps")) delete drafts[keyOf(form)];
  save();
}

function followSwap({ detail: { form, button, saved } }) {
  for (const draft of Object.values(drafts)) draft.sent = draft.open = false;
  const cancelled = button?.name === "open" && button.closest("[data-draft]");
  if (cancelled) delete drafts[keyOf(cancelled, screen)];
  if (saved && form.hasAttribute("data-keeps")) keepUnsaved(keyOf(form, screen));
  arrive();
}

// Of a form whose boxes outlast a click, only what the server did not send back is still a draft.
function keepUnsaved(key) {
  const form = forms().find((other) => keyOf(other) === key);
  if (!form) {
    delete drafts[key];
    return;
  }
  for (const [name, field] of Object.entries(drafts[key]?.fields ?? {})) field.was = servedValues(form).getAll(name);
}

// Puts a form's fields, or the one with this name, back to what they were.
export function discardDraft(form, name) {
  for (const [other, field] of Object.entries(drafts[keyOf(form)].fields)) {
    if (!name || name === other) field.now = field.was;
  }
  form.reset();
  restore(form);
  save();
}

if (supported) {
  document.addEventListener("input", ({ target }) => {
    if (!forms().includes(target.form)) return;
    note(target.form);
    save();
  });
  document.addEventListener("swap:sending", markSent);
  document.addEventListener("swap:saved", dropSaved);
  document.addEventListener("swap:shown", followSwap);
  // Another tab of theirs has come to the ending, and only this tab can clear its own storage.
  endings.addEventListener("message", ({ data }) => {
    if (!owner || data !== owner || page().querySelector("[data-ending]")) return;
    drafts = {};
    save();
    location.reload();
  });
  addEventListener("beforeunload", (event) => {
    if (isDurable() || !forms().some((form) => hasDraft(form))) return;
    event.preventDefault();
    event.returnValue = true;
  });
  start();
}
