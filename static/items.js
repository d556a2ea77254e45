// Makes sliders and boxes to tick smoother. The form's named fields hold the answers, as without this script.
import { supported } from "./supported.js";

const partsOf = (slider) => [slider.querySelector("[type=range]"), slider.querySelector("[name]")];

// Shows each slider's line, with a handle only if its box holds one of its points.
export function showSliders() {
  for (const slider of document.querySelectorAll("[data-slider]")) {
    const [line, box] = partsOf(slider);
    const point = /^\s*-?\d+\s*$/.test(box.value) ? Number(box.value) : NaN;
    const isAnswered = point >= line.min && point <= line.max;
    line.hidden = slider.parentElement.querySelector("[data-with-line]").hidden = false;
    line.classList.toggle("unanswered", !isAnswered);
    if (isAnswered) {
      line.value = point;
      line.removeAttribute("aria-valuetext");
    } else {
      line.setAttribute("aria-valuetext", line.dataset.unanswered);
    }
  }
}

function slide(control) {
  const [line, box] = partsOf(control.closest("[data-slider]"));
  if (control === line) box.value = line.value;
  showSliders();
}

// "None" and the other boxes exclude each other, and typing beside "other" ticks it.
function tick(control) {
  const list = control.closest(".ticks");
  const [other, text] = [list.querySelector("[data-other]"), list.querySelector("[data-other-text]")];
  if (control === text && text.value.trim()) other.checked = true;
  const box = control === text ? other : control;
  const excluded = box.matches("[data-none]") ? "[type=checkbox]:not([data-none])" : "[data-none]";
  if (box.checked) for (const rival of list.querySelectorAll(excluded)) rival.checked = false;
  if (!other || control === text) return;
  // Text would count as a tick, so it is put aside until the box is ticked again.
  if (!other.checked && text.value) [text.dataset.putAside, text.value] = [text.value, ""];
  if (control === other && other.checked && !text.value) text.value = text.dataset.putAside ?? "";
}

function follow({ target }) {
  if (target.closest("[data-slider]")) slide(target);
  else if (target.closest(".ticks")) tick(target);
}

// A press just where the unseen handle rests changes no value, so the browser reports no input.
function takeRestingPoint({ target }) {
  if (target.matches("[data-slider] .unanswered")) target.dispatchEvent(new Event("input", { bubbles: true }));
}

if (supported) {
  // This comes before the other listeners, so that the drafts and the follow-ups see the result.
  document.addEventListener("input", follow, { capture: true });
  document.addEventListener("click", takeRestingPoint);
  document.addEventListener("swap:shown", showSliders);
  showSliders();
}
