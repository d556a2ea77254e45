// Keeps one press of Back from leaving the study. A second press leaves, so nobody is trapped.
//
// The whole study has one entry in the browser's history. This adds a spare one above it, for Back to use up.
import { _ } from "./phrases.js";
import { supported } from "./supported.js";
import { scrollToTrouble, showTrouble } from "./trouble.js";

// Browsers skip an entry that was added without a click or a key, so this follows those.
function addSpareEntry() {
  const { owner, screen } = document.querySelector("#page").dataset;
  if (!owner || screen === "withdraw" || history.state === "spare") return;
  // Back would otherwise scroll to where the page stood just now.
  history.scrollRestoration = "manual";
  history.replaceState("study", "");
  history.pushState("spare", "");
  history.scrollRestoration = "auto";
}

if (supported) {
  document.addEventListener("click", addSpareEntry);
  document.addEventListener("input", addSpareEntry);
  document.addEventListener("swap:shown", ({ detail: { button } }) => {
    if (button) addSpareEntry();
  });
  addEventListener("popstate", ({ state }) => {
    if (state !== "study") return;
    const message = _("Back does not lead to earlier pages here, and nothing is lost. To leave the study, press Back again.");
    showTrouble(message, document.activeElement, { calm: true });
    scrollToTrouble();
  });
  // A page that the browser kept in memory may be of a task that is over, or of data that is erased.
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) location.reload();
  });
}
