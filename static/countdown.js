// The clocks of a page with a least or a most time. The server keeps the real times.
import { followUpsShown } from "./follow_ups.js";
import { supported } from "./supported.js";

const TICK_MILLISECONDS = 100;
const ASK_AGAIN_MILLISECONDS = 3000;

function tick() {
  for (const countdown of document.querySelectorAll("[data-swap] [data-countdown]")) {
    // Unlike performance.now(), this goes on while a device sleeps.
    countdown.ends ??= Date.now() + 1000 * countdown.dataset.seconds;
    const left = Math.max(Math.ceil((countdown.ends - Date.now()) / 1000), 0);
    const clock = countdown.querySelector("[role=timer]");
    const time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    if (clock && clock.textContent !== time) clock.textContent = time;
    if (left) continue;
    if (countdown.dataset.countdown === "end") moveOn(countdown);
    else endWait(countdown);
  }
}

// It keeps its room, so that Continue does not jump away from under the pointer.
function endWait(countdown) {
  if (countdown.contains(document.activeElement)) document.querySelector("[data-forward]").focus({ preventScroll: true });
  countdown.classList.add("over");
}

async function moveOn(countdown) {
  if (Date.now() < (countdown.askedAt ?? 0) + ASK_AGAIN_MILLISECONDS) return;
  countdown.askedAt = Date.now();
  await followUpsShown();
  if (countdown.isConnected) document.querySelector("[data-forward]").click();
}

if (supported) {
  document.addEventListener("swap:shown", tick);
  setInterval(tick, TICK_MILLISECONDS);
  tick();
}
