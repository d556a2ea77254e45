// Shows a new study's link while its name is typed. The server makes the link, so that it is the one that the study gets.
const PAUSE_MILLISECONDS = 150;
const link = document.querySelector("#link");
const [name, slug] = ["#name", "#slug"].map((id) => document.querySelector(id));
let latest = 0;
let timer;

async function madeSlug() {
  if (!name.value.trim()) return "";
  try {
    const response = await fetch(`${link.dataset.source}?${new URLSearchParams({ name: name.value })}`);
    return (await response.json()).slug;
  } catch {
    // The form works without it.
    return "";
  }
}

async function showLink() {
  const turn = ++latest;
  const shown = slug.value.trim() || (await madeSlug());
  if (turn !== latest) return;
  link.querySelector("output").value = shown;
  link.querySelector("[data-known]").hidden = !shown;
  link.querySelector("[data-unknown]").hidden = Boolean(shown);
}

name.form.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(showLink, PAUSE_MILLISECONDS);
});
if (name.autofocus) name.select();
showLink();
