// The admin pages work without scripts. This adds live figures, shortcuts and forms that follow their choices.
import "./inserts.js";
import "./redraws.js";
import "./refusals.js";
import "./swap.js";
import { hideTrouble, showTrouble } from "./trouble.js";

const LIVE_MILLISECONDS = 3000;
let submitting = false;
let outOfDate = false;

// A field on which others depend redraws the builder's form.
document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-refreshes]")) target.form.requestSubmit(document.querySelector("#refresh"));
});

// Leaving a form with unsaved changes takes a confirmation, unless it is by sending that form.
document.addEventListener("input", ({ target }) => {
  if (target.form?.hasAttribute("data-unsaved")) target.form.dataset.unsaved = "yes";
});
document.addEventListener("submit", (event) => {
  submitting = !event.defaultPrevented && event.target.hasAttribute("data-unsaved");
});
addEventListener("beforeunload", (event) => {
  if (!submitting && document.querySelector("[data-unsaved=yes]")) event.preventDefault();
});

// A key presses the link or button that names it in data-key.
document.addEventListener("keydown", (event) => {
  if (event.target.matches("input, select, textarea")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  if (event.repeat || event.altKey || event.ctrlKey || event.metaKey) return;
  const target = document.querySelector(`[data-key="${CSS.escape(event.key)}" i]`);
  if (!target) return;
  event.preventDefault();
  target.click();
});

// Reads the monitor again every few seconds, while it is in view.
async function keepLive() {
  const live = document.querySelector("#live");
  if (!live) return;
  if (!document.hidden) {
    try {
      const response = await fetch(location.href);
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      // Only parts that changed are replaced, so that focus and scrolling elsewhere stay.
      [...page.querySelector("#live").children].forEach((part, index) => {
        if (!part.isEqualNode(live.children[index])) live.children[index].replaceWith(part);
      });
      if (outOfDate) hideTrouble();
      outOfDate = false;
    } catch {
      if (!outOfDate) showTrouble("These figures are not being updated. Please reload.");
      outOfDate = true;
    }
  }
  setTimeout(keepLive, LIVE_MILLISECONDS);
}
setTimeout(keepLive, LIVE_MILLISECONDS);
