// Dragging in the plan editor. It only presses a button: the server decides what a move means.
const EDGE = 70;
let dragged = null;
let target = null;

document.addEventListener("pointerdown", (event) => {
  if (!event.target.matches(".handle") || event.button) return;
  event.preventDefault();
  event.target.setPointerCapture(event.pointerId);
  dragged = event.target.closest("[data-step]");
  dragged.classList.add("dragged");
});

document.addEventListener("pointermove", (event) => {
  if (!dragged) return;
  if (event.clientY < EDGE) scrollBy(0, -12);
  if (event.clientY > innerHeight - EDGE) scrollBy(0, 12);
  target?.removeAttribute("data-drop");
  const [step, place] = dropAt(event.clientX, event.clientY);
  target = step;
  target?.setAttribute("data-drop", place);
});

document.addEventListener("pointerup", () => {
  if (dragged && target) press(`move:${dragged.dataset.step}:${target.dataset.drop}:${target.dataset.step}`);
  stopDragging();
});
document.addEventListener("pointercancel", stopDragging);

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") stopDragging();
});

// A step keeps its level: it goes beside a step of that level, or into one of the level above.
function dropAt(x, y) {
  const depth = Number(dragged.dataset.depth);
  let step = document.elementFromPoint(x, y)?.closest("[data-step]");
  if (!step || dragged.contains(step)) return [];
  while (Number(step.dataset.depth) > depth) step = step.parentElement.closest("[data-step]");
  if (Number(step.dataset.depth) < depth) return [step, "inside"];
  const box = step.getBoundingClientRect();
  return [step, y < box.top + box.height / 2 ? "before" : "after"];
}

function press(value) {
  const button = Object.assign(document.createElement("button"), { name: "do", value });
  button.dataset.returnTo = `menu-${dragged.dataset.step}`;
  document.querySelector("#do").append(button);
  button.click();
}

function stopDragging() {
  dragged?.classList.remove("dragged");
  target?.removeAttribute("data-drop");
  dragged = target = null;
}
