// “Insert…” puts a picture or a pipe into a text of the builder, at its cursor.
const UPLOAD_FAILED = "The file could not be uploaded. Please check your connection and that you are logged in, and try again.";
const menu = () => document.querySelector("#inserts");
// The form may be redrawn while the menu is open, so the field is remembered by its id.
let target = null;

document.addEventListener("click", (event) => {
  const opener = event.target.closest("[data-inserts-into]");
  if (opener) prepare(opener.dataset);
  const choice = event.target.closest("[data-insert]");
  if (choice) insert(choice.dataset.insert);
});

document.addEventListener("change", ({ target: chooser }) => {
  if (chooser.id === "inserts-file" && chooser.files.length) upload(chooser);
});

// A field that has never had the cursor gets the insertion at its end.
const visited = new WeakSet();
document.addEventListener("focusin", (event) => visited.add(event.target));

function prepare({ insertsInto: id, takes }) {
  const field = document.getElementById(id);
  const end = field.value.length;
  target = visited.has(field) ? { id, start: field.selectionStart, end: field.selectionEnd } : { id, start: end, end };
  for (const part of menu().querySelectorAll("[data-offers]")) part.hidden = !takes.includes(part.dataset.offers);
  for (const part of menu().querySelectorAll("[data-uploads]")) part.hidden = false;
  tell("");
}

function insert(written) {
  const field = document.getElementById(target?.id);
  menu().hidePopover();
  if (!field) return;
  field.focus();
  field.setRangeText(written, target.start, target.end, "end");
  // What is typed next replaces a picture's stand-in description.
  const { alt } = menu().dataset;
  if (written.startsWith(`![${alt}]`)) field.setSelectionRange(target.start + 2, target.start + 2 + alt.length);
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

async function upload(chooser) {
  const body = new FormData();
  body.append("csrf_token", document.querySelector("[name=csrf_token]").value);
  body.append("do", "insert");
  body.append("file", chooser.files[0]);
  chooser.setAttribute("aria-busy", "true");
  const reply = await fetch(chooser.dataset.address, { method: "POST", body })
    .then((response) => response.json())
    .catch(() => ({ refusal: UPLOAD_FAILED }));
  chooser.value = "";
  if (reply.refusal) tell(reply.refusal);
  else insert(reply.written);
  chooser.removeAttribute("aria-busy");
}

function tell(refusal) {
  menu().querySelector("[role=alert]").textContent = refusal;
}
