// Shows each moment on the page in the reader's own time zone.
import { locale } from "./phrases.js";

const FORMAT = { weekday: "long", day: "numeric", month: "long", hour: "numeric", minute: "2-digit", timeZoneName: "short" };

function localise() {
  for (const time of document.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString(locale(), FORMAT);
  }
}

new MutationObserver(localise).observe(document.body, { childList: true });
localise();
