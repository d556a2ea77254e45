// The scripts' own words in the page's language. A page brings them along, unless they are all as written here.
export function _(wording, values = {}) {
  const phrases = JSON.parse(document.querySelector("#page")?.dataset.phrases ?? "{}");
  return (phrases[wording] ?? wording).replace(/\{(\w+)\}/g, (placeholder, name) => values[name] ?? placeholder);
}

// For the browser's own dates and numbers. Planlab's English is British, and its digits are always 0 to 9.
export function locale() {
  const { lang } = document.documentElement;
  return `${lang === "en" ? "en-GB" : lang}-u-nu-latn`;
}
