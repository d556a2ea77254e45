// Counts losses of focus and pastes where the study records them. The counts travel with the next click.
const records = (what) => document.querySelector("#page").dataset.records?.includes(what);
let counts = {};
let leftAt = null;

function count(name, amount) {
  counts[name] = (counts[name] ?? 0) + amount;
}

addEventListener("blur", () => {
  if (records("focus")) leftAt ??= performance.now();
});
addEventListener("focus", () => {
  if (leftAt === null) return;
  count("focus_losses", 1);
  count("seconds_away", Math.round(performance.now() - leftAt) / 1000);
  leftAt = null;
});
document.addEventListener("paste", (event) => {
  if (!records("paste")) return;
  count("pastes", 1);
  count("pasted_characters", event.clipboardData.getData("text").length);
});

// What the page sends by itself is no click, so it carries nothing.
const isClick = (fields) => fields.has("revision") && !["continue", "time_up", "page_hidden"].includes(fields.get("do"));

document.addEventListener("swap:sending", ({ detail: { fields } }) => {
  if (isClick(fields)) for (const [name, amount] of Object.entries(counts)) fields.set(`noticed.${name}`, amount);
});
document.addEventListener("swap:saved", ({ detail: { fields } }) => {
  if (isClick(fields)) counts = {};
});
