// Reads a trial's new messages out to a screen reader. A live region within the page would be swapped out with it.
const region = Object.assign(document.createElement("div"), { id: "spoken", className: "unseen" });
region.setAttribute("aria-live", "polite");
document.body.append(region);

const messages = () => [...document.querySelectorAll('[data-message][data-sender="assistant"]')];
const place = () => document.querySelector("#page").dataset.place;
const keyOf = (message) => `${place()} ${message.dataset.number}`;
let known = new Set(messages().map(keyOf));

document.addEventListener("swap:shown", () => {
  // One that takes the focus is read out for that reason.
  const fresh = messages().filter((message) => !known.has(keyOf(message)) && !message.autofocus);
  known = new Set(messages().map(keyOf));
  if (fresh.length || !known.size) region.textContent = fresh.map((message) => message.textContent).join(" ");
});
