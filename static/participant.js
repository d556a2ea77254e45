// Participants' pages work without scripts. These modules make them smoother.
import "./swap.js";
import "./drafts.js";
import "./unsent.js";
import "./back.js";
import "./waiting.js";
import "./editor.js";
import "./menus.js";
import "./keys.js";
import "./tables.js";
import "./speech.js";
import "./notices.js";
import "./attempt.js";
import "./times.js";
import "./items.js";
import "./follow_ups.js";
import "./countdown.js";
import "./veto.js";
