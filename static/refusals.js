// A link in the summary of a refusal unfolds its field, and puts the cursor there.
import { unfoldTo } from "./swap.js";

function goTo(id) {
  const mark = document.getElementById(id);
  if (!mark) return false;
  unfoldTo(mark);
  const field = mark.closest(".field");
  (field ?? mark).scrollIntoView({ block: "center" });
  (field?.querySelector("input, select, textarea") ?? mark).focus({ preventScroll: true });
  if (field) selectFaultyLine(field);
  return true;
}

// A box has no line numbers, so the line that its message names is selected.
function selectFaultyLine(field) {
  const box = field.querySelector("textarea");
  const number = field.querySelector(".error")?.textContent.match(/^(?:[^:]*, line|Line) (\d+):/)?.[1];
  const lines = box?.value.split("\n");
  if (!box || !number || number > lines.length) return;
  const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  // A browser scrolls to the cursor when a box gains it.
  box.setSelectionRange(start, start);
  box.blur();
  box.focus();
  box.setSelectionRange(start, start + lines[number - 1].length);
}

const idIn = (hash) => decodeURIComponent(hash.slice(1));

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-mark]");
  if (link && goTo(idIn(link.hash))) event.preventDefault();
});

// A refusal in another form has linked to this field.
if (location.hash.startsWith("#f.")) goTo(idIn(location.hash));

// These pages are loaded anew after a refusal, with no script to place the cursor.
const pasted = document.querySelector("form:not([data-swap]) .faulty textarea");
if (pasted) goTo(pasted.id);
