// The menus of a plan's steps: one is open at a time, and all of it is on the screen.
const openMenus = () => [...document.querySelectorAll(".menu[open]")];

// Closes the open menu, and gives whether there was one.
export function closeMenu() {
  const [menu] = openMenus();
  if (!menu) return false;
  menu.open = false;
  menu.querySelector("summary").focus();
  return true;
}

function closeOthers({ target }) {
  for (const menu of openMenus()) menu.open = menu.contains(target);
}

function keepOnScreen(menu) {
  const items = menu.querySelector("div");
  menu.classList.remove("upward");
  const { top, bottom } = menu.getBoundingClientRect();
  const below = innerHeight - bottom;
  menu.classList.toggle("upward", items.offsetHeight > below && top > below);
  items.scrollIntoView({ block: "nearest", inline: "nearest" });
}

document.addEventListener("pointerdown", closeOthers);
document.addEventListener("focusin", closeOthers);
// This event does not bubble.
document.addEventListener(
  "toggle",
  ({ target }) => {
    if (target.matches(".menu[open]")) keepOnScreen(target);
  },
  true,
);
