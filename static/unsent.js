// Holds back a click that would leave typed text behind, until the participant sends that text or discards it.
//
// Such text is in a form that a button opened, or in a part of a form that names the buttons which lose it in data-lost-by.
import { discardDraft, hasDraft, reopen, unsentOpener } from "./drafts.js";
import { _ } from "./phrases.js";
import { supported } from "./supported.js";
import { send, unfoldTo } from "./swap.js";

// Asks about the text that this button would leave behind, and says whether there is any.
function holdsBack(button) {
  if (askAboutShown(button)) return true;
  // Escape, or a change to another form, closes a form and keeps its text.
  const goesOn = button.matches("#choices [form=do], [form=do][data-forward]");
  const opener = goesOn && unsentOpener();
  if (opener) reopen(opener).then(() => askAboutShown(button));
  return Boolean(opener);
}

function askAboutShown(button) {
  const endangered = endangeredBy(button);
  if (endangered) ask(endangered, button);
  return Boolean(endangered);
}

function endangeredBy(button) {
  for (const form of document.querySelectorAll("[data-draft]:not([data-keeps])")) {
    // Feedback and Specify take turns in one place, and each keeps its text meanwhile.
    const onlySwitches = button.name === "open" && !form.matches(".inline-form");
    if (!form.contains(button) && !onlySwitches && hasDraft(form)) return { part: form, form };
  }
  for (const part of document.querySelectorAll("[data-lost-by]")) {
    const { form, name } = part.querySelector("input, textarea");
    if (part.dataset.lostBy.split(" ").includes(button.value) && hasDraft(form, name)) return { part, form, name };
  }
  return null;
}

function ask({ part, form, name }, button) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const sender = part.querySelector("button[name=do]");
  const notice = make("p", { id: "unsent", className: "notice calm", tabIndex: -1 });
  const message = _("What you entered here has not been sent yet. To keep it, choose “{button}”.", { button: sender.textContent });
  const words = make("span", { textContent: message });
  const discard = make("button", { type: "button", className: "small danger", textContent: _("Discard it and go on") });
  discard.addEventListener("click", (event) => {
    // The second half of a double click may land here.
    if (event.detail > 1) return;
    notice.remove();
    discardDraft(form, name);
    // Opening the form may have swapped the button out, and its own form with it.
    if (!holdsBack(button)) send(button.isConnected ? button.form : document.querySelector("#do"), button);
  });
  notice.setAttribute("role", "alert");
  notice.append(words, discard);
  document.querySelector("#unsent")?.remove();
  part.append(notice);
  unfoldTo(notice);
  notice.focus({ preventScroll: true });
  part.scrollIntoView({ block: "nearest" });
  notice.scrollIntoView({ block: "nearest" });
}

function check(event) {
  if (event.submitter && holdsBack(event.submitter)) event.preventDefault();
}

// It listens on the way down, so it comes before the sending.
if (supported) document.addEventListener("submit", check, true);
