// Sends forms within [data-swap] in the background and swaps in the page that the server renders.
// If that fails, the page stays as it is, with all that was typed into it.
//
// Other modules listen on the document for these events. Each has the `form`, the `button` and the `fields`.
//   swap:sending  before the request. Listeners may add fields, or unset `locks`
//   swap:waiting  a button was pressed, and is not sent since another request is under way
//   swap:saved    the server has stored the click
//   swap:swapping the page is about to be replaced
//   swap:shown    the next page is in place. It also has `saved`
//   swap:settled  the cursor is in its place there
//
// One request is sent at a time. A button with data-interrupts takes the place of the one under way, unless that has data-final.
import { _ } from "./phrases.js";
import { supported } from "./supported.js";
import { hasTold, hideTrouble, scrollToTrouble, showTrouble } from "./trouble.js";

const RETRY_MILLISECONDS = 5000;
const INTERRUPT_AGAIN_MILLISECONDS = 1000;
const PRESS_MILLISECONDS = 30;
const SLOW_MILLISECONDS = 8000;
// What a proxy answers while the server behind it is down.
const GATEWAY_ERRORS = [502, 503, 504];
const offlineMessage = () => _("The server cannot be reached just now. Nothing is lost: please check your connection and try again.");
const slowMessage = () => _("The server is taking longer than usual to answer. Nothing is lost: please wait a moment.");
const unexpectedMessage = () => _("The server's answer could not be shown. Nothing is lost: please try again.");
const brokenMessage = () => _("This page could not be updated. Please reload it.");
const find = (selector) => document.querySelector(selector);
const announce = (name, detail) => document.dispatchEvent(new CustomEvent(`swap:${name}`, { detail }));
const interrupts = (button) => Boolean(button?.hasAttribute("data-interrupts"));
const givesWay = (earlier, button) => earlier !== button && !earlier?.hasAttribute("data-final");
// The request under way, if there is one.
let sending = null;
let timer;

function takeOver(event) {
  const form = event.target;
  if (event.defaultPrevented || !form.closest("[data-swap]") || form.hasAttribute("data-plain")) return;
  // Should reading the form fail, the browser still sends it plainly.
  const fields = fieldsOf(form, event.submitter);
  event.preventDefault();
  send(form, event.submitter, fields);
}

// The second half of a double click could land on a button of the next page.
function ignoreSecondClick(event) {
  const button = event.target.closest("button");
  if (event.detail > 1 && button?.form && !button.hasAttribute("data-repeats")) event.preventDefault();
}

// Older browsers silently ignore a button that is given to FormData.
function fieldsOf(form, button) {
  const fields = new URLSearchParams(new FormData(form));
  if (button?.name) fields.append(button.name, button.value);
  return fields;
}

export async function send(form, button, fields = fieldsOf(form, button)) {
  if (sending && !(interrupts(button) && givesWay(sending.click.button, button))) {
    announce("waiting", { form, button, fields });
    return;
  }
  sending?.stopper.abort();
  const click = { form, button, fields, locks: form.hasAttribute("data-locks") };
  const own = { click, stopper: new AbortController() };
  sending = own;
  clearTimeout(timer);
  find("#page").setAttribute("aria-busy", "true");
  const focused = document.activeElement?.id;
  announce("sending", click);
  // What was typed while the answer is on its way would be swapped out.
  form.inert = click.locks;
  const reply = await request(click, own.stopper);
  // A button that is swapped out while it is pressed would lose its click.
  while (sending === own && find("[data-interrupts]:active, [data-unsaved] :active")) await new Promise((done) => setTimeout(done, PRESS_MILLISECONDS));
  form.inert = false;
  if (sending !== own) return;
  sending = null;
  find("#page").removeAttribute("aria-busy");
  const next = new DOMParser().parseFromString(reply?.text ?? "", "text/html");
  if (next.querySelector("#page")) show(next, reply.response, click, focused);
  else fail(click, reply?.response, next.querySelector("#explanation")?.textContent);
}

// Gives the response with its text, or null if the connection failed or stayed silent for too long.
async function request({ form, button, fields }, stopper) {
  const patience = form.closest("[data-reply-seconds]")?.dataset.replySeconds;
  const timers = [];
  if (patience) timers.push(setTimeout(() => stopper.abort(), 1000 * patience));
  if (patience && form.id !== "waiting") timers.push(setTimeout(() => tell(slowMessage(), button, { calm: true }), SLOW_MILLISECONDS));
  const [address, options] =
    form.method === "post"
      ? [form.action, { method: "POST", body: fields, headers: { "Planlab-Reply": "page" } }]
      : [`${form.action}?${fields}`, {}];
  try {
    const response = await fetch(address, { ...options, signal: stopper.signal });
    return { response, text: await response.text() };
  } catch {
    return null;
  } finally {
    timers.forEach((pending) => clearTimeout(pending));
  }
}

function fail(click, response, explanation) {
  const offline = !explanation && (!response || GATEWAY_ERRORS.includes(response.status));
  const message = explanation ?? (offline ? offlineMessage() : unexpectedMessage());
  // The page's own retries, with no button or an unseen one, do not bring back a banner that was closed.
  const pressed = click.button?.matches(":not(.unseen, [data-interrupts])");
  if (pressed || !hasTold(message)) tell(message, click.button ?? click.form, { untilConnected: offline });
  // Whoever wanted to interrupt must not find that the assistant went on once the connection was back.
  if (!interrupts(click.button)) continueAfter(RETRY_MILLISECONDS);
  else if (offline) timer = setTimeout(() => send(click.form, click.button, click.fields), INTERRUPT_AGAIN_MILLISECONDS);
}

