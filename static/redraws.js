// While the builder's form is being redrawn, it stays in use: nothing typed or pressed meanwhile is lost.
const FIELDS = "input[name], select[name], textarea[name]";
const isTicked = (field) => field.matches("[type=checkbox], [type=radio]");
const namesakes = (form, name) => [...form.querySelectorAll(FIELDS)].filter((field) => field.name === name);
// The redraw under way: its form, and what has been done to that since it was sent.
let redraw = null;

// Saving renumbers the rows, so what is typed meanwhile would have no place to go. It locks the form.
document.addEventListener("swap:sending", ({ detail: click }) => {
  const redraws = click.form.hasAttribute("data-unsaved") && click.button?.name === "do" && !click.button.value.startsWith("save");
  redraw = redraws ? { form: click.form, changed: new Set(), pressed: null } : null;
  if (redraws) click.locks = false;
});

document.addEventListener("input", ({ target }) => {
  if (redraw && target.form === redraw.form && target.name) redraw.changed.add(target.name);
});

// One request is sent at a time, so a button waits for its turn. Any button also updates the fields.
document.addEventListener("swap:waiting", ({ detail: { form, button } }) => {
  if (form !== redraw?.form || !button) return;
  if (!redraw.pressed || redraw.pressed.value === "refresh") redraw.pressed = button;
});

document.addEventListener("swap:swapping", () => {
  if (redraw) redraw.cursor = document.activeElement;
});

document.addEventListener("swap:settled", ({ detail: click }) => {
  const done = redraw;
  redraw = null;
  const form = document.querySelector("form[data-unsaved]");
  if (!done || click.saved || !form) return;
  for (const name of done.changed) carryOver(name, done.form, form);
  if (done.changed.size) form.dataset.unsaved = "yes";
  // A row that was just added takes the cursor, unless someone is typing elsewhere.
  if (done.changed.has(done.cursor?.name) || click.button.value === "refresh") putCursorBack(done.cursor, form);
  const again = [...form.querySelectorAll("button[name=do]:enabled")].findLast(({ value }) => value === done.pressed?.value);
  if (again) form.requestSubmit(again);
});

function carryOver(name, old, form) {
  const values = new FormData(old).getAll(name);
  const fields = namesakes(form, name);
  for (const field of fields) {
    if (isTicked(field)) field.checked = values.includes(field.value);
    else if (field.type !== "hidden" && field.type !== "file") field.value = values.at(-1);
  }
  if (fields.length) return;
  // The field has gone out of view. The server keeps its text with the next request.
  for (const value of values) form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
}

function putCursorBack(old, form) {
  if (!old?.matches(FIELDS)) return;
  const field = namesakes(form, old.name).find((one) => one.type === old.type && (!isTicked(one) || one.value === old.value));
  field?.focus({ preventScroll: true });
  if (typeof old.selectionStart === "number") field?.setSelectionRange(old.selectionStart, old.selectionEnd, old.selectionDirection);
  if (field) field.scrollTop = old.scrollTop;
}
