// Puts a newly drawn participant's page into the preview's frame, without loading the frame again.
const LAPTOP_PIXELS = 1100;
const WIDE = "planlab-preview-wide";
const stage = document.querySelector("#stage");
const wide = document.querySelector("#wide input");
const drawnIn = (root) => root.querySelector("#drawn");
let source = drawnIn(stage)?.srcdoc;

// `isSamePlace` says that it is the page that was shown before, so the reader stays where they are on it.
export async function showPage(nextStage, isSamePlace) {
  const [frame, next] = [drawnIn(stage), drawnIn(nextStage)];
  if (!frame || !next) {
    source = next?.srcdoc;
    stage.replaceChildren(...nextStage.children);
    if (next) await new Promise((done) => next.addEventListener("load", done));
    scrollToStart();
    return;
  }
  if (next.srcdoc === source) return;
  source = next.srcdoc;
  const [view, page] = [frame.contentWindow, new DOMParser().parseFromString(source, "text/html")];
  await matchStyles(view.document, page);
  const { scrollY } = view;
  const folds = [...view.document.querySelectorAll("details[id]")].map((fold) => [fold.id, fold.open]);
  for (const name of ["lang", "dir"]) view.document.documentElement[name] = page.documentElement[name];
  // Until its pictures are in, the new page could be too short for the place that is to be kept.
  view.document.body.style.minHeight = isSamePlace ? `${scrollY + view.innerHeight}px` : "";
  view.document.querySelector("#page").replaceWith(page.querySelector("#page"));
  view.document.dispatchEvent(new view.CustomEvent("swap:shown"));
  if (!isSamePlace) return scrollToStart();
  for (const [id, open] of folds) view.document.getElementById(id)?.toggleAttribute("open", open);
  view.scrollTo(0, scrollY);
}

async function matchStyles(shown, page) {
  const sheetsOf = (root) => new Map([...root.querySelectorAll("link[rel=stylesheet]")].map((link) => [link.getAttribute("href"), link]));
  const [old, wanted] = [sheetsOf(shown), sheetsOf(page)];
  const added = [...wanted].filter(([address]) => !old.has(address)).map(([, link]) => link);
  shown.head.append(...added);
  await Promise.all(added.map((link) => new Promise((done) => (link.onload = link.onerror = done))));
  for (const [address, link] of old) if (!wanted.has(address)) link.remove();
}

// To where a participant's cursor would be. scrollIntoView would move the builder's page too.
export function scrollToStart() {
  const view = drawnIn(stage)?.contentWindow;
  if (!view) return;
  const start = view.document.querySelector("[data-stage=execution_questions] #questions") ?? view.document.querySelector("[data-start]");
  const top = start ? start.getBoundingClientRect().top + view.scrollY : 0;
  view.scrollTo(0, top > view.innerHeight / 2 ? top - view.innerHeight / 4 : 0);
}

function fitWidth() {
  stage.style.setProperty("--scale", wide.checked ? Math.min(stage.clientWidth / LAPTOP_PIXELS, 1) : 1);
}

wide.checked = sessionStorage.getItem(WIDE) === "true";
wide.addEventListener("change", () => {
  sessionStorage.setItem(WIDE, wide.checked);
  fitWidth();
});
addEventListener("resize", fitWidth);
fitWidth();
