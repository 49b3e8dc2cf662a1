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

const READING_MILLISECONDS = 3000;
let timer = null;

// What the page asks for of its own accord, if anything.
function dueRequest({ state, review }, pace) {
  if (state.can_review && !review) return "review";
  if (state.turn !== "agent" || state.paused) return null;
  // A watcher's game goes move by move even at full speed, so that it can be paused.
  return pace || state.seat === null ? "advance" : "catch-up";
}

function schedule() {
  const pace = Number(part("pace").value);
  const kind = view.pending ? null : dueRequest(view, pace);
  if (Boolean(kind) === (timer !== null)) return;
  clearTimeout(timer);
  // The next answer wipes an error, which needs time to be read.
  timer = kind && setTimeout(ask, view.error ? READING_MILLISECONDS : pace, kind);
}

onChange(() => {
  const { state, pending } = view;
  const isWatching = state.seat === null;
  part("hint").hidden = part("undo").hidden = isWatching;
  part("pause").hidden = part("step").hidden = !isWatching;
  const hint = phone.matches ? "Hint" : `Hint from ${state.adviser}`;
  part("hint").textContent = pending === "hint" ? "Thinking…" : hint;
  part("pause").textContent = state.paused ? "Play" : "Pause";
  enable("hint", state.turn === "person" && pending !== "hint");
  enable("undo", state.can_undo);
  enable("pause", state.turn === "agent");
  enable("step", state.turn === "agent");
  schedule();
  Object.assign(document.body.dataset, { turn: state.turn, step: state.step });
  document.body.ariaBusy = String(Boolean(pending));
});

onPress("hint", () => {
  change({ selected: null, typed: "" });
  ask("hint");
});
onPress("undo", () => ask("undo"));
onPress("pause", () => ask(view.state.paused ? "resume" : "pause"));
onPress("step", () => ask("step"));
part("pace").value = localStorage.getItem("pace") ?? part("pace").value;
part("pace").onchange = () => localStorage.setItem("pace", part("pace").value);
phone.onchange = () => ask("state");

await ask("state");
showText("error", view.error);
if (matchMedia("(pointer: fine)").matches) part("search").focus();
