// A link in the summary of a refusal unfolds its field, and puts the cursor there.
import { unfoldTo } from "./swap.js";

function goTo(id) {
  const mark = document.getElementById(id);
  if (!mark) return false;
  unfoldTo(mark);
  const field = mark.closest(".field");
  (field ?? mark).scrollIntoView({ block: "center" });
  (field?.querySelector("input, select, textarea") ?? mark).focus({ preventScroll: true });
  return true;
}

const idIn = (hash) => decodeURIComponent(hash.slice(1));

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-mark]");
  if (link && goTo(idIn(link.hash))) event.preventDefault();
});

// A refusal in another form has linked to this field.
if (location.hash.startsWith("#f.")) goTo(idIn(location.hash));
