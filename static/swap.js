// Sends forms within [data-swap] in the background and swaps in the page that the server renders.
// If that fails, the page stays as it is, with all that was typed into it.
import { forgetDraft, keepDrafts, restoreDrafts } from "./drafts.js";

const RETRY_MILLISECONDS = 5000;
const OFFLINE = "The server cannot be reached just now. Nothing is lost: please check your connection and try again.";
const find = (selector) => document.querySelector(selector);
let sending = false;
let timer;

document.addEventListener("submit", (event) => {
  if (!event.target.closest("[data-swap]") || event.target.hasAttribute("data-plain")) return;
  event.preventDefault();
  send(event.target, event.submitter);
});

// The second half of a double click could land on a button of the next page.
document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (event.detail > 1 && button?.form && !button.hasAttribute("data-repeats")) event.preventDefault();
});

async function send(form, button) {
  if (sending) return;
  sending = true;
  clearTimeout(timer);
  find("#page").setAttribute("aria-busy", "true");
  const fields = new URLSearchParams(new FormData(form, button));
  const posting = form.method === "post";
  const focused = document.activeElement?.id;
  // What was typed while the answer is on its way would be swapped out.
  form.inert = form.hasAttribute("data-locks");
  document.dispatchEvent(new CustomEvent("swap:sending", { detail: fields }));
  try {
    const response = await (posting
      ? fetch(form.action, { method: "POST", body: fields, headers: { "Planlab-Reply": "page" } })
      : fetch(`${form.action}?${fields}`));
    const next = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!next.querySelector("#page")) {
      showTrouble(next.querySelector("#explanation")?.textContent ?? OFFLINE);
      return;
    }
    const saved = response.redirected || response.headers.has("Planlab-Saved");
    if (saved) document.dispatchEvent(new CustomEvent("swap:saved", { detail: fields }));
    keepDrafts();
    if (posting || button?.dataset.returnTo) forgetDraft(button?.closest("[data-draft]"));
    // A study's link must keep the recruiter's parameters until consent is given.
    if (!posting || saved) history.replaceState(null, "", new URL(response.url).pathname);
    swap(next, button, focused);
  } catch {
    showTrouble(OFFLINE);
  } finally {
    sending = form.inert = false;
    find("#page").removeAttribute("aria-busy");
  }
}

function showTrouble(message) {
  Object.assign(find("#trouble"), { textContent: message, hidden: false });
  continueAfter(RETRY_MILLISECONDS);
}

function swap(next, button, focused) {
  const [old, page] = [find("#page"), next.querySelector("#page")];
  const sameScreen = old.dataset.screen === page.dataset.screen;
  const folds = [...old.querySelectorAll("details[id]")].map((fold) => [fold.id, fold.open]);
  const sheet = CSS.supports("selector(:popover-open)") ? old.querySelector(":popover-open") : null;
  const sheetScroll = sheet?.scrollTop;
  const sideScroll = old.querySelector(".reference")?.scrollTop;
  // A parsed document has no scripting, so its <noscript> elements would come alive.
  for (const fallback of page.querySelectorAll("noscript")) fallback.remove();
  document.title = next.title;
  old.replaceWith(page);
  find("#trouble").hidden = true;
  restoreDrafts();
  if (sameScreen) {
    for (const [id, open] of folds) document.getElementById(id)?.toggleAttribute("open", open);
    for (const fold of document.querySelectorAll("details:has(.faulty, .faulty-box)")) fold.open = true;
    find(".reference")?.scrollTo(0, sideScroll);
  } else {
    scrollTo(0, 0);
  }
  const reopened = sameScreen && sheet && document.getElementById(sheet.id);
  if (reopened) {
    reopened.showPopover();
    reopened.scrollTop = sheetScroll;
  } else {
    moveFocus(sameScreen, button, focused);
  }
  continueWhenDue();
}

function moveFocus(sameScreen, button, focused) {
  const usable = (id) => id && find(`#${CSS.escape(id)}:not(:disabled)`);
  const returnTo = button?.dataset.returnTo?.split(" ").map(usable).find(Boolean);
  const target =
    find(".faulty :is(input, select, textarea)") ??
    find("#notice") ??
    (returnTo || find("[autofocus]") || (sameScreen && usable(focused)));
  if (!target) {
    find("h1")?.focus({ preventScroll: true });
    return;
  }
  target.closest("details.fold")?.setAttribute("open", "");
  target.focus({ preventScroll: true });
  // Show what comes next, too, but never at the cost of the top of the thing to read.
  if (target.id === "newest") find("#choices, #waiting")?.scrollIntoView({ block: "nearest" });
  target.closest("[data-draft]")?.scrollIntoView({ block: "nearest" });
  (target.closest(".field") ?? target).scrollIntoView({ block: "nearest" });
}

function continueWhenDue() {
  continueAfter(1000 * find("#waiting")?.dataset.after);
}

function continueAfter(milliseconds) {
  const form = find("#waiting");
  if (form?.closest("[data-swap]")) timer = setTimeout(() => form.requestSubmit(), milliseconds);
}

continueWhenDue();
