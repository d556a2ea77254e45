// The banner that says why a click came to nothing. It stands in the page's flow, so it covers nothing.
import { _ } from "./phrases.js";

const PROBE_MILLISECONDS = 5000;
const banner = document.querySelector("#trouble");
let awaitsServer = false;
let probeTimer;
// The last message, which counts as told even once it is closed.
let told;

export const hasTold = (message) => message === told;

// Shows the message below `near`, or at the top of the page.
export function showTrouble(message, near, { calm = false, untilConnected = false } = {}) {
  const words = Object.assign(document.createElement("span"), { textContent: message });
  const close = Object.assign(document.createElement("button"), { type: "button", className: "small", textContent: _("Close") });
  close.addEventListener("click", () => {
    banner.hidden = true;
    near?.focus({ preventScroll: true });
  });
  banner.replaceChildren(words, close);
  banner.classList.toggle("calm", calm);
  // A trial's reference column floats over the work on a phone.
  if (near?.closest("main") && !near.closest(".reference")) lineOf(near).after(banner);
  else document.querySelector("main").before(banner);
  banner.hidden = false;
  [told, awaitsServer] = [message, untilConnected];
  probeLater();
}

export function scrollToTrouble() {
  banner.scrollIntoView({ block: "nearest" });
}

export function hideTrouble() {
  banner.hidden = true;
  [told, awaitsServer] = [undefined, false];
  // Out of the page, so that it outlasts a swap.
  document.body.append(banner);
}

// The smallest part around an element that has the whole width to itself.
function lineOf(element) {
  let line = element.closest(".field, .menu, details:not([open])") ?? element;
  while (!line.offsetWidth || !stacks(line.parentElement)) line = line.parentElement;
  return line;
}

function stacks(parent) {
  const { display, flexDirection } = getComputedStyle(parent);
  return display === "block" || display === "list-item" || (display === "flex" && flexDirection === "column");
}

function probeLater() {
  clearTimeout(probeTimer);
  if (awaitsServer) probeTimer = setTimeout(probe, PROBE_MILLISECONDS);
}

// The browser's own word for being online says nothing of the server, so the server is asked.
async function probe() {
  if (!awaitsServer) return;
  probeLater();
  const response = await fetch(new URL("icon.svg", import.meta.url), { cache: "no-store" }).catch(() => null);
  if (response?.ok && awaitsServer) hideTrouble();
}

addEventListener("online", probe);
