// The form for a new game. It sends only places in the server's lists, and never a name.
import { capitalised, element, onPress, part, showText } from "./dom.js";
import { ask } from "./server.js";
import { change, view } from "./view.js";

const PERSON = "You";
const selects = (id) => [...part(id).querySelectorAll("select")];
const form = part("set-up");

function field({ name, values, chosen, possible = [], about = "" }) {
  const options = values.map((value, at) => element("option", { disabled: possible[at] === false }, value));
  const select = element("select", { name }, ...options);
  select.selectedIndex = chosen;
  return element("label", {}, capitalised(name.replaceAll(/[_-]/g, " ")), select, element("small", {}, about));
}

// Seats keep their players where they can.
function seatFields({ players, agents, possible }, before) {
  const values = [PERSON, ...agents];
  const able = [PERSON, ...agents.filter((_, at) => possible[at])];
  const names = Array.from({ length: players }, (_, seat) => before[seat]);
  if (before.includes(PERSON) && !names.includes(PERSON)) names[0] = PERSON;
  const usual = [...before, "heuristic", "random"].find((name) => name !== PERSON && able.includes(name));
  return names.map((name, seat) => {
    const chosen = values.indexOf(able.includes(name) ? name : usual);
    return field({ name: `seat-${seat}`, values, chosen, possible: [true, ...possible] });
  });
}

// What can be chosen depends on the other choices, so each of them brings a new menu.
async function showMenu(wanted, names) {
  const focused = document.activeElement.name;
  form.inert = true;
  const { menu } = await ask("menu", { set_up: wanted });
  form.inert = false;
  showText("set-up-error", view.error);
  if (!menu) return false;
  part("set-up-game").replaceChildren(field(menu.games));
  part("set-up-options").replaceChildren(...menu.options.map(field));
  part("set-up-seats").replaceChildren(...seatFields(menu, names));
  showText("set-up-notice", menu.notice);
  form.elements[focused]?.focus();
  return true;
}

const chosenGame = () => form.elements.game.selectedIndex;
const chosenOptions = () =>
  Object.fromEntries(selects("set-up-options").map((select) => [select.name, select.selectedIndex]));

onPress("deal", async () => {
  if (await showMenu(null, view.state.names)) part("set-up-dialog").showModal();
});

form.addEventListener("change", ({ target }) => {
  const seats = selects("set-up-seats");
  if (!seats.includes(target)) {
    const options = target.name === "game" ? {} : chosenOptions();
    showMenu({ game: chosenGame(), options }, seats.map((select) => select.value));
  } else if (target.selectedIndex === 0) {
    // The person has one seat.
    const others = seats.filter((select) => select !== target);
    const agent = others.find((select) => select.selectedIndex)?.value ?? "random";
    others.filter((select) => !select.selectedIndex).forEach((select) => select.value = agent);
  }
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const seats = selects("set-up-seats").map((select) => select.selectedIndex ? select.selectedIndex - 1 : null);
  const { error } = await ask("deal", { set_up: { game: chosenGame(), options: chosenOptions(), seats } });
  showText("set-up-error", view.error);
  change({ error: "" });
  if (!error) part("set-up-dialog").close();
});
onPress("set-up-close", () => part("set-up-dialog").close());
