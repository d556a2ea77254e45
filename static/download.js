// Saves a download as soon as the page that waited for it offers it.
function saveIfDue() {
  const form = document.querySelector("form[data-saves]");
  form?.removeAttribute("data-saves");
  form?.submit();
}

new MutationObserver(saveIfDue).observe(document.body, { childList: true, subtree: true });
saveIfDue();
