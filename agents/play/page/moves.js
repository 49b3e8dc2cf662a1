// The list of moves: all of them, one piece's, or those that match what was typed.
import { pointAt } from "./board.js";
import { lastInput } from "./clicks.js";
import { capitalised, element, onPress, part, showText } from "./dom.js";
import { ask, phone, play } from "./server.js";
import { change, onChange, selectedPiece, shown, view } from "./view.js";

const COMMANDS = ["hint", "undo", "rules", "deal", "pause", "step"];
const FEW = 3;
const search = part("search");
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
// The index of the entry that Enter would choose.
let active = -1;

// Each typed word must begin a word of its own, and whole words count for more. A number must be whole.
function likeness(typed, text) {
  const words = wordsOf(text);
  let score = 1 / (1 + words.length);
  for (const word of typed) {
    const isWhole = words.includes(word) || /^\d+$/.test(word);
    const at = isWhole ? words.indexOf(word) : words.findIndex((each) => each.startsWith(word));
    if (at < 0) return 0;
    score += words.splice(at, 1)[0] === word ? 2 : 1;
  }
  return score;
}

function moveEntry({ action, text, details }, arrow = "") {
  const isMain = view.state.buttons.some((move) => move.action === action);
  return { action, text: `${text} ${arrow}`.trim(), details, isMain, choose: () => play(action) };
}

const unavailableEntry = ({ text, reason }) => ({ text, details: `Not now: ${reason}.` });

function matching(entries, typed) {
  const scored = entries.map((entry) => ({ ...entry, score: likeness(typed, entry.text) }));
  return scored.filter((entry) => entry.score).sort((one, other) => other.score - one.score);
}

// The whole name of an illegal move is refused, and never taken for part of a legal one's.
function refusal(typed) {
  const { moves, illegal, pieces, unavailable } = view.state;
  const isTyped = (text) => wordsOf(text).toSorted().join() === typed.toSorted().join();
  const text = illegal.find(isTyped);
  if (!text || moves.some((move) => isTyped(move.text))) return null;
  const explained = [...unavailable, ...pieces.flatMap((piece) => piece.unavailable)];
  return explained.find((each) => each.text === text) ?? { text, reason: "it is not among your legal moves" };
}

function searchEntries(typed) {
  const refused = refusal(typed);
  if (refused) return [unavailableEntry(refused)];
  const commands = COMMANDS.map(part).filter((button) => !button.hidden && button.ariaDisabled !== "true");
  const pieces = shown().pieces.map(({ text }, index) => {
    const [name] = text.split(/[:;,.]/);
    return { text: name, details: "Look at it", choose: () => change({ selected: index }) };
  });
  const moves = view.state.moves.map((move) => moveEntry(move));
  // Without its verb, what was typed may be a piece's name.
  const hasVerb = ({ text }) => wordsOf(text)[0].startsWith(typed[0]);
  return [
    moves.filter(hasVerb),
    commands.map((button) => ({ text: button.textContent, choose: () => button.click() })),
    pieces,
    moves.filter((move) => !hasVerb(move)),
    view.state.unavailable.map(unavailableEntry),
  ].flatMap((entries) => matching(entries, typed));
}

function entries() {
  const { moves, buttons, unavailable } = view.state;
  const typed = wordsOf(view.typed);
  const piece = selectedPiece();
  if (typed.length) return searchEntries(typed);
  if (view.past) return [];
  if (piece) {
    const legal = piece.moves.map(({ action, arrow }) =>
      moveEntry(moves.find((move) => move.action === action), arrow)
    );
    return [...legal, ...piece.unavailable.map(unavailableEntry)];
  }
  const onBoard = moves.filter(({ action }) => !buttons.some((move) => move.action === action));
  // Of many moves, a phone has room only for those that cannot be tapped on the board.
  if (phone.matches && !view.allMoves && moves.length > FEW) return buttons.map((move) => moveEntry(move));
  return [
    ...buttons.map((move) => moveEntry(move)),
    ...unavailable.map(unavailableEntry),
    ...onBoard.map((move) => moveEntry(move)),
  ];
}

