// The keyboard on participants' pages: Enter, Escape, the skip links, and getting about in the plan.
import { closeMenu } from "./menus.js";
import { supported } from "./supported.js";
import { send } from "./swap.js";

const find = (selector) => document.querySelector(selector);

document.addEventListener("keydown", (event) => {
  // An input method has its own use for these keys. Safari tells of it only by this code.
  if (event.isComposing || event.keyCode === 229) return;
  if (event.key === "Tab") {
    document.documentElement.classList.add("tabbing");
  } else if (event.key === "Escape") {
    closeInnermost(event.target);
  } else if (event.key === "Enter" && isSentByEnter(event)) {
    event.preventDefault();
    // A key that is held down would go on to send the next page's box.
    if (!event.repeat) event.target.form.querySelector(".primary")?.click();
  } else if (event.target.closest(".tools")) {
    useInPlan(event);
  }
});

// Following the link would add an entry to the browser's history.
document.addEventListener("click", (event) => {
  if (!event.target.matches(".skip")) return;
  event.preventDefault();
  const goal = find(event.target.hash);
  (goal.querySelector(".field :is(input, select, textarea)") ?? goal).focus();
});

// A step has one line. Words to the assistant may have several, so there Enter needs Ctrl or Command with it.
function isSentByEnter({ target, ctrlKey, metaKey }) {
  if (target.matches(".inline-form textarea")) return true;
  return (ctrlKey || metaKey) && target.matches('textarea[name="typed.text"]');
}

function closeInnermost(focused) {
  // The browser itself closes a sheet.
  if (CSS.supports("selector(:popover-open)") && find(":popover-open")) return;
  if (closeMenu()) return;
  const panel = focused.closest("details.panel[open]");
  if (panel) {
    panel.open = false;
    panel.querySelector("summary").focus();
  } else {
    closeForm();
  }
}

// Cancel discards what was typed. A copy of it from outside the form only closes the form.
// Plain forms have nowhere to keep the text, so they stay open.
function closeForm() {
  const cancel = find('[data-draft] button[name=open][value=""]');
  if (cancel && supported) send(cancel.form, cancel.cloneNode());
}

function useInPlan(event) {
  const way = { ArrowUp: "up", ArrowDown: "down" }[event.key];
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (way && event.altKey) event.target.closest(".tools").querySelector(`[data-way=${way}]`)?.click();
  else if (way) neighbour(event.target, way === "up" ? -1 : 1)?.focus();
  else if (event.key === "End") find("#ready")?.focus();
  else return;
  event.preventDefault();
}

// The next item of an open menu, or else the same button of the next step that is not folded away.
function neighbour(control, offset) {
  const menu = control.closest(".menu[open]");
  if (menu) {
    const items = [...menu.querySelectorAll("summary, button")];
    return items[items.indexOf(control) + offset];
  }
  const steps = [...document.querySelectorAll(".tools")].filter((tools) => !tools.closest(".fold:not([open])"));
  const tools = steps[steps.indexOf(control.closest(".tools")) + offset];
  const same = control.matches("summary") ? "summary" : `[value^="${control.value.split(":")[0]}:"]`;
  return tools?.querySelector(same) ?? tools?.querySelector("button");
}
