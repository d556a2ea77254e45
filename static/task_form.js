// The form of a task works without scripts. This adds some shortcuts.
import { unfoldTo } from "./swap.js";

// A half-typed date stops the form, and the browser can point to it only if it is in view.
document.addEventListener("invalid", ({ target }) => unfoldTo(target), true);

// Enter in the fields of the next action runs it, where it would otherwise save the form.
document.addEventListener("keydown", (event) => {
  const name = event.target.closest("[data-enter]")?.dataset.enter;
  if (!name || event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
  event.preventDefault();
  document.getElementById(name).click();
});

// Cells from a spreadsheet that are pasted into a row's empty first cell become new rows of its table.
document.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text/plain");
  if (!event.target.matches(".cells td > input") || event.target.value || !text.includes("\t")) return;
  const pasting = event.target.closest("[data-table]").querySelector(":scope > .box > .pasting");
  if (!pasting) return;
  event.preventDefault();
  const box = pasting.querySelector("[data-pasted]");
  box.value = [box.value.trimEnd(), text].filter(Boolean).join("\n");
  if (event.target.matches("th + td > input")) {
    event.target.form.requestSubmit(pasting.querySelector("button"));
    return;
  }
  // They may be meant for this column and the next, so the box first says in which order it reads them.
  pasting.open = true;
  box.focus();
});
