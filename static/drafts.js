// Remembers what was typed into a form that the participant left for another, and puts it back on their return.
const drafts = new Map();
const key = (form) => `${form.closest("[data-screen]").dataset.screen} ${form.dataset.draft}`;
const controls = (form) => [...form.querySelectorAll("input:not([type=hidden]), select, textarea")];
const name = (control) => control.id || `${control.name} ${control.value}`;

export function keepDrafts() {
  for (const form of document.querySelectorAll("[data-draft]")) {
    const held = controls(form).map((box) => [name(box), { value: box.value, checked: box.checked }]);
    drafts.set(key(form), new Map(held));
  }
}

export function forgetDraft(form) {
  // A form with several buttons holds text that is meant for a later one.
  if (form && !form.hasAttribute("data-keeps")) drafts.delete(key(form));
}

export function restoreDrafts() {
  for (const form of document.querySelectorAll("[data-draft]")) {
    for (const control of controls(form)) Object.assign(control, drafts.get(key(form))?.get(name(control)));
  }
}
