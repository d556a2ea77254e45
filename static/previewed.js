// Runs in a participant's page that the preview has drawn. The page looks as it will, and leads nowhere.
import "./items.js";
import "./tables.js";
import "./times.js";

function removeFallbacks() {
  for (const fallback of document.querySelectorAll("[data-fallback]")) fallback.remove();
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("a[href], button");
  const wouldSend = control?.form && control.type === "submit";
  if (wouldSend || control?.href) event.preventDefault();
});
document.addEventListener("swap:shown", removeFallbacks);
removeFallbacks();
