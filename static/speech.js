// Reads a trial's new messages out to a screen reader, and results that the trial has not stopped at.
// A live region within the page would be swapped out with it.
const region = Object.assign(document.createElement("div"), { id: "spoken", className: "unseen" });
region.setAttribute("aria-live", "polite");
document.body.append(region);

const TO_READ = '[data-message][data-sender="assistant"], [data-went-on] [data-card="kept"] .result';
const toRead = () => [...document.querySelectorAll(TO_READ)];
const nameOf = (part) => part.dataset.number ?? part.closest("section").getAttribute("aria-labelledby");
const keyOf = (part) => `${document.querySelector("#page").dataset.place} ${nameOf(part)}`;
const known = new Set(toRead().map(keyOf));

// What is in the region stays until their next click, so that the page's own requests cut nothing short.
document.addEventListener("swap:shown", ({ detail: { button } }) => {
  if (button) region.replaceChildren();
  // Whatever has the focus is read out for that reason, unless the page is about to move on.
  const focused = document.querySelector("#waiting") ? null : document.querySelector("[autofocus]");
  for (const part of toRead()) {
    if (known.has(keyOf(part))) continue;
    known.add(keyOf(part));
    if (focused?.contains(part)) continue;
    region.append(Object.assign(document.createElement("p"), { textContent: part.textContent }));
  }
});
