// The keyboard's shortcuts, each of which presses a button.
//
// A control that was reached with Tab keeps the keys that work it. One that was clicked has the focus only by the
// way, so Space after a click on an event plays, and does not send the event again.
import { byId } from "../dom.mjs";

/** @type {Record<string, string | undefined>} */
const SHORTCUTS = {
  " ": "play",
  p: "play",
  ArrowLeft: "step-back",
  ",": "step-back",
  ArrowRight: "step",
  ".": "step",
  "[": "jump-back",
  "]": "jump",
  r: "restart",
  "/": "search",
  Escape: "deselect",
};

/** @param {KeyboardEvent} event */
function buttonFor({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  if (!ctrlKey && !metaKey) return altKey ? undefined : SHORTCUTS[key];
  return { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
}

/** @param {Element} control @param {string} key @param {boolean} wasClicked */
function keepsKey(control, key, wasClicked) {
  if (control.matches("input[type=search]")) return true;
  if (control.matches("input[type=number]")) return key !== " ";
  if (wasClicked) return false;
  if (key === " ") return control.matches("button, summary, select, input[type=checkbox]");
  return key.startsWith("Arrow") && control.matches("input[type=range]:not(#scrubber), #source, #trace");
}

export function connectKeys() {
  let wasClicked = false;
  addEventListener("pointerdown", () => (wasClicked = true), true);
  addEventListener("keydown", (event) => {
    const [control, id] = [/** @type {HTMLElement} */ (event.target), buttonFor(event)];
    if (event.key === "Tab") wasClicked = false;
    if (!id || keepsKey(control, event.key, wasClicked)) return;
    event.preventDefault();
    // Firefox works a list by its keys even when that is prevented.
    if (control.matches("select") || (wasClicked && control.matches("button, input"))) control.blur();
    if (id === "search") byId(id).focus();
    else byId(id).click();
  });
}
