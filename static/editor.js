// Dragging and shortcuts for the plan editor. They only press buttons: the server decides what a move means.
const EDGE = 70;
let dragged = null;
let target = null;

document.addEventListener("pointerdown", (event) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(event.target);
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
  const way = event.altKey && { ArrowUp: "up", ArrowDown: "down" }[event.key];
  const row = event.target.closest(".row");
  if (way && row) {
    event.preventDefault();
    row.querySelector(`[data-way=${way}]`)?.click();
  } else if (event.key === "Escape") {
    stopDragging();
    const menu = event.target.closest(".menu[open]");
    menu?.removeAttribute("open");
    menu?.querySelector("summary").focus();
  } else if (event.key === "Enter" && !event.isComposing && event.target.matches(".inline-form textarea")) {
    event.preventDefault();
    event.target.form.querySelector(".primary").click();
  }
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
  document.querySelector("#do").append(button);
  button.click();
}

function stopDragging() {
  dragged?.classList.remove("dragged");
  target?.removeAttribute("data-drop");
  dragged = target = null;
}
