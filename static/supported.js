// Whether this browser has all that sending forms in the background needs. One that has not gets the plain forms,
// as does one that cannot even parse these modules. docs/participants.md names the versions.
export const supported =
  "SubmitEvent" in window &&
  "submitter" in SubmitEvent.prototype &&
  "BroadcastChannel" in window &&
  "replaceChildren" in Element.prototype &&
  CSS.supports("selector(:is(a):focus-visible)");
