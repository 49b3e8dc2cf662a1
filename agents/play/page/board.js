// The picture: pointing at its pieces, and playing on them.
import { lastInput } from "./clicks.js";
import { capitalised, element, part, svgElement } from "./dom.js";
import { phone, play } from "./server.js";
import { change, onChange, pieceAt, selectedPiece, shown, shownMarks, view } from "./view.js";

const DIRECTIONS = { ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowDown: [0, 1], ArrowUp: [0, -1] };
const board = part("board");
const outlines = () => [...board.querySelectorAll(".piece")];
const indexUnder = (event) => event.target.closest("[data-piece]")?.dataset.piece;
let picture = "";
// Where the arrow keys last were, which outlasts a move.
let cursor = null;

// The outlines on which an action is played, without those that only lie within one.
function outlinesOf(action) {
  const hasIt = (outline) => shown().pieces[outline.dataset.piece].moves.some((move) => move.action === action);
  return [...board.querySelectorAll(".move")].filter(hasIt);
}

export function pointAt(action) {
  const pointed = outlinesOf(action);
  outlines().forEach((outline) => outline.classList.toggle("pointed", pointed.includes(outline)));
}

function badge({ label, place }, index) {
  const attributes = { class: `badge${label === "✗" ? " mistake" : ""}`, transform: `translate(${place})` };
  const parts = [svgElement("circle", { r: 10 }), svgElement("text", { y: 4 }, label)];
  return svgElement("g", { ...attributes, "data-piece": shown().pieces.length + index }, ...parts);
}

// On a phone the board is longer than the screen, so the highest of the targets is brought to its top.
function bringIntoSight(targets) {
  const top = (target) => target.getBoundingClientRect().top;
  const [highest] = [...targets].sort((one, other) => top(one) - top(other));
  if (!phone.matches || !highest) return;
  const header = document.querySelector("header").getBoundingClientRect();
  // Sideways, the header lies beside the board.
  const covered = header.left ? 0 : header.height;
  document.documentElement.style.setProperty("--header-height", `${covered}px`);
  if (top(highest) < covered || top(highest) > innerHeight * 0.5) highest.scrollIntoView({ block: "start" });
}

let marks = null;
onChange(() => {
  const wanted = shownMarks();
  if (picture !== shown().picture || marks !== wanted) {
    // The server has escaped every name in this markup.
    board.innerHTML = picture = shown().picture;
    marks = wanted;
    part("tip").hidden = true;
    const marked = marks.map((mark) => outlinesOf(mark.moves[0].action));
    marked.flat().forEach((outline) => outline.classList.add("marked"));
    // The best comes last, so that it lies on top.
    board.firstChild.append(...marks.map(badge).reverse());
    bringIntoSight(marked[0] ?? board.querySelectorAll(".move"));
  }
  outlines().forEach((outline, index) => outline.classList.toggle("selected", index === view.selected));
});

function select(index) {
  change({ selected: index, allMoves: false, typed: "" });
  board.querySelector(`[data-piece="${index}"]`).scrollIntoView({ block: "nearest" });
}

// A finger cannot point first, so a tap only shows the moves, with their prices.
board.addEventListener("click", (event) => {
  const index = indexUnder(event);
  const moves = pieceAt(index)?.moves ?? [];
  if (index === undefined) change({ selected: null });
  else if (moves.length === 1 && lastInput !== "touch" && !view.past) play(moves[0].action);
  else select(Number(index));
});

board.addEventListener("pointermove", (event) => {
  const piece = view.state && pieceAt(indexUnder(event));
  const tip = part("tip");
  tip.hidden = !piece || event.pointerType === "touch";
  if (tip.hidden) return;
  const moves = view.state.moves.filter(({ action }) => piece.moves.some((move) => move.action === action));
  pointAt(moves.length === 1 ? moves[0].action : null);
  tip.replaceChildren(
    element("p", {}, capitalised(piece.text)),
    ...moves.map((move) => element("p", {}, element("b", {}, capitalised(move.text)), `: ${move.details}`)),
    ...piece.unavailable.map((move) => element("p", {}, `You cannot ${move.text}: ${move.reason}.`)),
  );
  tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 4)}px`;
  const below = event.clientY + 20;
  tip.style.top = `${below + tip.offsetHeight < innerHeight ? below : event.clientY - tip.offsetHeight - 10}px`;
});

board.addEventListener("pointerleave", () => {
  part("tip").hidden = true;
  if (view.state) pointAt(null);
});

function middle(outline) {
  const { x, y, width, height } = outline.getBBox();
  return [x + width / 2, y + height / 2];
}

function nearest([across, down]) {
  const costs = outlines().map(middle).map(([x, y]) => {
    const ahead = (x - cursor[0]) * across + (y - cursor[1]) * down;
    const aside = Math.abs((x - cursor[0]) * down + (y - cursor[1]) * across);
    return ahead > 1 ? ahead + 2 * aside : Infinity;
  });
  const least = Math.min(...costs);
  return least === Infinity ? view.selected : costs.indexOf(least);
}

board.addEventListener("keydown", (event) => {
  if (event.key in DIRECTIONS) {
    const first = board.querySelector(".move") ?? outlines()[0];
    const index = cursor ? nearest(DIRECTIONS[event.key]) : first && Number(first.dataset.piece);
    if (Number.isInteger(index)) {
      cursor = middle(outlines()[index]);
      select(index);
    }
  } else if (event.key === "Enter" || event.key === " ") {
    const moves = selectedPiece()?.moves ?? [];
    if (moves.length === 1) play(moves[0].action);
    else part("search").focus();
  } else return;
  event.preventDefault();
});