function item({ action, text, details, isMain, choose }) {
  const content = [capitalised(text), ...(details ? [element("small", {}, capitalised(details))] : [])];
  if (!choose) {
    return element(
      "li",
      { role: "option", ariaDisabled: "true" },
      element("div", { className: "unavailable" }, ...content),
    );
  }
  const button = element("button", { tabIndex: -1, className: isMain ? "main" : "" }, ...content);
  if (action) button.dataset.action = action;
  button.onpointerenter = () => pointAt(action);
  button.onclick = () => {
    change({ typed: "" });
    choose();
  };
  return element("li", { role: "option" }, button);
}

function hintEntry({ action, text, figure }, index) {
  const { details } = view.state.moves.find((move) => move.action === action);
  return {
    action,
    text: `#${index + 1} ${capitalised(text)}${figure && ` (${figure})`}`,
    details,
    choose: () => play(action),
  };
}

const buttons = () => [...part("lists").querySelectorAll("#hints button, #moves button")];

function activate(index) {
  active = index;
  buttons().forEach((button, at) => {
    button.classList.toggle("active", at === active);
    button.parentNode.id = `entry-${at}`;
  });
  const button = buttons()[active];
  search.setAttribute("aria-activedescendant", button?.parentNode.id ?? "");
  button?.scrollIntoView({ block: "nearest" });
  pointAt(button?.dataset.action);
}

function cancelLabel(piece) {
  if (piece) return piece.moves.length && !view.past ? "Cancel" : "Close";
  return view.past ? "Back to the end" : "Cancel this choice";
}

let listed = "";
onChange(() => {
  const piece = selectedPiece();
  if (search.value !== view.typed) search.value = view.typed;
  const hints = piece || view.typed ? [] : view.hints.map(hintEntry);
  const found = entries();
  const isIdle = piece && !found.length && !view.past && view.state.turn !== "over";
  const idle = view.state.turn === "person" ? " It has no part in this decision." : " It is not your move.";
  showText(
    "about",
    piece
      ? `${capitalised(piece.text).replace(/\.?\s*$/, ".")}${isIdle ? idle : ""}`
      : view.typed && !found.length
      ? "Nothing matches."
      : "",
  );
  part("cancel").hidden = !piece && !view.past && !view.state.can_cancel;
  part("cancel").textContent = cancelLabel(piece);
  const count = view.state.moves.length;
  search.placeholder = count > 1 ? `Type one of ${count} moves, or a piece` : "Type a move or a piece";
  part("all-moves").hidden = Boolean(piece) || (count <= FEW && !view.allMoves);
  part("all-moves").textContent = view.allMoves ? "Hide the list" : `Tap a piece, or list all ${count} moves`;
  document.body.dataset.allMoves = view.allMoves;
  const content = JSON.stringify([view.state.step, hints, found]);
  if (content === listed) return;
  listed = content;
  const hadFocus = buttons().includes(document.activeElement);
  part("hints").replaceChildren(...hints.map(item));
  part("moves").replaceChildren(...found.map(item));
  part("lists").scrollTop = 0;
  activate(view.typed || (hints.length && lastInput === "keyboard") ? 0 : -1);
  if (hadFocus && lastInput !== "touch") search.focus();
});

function cancel() {
  if (selectedPiece()) change({ selected: null });
  else if (view.typed || view.past) change({ typed: "", past: null });
  else if (view.state.can_cancel) ask("cancel");
}

search.addEventListener("input", () => change({ selected: null, typed: search.value }));
search.addEventListener("keydown", (event) => {
  const count = buttons().length;
  if (event.key === "Enter") buttons()[active]?.click();
  else if (event.key === "ArrowDown") activate((active + 1) % count);
  else if (event.key === "ArrowUp") activate((Math.max(active, 0) + count - 1) % count);
  else return;
  event.preventDefault();
});
document.addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]") || !view.state) return;
  if (event.key === "Escape") cancel();
  // Typing anywhere goes to the search.
  const isLetter = /^[\p{L}\p{N}]$/u.test(event.key) && !event.ctrlKey && !event.metaKey && !event.altKey;
  if (isLetter && !event.target.matches("input, select")) {
    change({ allMoves: true });
    search.focus();
  }
});
onPress("cancel", () => {
  cancel();
  if (lastInput === "keyboard") search.focus();
});
onPress("all-moves", () => change({ allMoves: !view.allMoves }));
