// The buttons at the top, and the agents' pace. Each other module looks after one part of the page.
import "./board.js";
import "./moves.js";
import "./panels.js";
import "./review.js";
import "./rules.js";
import "./set-up.js";
import { enable, onPress, part, showText } from "./dom.js";
import { ask, phone } from "./server.js";
import { change, onChange, view } from "./view.js";

let timer = null;

function schedule() {
  const { state, pending, paused } = view;
  const isDue = state.turn === "agent" && !pending && !paused;
  if (isDue === (timer !== null)) return;
  clearTimeout(timer);
  const pause = Number(part("pace").value);
  // A watcher's game goes move by move even at full speed, so that it can be paused.
  const kind = pause || state.seat === null ? "advance" : "catch-up";
  timer = isDue ? setTimeout(ask, view.error ? Math.max(pause, 1500) : pause, kind) : null;
}

onChange(() => {
  const { state, pending } = view;
  const isWatching = state.seat === null;
  part("hint").hidden = part("undo").hidden = isWatching;
  part("pause").hidden = part("step").hidden = !isWatching;
  const hint = phone.matches ? "Hint" : `Hint from ${state.adviser}`;
  part("hint").textContent = pending === "hint" ? "Thinking…" : hint;
  part("pause").textContent = view.paused ? "Play" : "Pause";
  enable("hint", state.turn === "person" && pending !== "hint");
  enable("undo", state.can_undo);
  enable("pause", state.turn === "agent");
  enable("step", state.turn === "agent");
  schedule();
  Object.assign(document.body.dataset, { turn: state.turn, step: state.step });
  document.body.ariaBusy = String(Boolean(pending));
});

onPress("hint", () => {
  change({ selected: null });
  ask("hint");
});
onPress("undo", () => ask("undo"));
onPress("pause", () => change({ paused: !view.paused }));
onPress("step", () => {
  change({ paused: true });
  ask("advance");
});
part("pace").value = localStorage.getItem("pace") ?? part("pace").value;
part("pace").onchange = () => localStorage.setItem("pace", part("pace").value);
phone.onchange = () => ask("state");

await ask("state");
showText("error", view.error);
if (matchMedia("(pointer: fine)").matches) part("search").focus();
