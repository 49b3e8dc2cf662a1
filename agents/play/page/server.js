// The server holds the game and draws it. Requests go one at a time.
import { capitalised, part } from "./dom.js";
import { change, view } from "./view.js";

export const phone = matchMedia("(max-width: 760px), (max-height: 500px)");
const NO_ANSWER = "the table does not answer. If jpenv play is still running, reload this page";
const PATIENCE_MILLISECONDS = 3000;
const AUTOMATIC = ["advance", "catch-up", "review"];

export async function request(kind, fields) {
  const headers = { "Content-Type": "application/json" };
  const post = fields && { method: "POST", headers, body: JSON.stringify(fields) };
  const timer = setTimeout(() => part("waiting").hidden = false, PATIENCE_MILLISECONDS);
  try {
    return await (await fetch(phone.matches ? `${kind}?narrow` : kind, post)).json();
  } catch {
    return { error: NO_ANSWER };
  } finally {
    clearTimeout(timer);
    part("waiting").hidden = true;
  }
}

let queue = Promise.resolve();

// A request that had to wait is dropped if the game has moved on, unless it suits any position.
export function ask(kind, fields = {}) {
  const step = view.state?.step;
  queue = queue.catch(console.error).then(async () => {
    const suitsAnyPosition = ["undo", "deal", "state", "menu", "pause", "resume", "step"].includes(kind);
    if (!suitsAnyPosition && step !== view.state.step) return {};
    change({ pending: kind });
    const answer = await request(kind, kind === "state" ? undefined : { step: view.state.step, ...fields });
    take(kind, answer);
    return answer;
  });
  return queue;
}

function take(kind, { error, state = view.state, ...more }) {
  const isNew = state?.step !== view.state?.step || kind === "state";
  const cleared = isNew ? { selected: null, hints: [], marks: [], review: null, past: null, allMoves: false } : {};
  // A new decision starts with an empty search box.
  const typed = isNew && state?.turn !== "agent" ? "" : view.typed;
  // If another tab was quicker to move the agents, nothing is amiss.
  const message = error && !(isNew && AUTOMATIC.includes(kind)) ? `${capitalised(error)}.` : "";
  change({ ...cleared, ...more, state, typed, pending: null, error: message });
}

export function play(action) {
  if (view.state.turn === "person" && !view.past) ask("move", { action });
}
