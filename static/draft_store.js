// Where a participant's drafts are kept: in the tab's session storage, which ends with the tab.
// If the browser refuses that, they last only as long as this page does.
const PREFIX = "planlab-drafts:";
let durable = true;

export const isDurable = () => durable;

export function readDrafts(owner) {
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + owner));
  } catch {
    return null;
  }
}

// Null removes them.
export function writeDrafts(owner, drafts) {
  try {
    // Removed first, so that a full storage cannot bring back an older text.
    sessionStorage.removeItem(PREFIX + owner);
    if (drafts) sessionStorage.setItem(PREFIX + owner, JSON.stringify(drafts));
    durable = true;
  } catch {
    durable = false;
  }
}
