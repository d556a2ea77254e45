// Remembers what was typed into a form that the participant left for another, and puts it back on their return.
const drafts = new Map();
const key = (form) => `${form.closest("[data-screen]").dataset.screen} ${form.dataset.draft}`;
const controls = (form) => [...form.querySelectorAll("input:not([type=hidden]), select, textarea")];

export function keepDrafts() {
  for (const form of document.querySelectorAll("[data-draft]")) {
    drafts.set(key(form), controls(form).map(({ value, checked }) => ({ value, checked })));
  }
}

export function forgetDraft(form) {
  if (form) drafts.delete(key(form));
}

export function restoreDrafts() {
  for (const form of document.querySelectorAll("[data-draft]")) {
    const draft = drafts.get(key(form)) ?? [];
    controls(form).forEach((control, index) => Object.assign(control, draft[index]));
  }
}