function tell(message, near, options) {
  showTrouble(message, near, options);
  scrollToTrouble();
}

function show(next, response, click, focused) {
  const saved = response.redirected || response.headers.has("Planlab-Saved");
  const hasAddress = saved || click.form.method !== "post";
  if (saved) announce("saved", click);
  try {
    // A study's link must keep the recruiter's parameters until consent is given.
    if (hasAddress) history.replaceState(history.state, "", new URL(response.url).pathname);
    swap(next, { ...click, saved }, focused);
  } catch (error) {
    // The fault is this script's, and the browser can load the page without it.
    if (hasAddress) location.replace(response.url);
    else tell(brokenMessage());
    throw error;
  }
}

function swap(next, click, focused) {
  hideTrouble();
  const [old, page] = [find("#page"), next.querySelector("#page")];
  const sameScreen = old.dataset.screen === page.dataset.screen;
  const folds = [...old.querySelectorAll("details[id]")].map((fold) => [fold.id, fold.open]);
  const sheet = CSS.supports("selector(:popover-open)") ? old.querySelector(":popover-open") : null;
  const poised = find("[data-interrupts]:focus")?.id;
  const sheetScroll = sheet?.scrollTop;
  const sideScroll = old.querySelector(".reference")?.scrollTop;
  removeFallbacks(page);
  document.title = next.title;
  addStyles(next);
  // The consent page may be of another version than the page after it.
  for (const name of ["lang", "dir"]) document.documentElement[name] = next.documentElement[name];
  announce("swapping", click);
  replacePage(old, page);
  if (sameScreen) {
    for (const [id, open] of folds) document.getElementById(id)?.toggleAttribute("open", open);
    for (const fault of document.querySelectorAll(".faulty, .faulty-box")) unfoldTo(fault);
    find(".reference")?.scrollTo(0, sideScroll);
  } else {
    scrollTo(0, 0);
  }
  announce("shown", click);
  const reopened = sameScreen && sheet && document.getElementById(sheet.id);
  if (reopened) {
    reopened.showPopover();
    reopened.scrollTop = sheetScroll;
  } else {
    moveFocus(sameScreen, click.button, focused);
    // Someone who waits on Stop keeps it under their finger while the assistant goes on.
    if (poised && !click.button) document.getElementById(poised)?.focus({ preventScroll: true });
  }
  announce("settled", click);
  continueWhenDue();
}

// A frame loads anew once it has left the document. So an element with data-stays that both pages have is left
// where it is, with the new one's attributes, and all else is replaced around it.
function replacePage(old, page) {
  const [path, twins] = [old, page].map((root) => ancestry(root.querySelector("[data-stays]"), root));
  const shapeOf = (elements) => elements.map(({ tagName, id }) => `${tagName}#${id}`).join();
  if (!path.length || shapeOf(path) !== shapeOf(twins)) {
    old.replaceWith(page);
    return;
  }
  path.forEach((element, depth) => {
    const twin = twins[depth];
    for (const name of element.getAttributeNames()) if (!twin.hasAttribute(name)) element.removeAttribute(name);
    for (const { name, value } of twin.attributes) element.setAttribute(name, value);
    if (element === old) return;
    while (element.previousSibling) element.previousSibling.remove();
    while (element.nextSibling) element.nextSibling.remove();
    const siblings = [...twin.parentNode.childNodes];
    element.before(...siblings.slice(0, siblings.indexOf(twin)));
    element.after(...siblings.slice(siblings.indexOf(twin) + 1));
  });
}

function ancestry(element, root) {
  if (!element) return [];
  return element === root ? [root] : [element, ...ancestry(element.parentElement, root)];
}

// A form can lead to a page that has styles of its own.
function addStyles(next) {
  const present = [...document.querySelectorAll("link[rel=stylesheet]")].map((link) => link.getAttribute("href"));
  for (const link of next.head.querySelectorAll("link[rel=stylesheet]")) {
    if (!present.includes(link.getAttribute("href"))) document.head.append(link);
  }
}

// These are for the plain forms. <noscript> would not show in a browser whose scripts run, but are too old.
function removeFallbacks(page) {
  for (const fallback of page.querySelectorAll("[data-fallback]")) fallback.remove();
}

export function unfoldTo(element) {
  for (let part = element.parentElement; part; part = part.parentElement) {
    if (part.matches("details")) part.open = true;
  }
}

function moveFocus(sameScreen, button, focused) {
  const usable = (id) => id && find(`#${CSS.escape(id)}:not(:disabled)`);
  const returnTo = button?.dataset.returnTo?.split(" ").map(usable).find(Boolean);
  const target =
    find("#notice[data-leads]") ??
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
  if (form?.closest("[data-swap]")) timer = setTimeout(() => send(form), milliseconds);
}

if (supported) {
  document.addEventListener("submit", takeOver);
  document.addEventListener("click", ignoreSecondClick);
  removeFallbacks(document);
  continueWhenDue();
}
