// Holds back a click that would leave typed text behind, until the participant sends that text or discards it.
//
// Such text is in a form that a button opened, or in a part of a form that names the buttons which lose it in data-lost-by.
import { discardDraft, hasDraft } from "./drafts.js";
import { supported } from "./supported.js";
import { unfoldTo } from "./swap.js";

function holdBack(event) {
  const button = event.submitter;
  const endangered = button && endangeredBy(button);
  if (!endangered) return;
  event.preventDefault();
  ask(endangered, button);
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
  const words = make("span", { textContent: `What you entered here has not been sent yet. To keep it, choose “${sender.textContent}”.` });
  const discard = make("button", { type: "button", className: "small danger", textContent: "Discard it and go on" });
  discard.addEventListener("click", (event) => {
    // The second half of a double click may land here.
    if (event.detail > 1) return;
    notice.remove();
    discardDraft(form, name);
    button.click();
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

// It listens on the way down, so it comes before the sending.
if (supported) document.addEventListener("submit", holdBack, true);
