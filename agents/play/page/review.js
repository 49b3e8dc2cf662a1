// After the game: the chance to win over time, and the worst moves.
import { element, part, showText } from "./dom.js";
import { ask } from "./server.js";
import { change, onChange, view } from "./view.js";

const chart = part("chart");
// The chart has a unit for each move, and one for the result.
const width = () => view.state.log.length + 1;

async function lookBack(wanted) {
  change({ selected: null });
  await ask("look-back", { number: Math.min(Math.max(wanted, 1), width() - 1) });
}

function worstItem([number, choice, better]) {
  const button = element("button", { onclick: () => lookBack(number) }, choice, element("small", {}, better));
  return element("li", {}, button);
}

function showReview({ title, legend, chart: shapes, worst }) {
  const names = legend.map(([label, colour]) => element("span", { style: `color: ${colour}` }, label));
  part("review-title").replaceChildren(title, ...names.flatMap((name, index) => [index ? ", " : " ", name]));
  chart.setAttribute("viewBox", `0 -0.02 ${width()} 1.04`);
  chart.ariaValueMax = width() - 1;
  // This markup holds only numbers.
  part("curves").innerHTML = shapes;
  part("worst").replaceChildren(...worst.map(worstItem));
}

let listed = null;
onChange(() => {
  const { state, review, past } = view;
  part("review").hidden = state.turn !== "over";
  part("findings").hidden = !review;
  if (review && listed !== review) showReview(review);
  listed = review;
  const invitation = review?.worst.length ? "Choose one of the worst moves to see the better one on the board." : "";
  showText("remark", past?.text ?? (review?.caveat || invitation));
  showText("reviewing", state.can_review && !review ? "Going over the game…" : "");
  part("cursor").setAttribute("d", past ? `M${past.number} 0V1` : "");
  chart.ariaValueNow = past?.number ?? width() - 1;
});

chart.addEventListener("click", (event) => {
  const box = chart.getBoundingClientRect();
  lookBack(Math.round((event.clientX - box.left) / box.width * width()));
});
chart.addEventListener("keydown", (event) => {
  const steps = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (steps && !view.pending) lookBack((view.past?.number ?? width()) + steps);
});
