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

document.addEventListener("swap:shown", () => {
  const parts = toRead();
  const fresh = parts.filter((part) => !known.has(keyOf(part)));
  for (const part of fresh) known.add(keyOf(part));
  if (!parts.length) region.replaceChildren();
  // Whatever takes the focus is read out for that reason. Nothing is replaced, so that nothing is cut short.
  for (const part of fresh.filter((one) => !one.closest("[autofocus]"))) {
    region.append(Object.assign(document.createElement("p"), { textContent: part.textContent }));
  }
});
