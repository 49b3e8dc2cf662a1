// The second half of a double click or a held key would land on whatever the first brought up.
const DOUBLE_CLICK_MILLISECONDS = 350;
const SAME_PLACE = 16;

export let lastInput = "mouse";
let last = { timeStamp: -Infinity };

function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}

document.addEventListener("pointerdown", (event) => lastInput = event.pointerType, true);

document.addEventListener("click", (event) => {
  // A key's click has no count.
  if (!event.detail || event.target.closest("[data-repeats], input, select, label")) return;
  // Not every phone counts taps.
  const isSoon = event.timeStamp - last.timeStamp < DOUBLE_CLICK_MILLISECONDS;
  const isNear = Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < SAME_PLACE;
  last = event;
  // The buttons at the top stay where they are.
  if ((event.detail > 1 || (isSoon && isNear)) && !event.target.closest("nav")) swallow(event);
}, true);

document.addEventListener("keydown", (event) => {
  lastInput = "keyboard";
  if (event.repeat && ["Enter", " "].includes(event.key) && !event.target.closest("[data-repeats]")) swallow(event);
}, true);
