// What is being decided, how the game stands, and the log.
import { element, part, showText } from "./dom.js";
import { onChange, view } from "./view.js";

function status({ turn, seat, mover, names, clock, situation }) {
  if (turn === "over") return `Game over. ${situation}`;
  return turn === "person" ? `${clock}: your move, seat ${seat}` : `${clock}: seat ${mover} (${names[mover]}) decides`;
}

function showBreakdown(breakdown) {
  const row = ([name, ...values]) =>
    element("tr", {}, element("th", {}, name), ...values.map((value) => element("td", {}, value)));
  part("breakdown").hidden = !breakdown;
  if (breakdown) part("breakdown").replaceChildren(element("caption", {}, breakdown.title), ...breakdown.rows.map(row));
}

const lastOwnMove = ({ log, seat }) =>
  seat === null ? log.length - 1 : log.findLastIndex((entry) => entry.seat === seat);

// On a phone the log is far below, so what has just happened is repeated beside the moves.
function recent(state) {
  const entries = state.log.slice(Math.max(lastOwnMove(state), 0));
  // A move that caused nothing can be seen on the board.
  const eventful = entries.filter((entry) => entry.events.length);
  const told = eventful.length ? eventful : entries;
  return told.map((entry) => [`${entry.move}.`, ...entry.events].join(" ")).join("\n");
}

function showLog({ log, seat, colours }) {
  const own = lastOwnMove({ log, seat });
  const items = log.map((entry, index) => {
    const item = element("li", {}, entry.move, ...entry.events.map((event) => element("p", {}, event)));
    item.dataset.number = index + 1;
    item.style.borderColor = colours[entry.seat];
    item.classList.toggle("fresh", index >= own);
    return item;
  });
  part("log").replaceChildren(...items.reverse());
}

let step = null;
onChange(() => {
  const { state } = view;
  showText("error", view.error);
  const isCrowded = view.selected !== null || view.hints.length || view.allMoves || state.turn === "over";
  showText("recent", isCrowded ? "" : recent(state));
  showText("status", view.past ? `Looking back: before move ${view.past.number}` : status(state));
  document.body.dataset.past = Boolean(view.past);
  if (state.step === step) return;
  step = state.step;
  document.title = state.title;
  showText("prompt", state.decision);
  showText("progress", state.progress);
  showText("mark", state.mark);
  showText("notice", state.notice);
  part("recent").scrollTop = 0;
  showBreakdown(state.breakdown);
  showLog(state);
});
