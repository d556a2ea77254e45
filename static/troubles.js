// Keeps the notices of trouble up to date, on an admin page that stays open.
const MILLISECONDS = 5000;

async function refresh() {
  const shown = document.querySelector("#troubles");
  if (!shown || document.hidden) return;
  const response = await fetch(shown.dataset.source, { redirect: "manual" });
  if (!response.ok) return;
  const { body } = new DOMParser().parseFromString(await response.text(), "text/html");
  // Replacing the same words would have a screen reader say them again.
  if (body.textContent.trim() !== shown.textContent.trim()) shown.replaceChildren(...body.childNodes);
}

async function keepFresh() {
  // Without an answer, the last notices stay.
  await refresh().catch(() => {});
  setTimeout(keepFresh, MILLISECONDS);
}
setTimeout(keepFresh, MILLISECONDS);
