// After the game: the chance to win over time, and the worst moves.
import { capitalised, element, part, showText, svgElement } from "./dom.js";
import { ask } from "./server.js";
import { change, onChange, view } from "./view.js";

const WIDTH = 300;
const HEIGHT = 70;
const chart = part("chart");
const across = (number) => WIDTH * (number - 0.5) / view.review.chances.length;
const upright = (number, stroke) => svgElement("path", { d: `M${across(number)} 0V${HEIGHT}`, stroke });

async function lookBack(wanted) {
  const number = Math.min(Math.max(wanted, 1), view.review.chances.length);
  change({ selected: null });
  await ask("look-back", { number });
}

function showChart({ chances, result, worst }) {
  const down = (chance) => HEIGHT * (0.98 - 0.96 * chance);
  const points = [
    ...chances.map((chance, index) => `${across(index + 1)},${down(chance)}`),
    `${WIDTH},${down(result)}`,
  ];
  chart.replaceChildren(
    svgElement("path", { d: `M0 ${HEIGHT / 2}H${WIDTH}`, stroke: "#e4dccb" }),
    ...worst.map(({ number }) => upright(number, "#eab5ab")),
    svgElement("polyline", { points: points.join(" "), stroke: "#6d28d9" }),
    ...(view.past ? [upright(view.past.number, "#2b2620")] : []),
  );
  chart.ariaValueMax = chances.length;
  chart.ariaValueNow = view.past?.number ?? chances.length;
}

function worstItem({ number, played, best, loss }) {
  const button = element("button", { onclick: () => lookBack(number) }, `Move ${number}: ${played}`);
  button.append(element("small", {}, `${capitalised(best)} would have added ${loss} to the chance`));
  return element("li", {}, button);
}

let asked = null;
let listed = null;
onChange(() => {
  const { state, review } = view;
  part("review").hidden = state.turn !== "over";
  if (state.turn !== "over") return;
  if (asked !== state && !review && !view.pending && !view.error) {
    asked = state;
    ask("review");
  }
  showText("review-title", review?.title ?? (view.error ? "" : "Going over the game…"));
  chart.toggleAttribute("hidden", !review);
  const invitation = review?.worst.length ? "Choose one of the worst moves to see the better one on the board." : "";
  showText("remark", view.past?.text ?? invitation);
  if (review) showChart(review);
  if (listed !== review) part("worst").replaceChildren(...(review?.worst ?? []).map(worstItem));
  listed = review;
});

chart.addEventListener("click", (event) => {
  const { left, width } = chart.getBoundingClientRect();
  lookBack(Math.ceil((event.clientX - left) / width * view.review.chances.length));
});
chart.addEventListener("keydown", (event) => {
  const steps = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (steps && !view.pending) lookBack((view.past?.number ?? view.review.chances.length + 1) + steps);
});
