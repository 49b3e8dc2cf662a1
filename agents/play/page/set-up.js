// The form for a new game. It sends only places in the server's lists, and never a name.
import { capitalised, element, onPress, part, showText } from "./dom.js";
import { ask, request } from "./server.js";
import { change, view } from "./view.js";

const PERSON = "You";
const selects = (id) => [...part(id).querySelectorAll("select")];
let menu = null;

function field(name, label, values, chosen, about = "") {
  const select = element("select", { name }, ...values.map((value) => element("option", {}, value)));
  select.selectedIndex = chosen;
  return element("label", {}, label, select, element("small", {}, about));
}

const chosenGame = () => menu.games[selects("set-up-game")[0].selectedIndex];

function showOptions() {
  const fields = chosenGame().options.map(({ name, values, chosen, about }) =>
    field(name, capitalised(name.replaceAll("_", " ")), values, chosen, about)
  );
  part("set-up-options").replaceChildren(...fields);
  showSeats();
}

// Seats keep their players where they can.
function showSeats(before = selects("set-up-seats").map((select) => select.value)) {
  const game = chosenGame();
  const players = Number(part("set-up").elements.players?.value ?? game.players);
  const choices = [PERSON, ...game.agents];
  const names = Array.from({ length: players }, (_, seat) => before[seat]);
  if (before.includes(PERSON) && !names.includes(PERSON)) names[0] = PERSON;
  const usual = [...before, "heuristic", "random"].find((name) => game.agents.includes(name));
  const fields = names.map((name, seat) =>
    field(`seat-${seat}`, `Seat ${seat}`, choices, choices.indexOf(choices.includes(name) ? name : usual))
  );
  part("set-up-seats").replaceChildren(...fields);
}

onPress("deal", async () => {
  const answer = await request("menu");
  if (answer.error) return change({ error: `${capitalised(answer.error)}.` });
  menu = answer.menu;
  part("set-up-game").replaceChildren(field("game", "Game", menu.games.map((game) => game.title), menu.chosen));
  showOptions();
  showSeats(view.state.names);
  showText("set-up-error", "");
  part("set-up-dialog").showModal();
});

part("set-up").addEventListener("change", ({ target }) => {
  if (target.name === "game") showOptions();
  if (target.name === "players") showSeats();
  if (target.name.startsWith("seat-") && target.selectedIndex === 0) {
    // The person has one seat.
    const others = selects("set-up-seats").filter((select) => select !== target);
    const agent = others.find((select) => select.selectedIndex)?.value ?? "random";
    others.filter((select) => !select.selectedIndex).forEach((select) => select.value = agent);
  }
});

part("set-up").addEventListener("submit", async (event) => {
  event.preventDefault();
  const setUp = {
    game: selects("set-up-game")[0].selectedIndex,
    options: Object.fromEntries(selects("set-up-options").map((select) => [select.name, select.selectedIndex])),
    seats: selects("set-up-seats").map((select) => select.selectedIndex ? select.selectedIndex - 1 : null),
  };
  const { error } = await ask("deal", { set_up: setUp });
  showText("set-up-error", view.error);
  change({ error: "", paused: false });
  if (!error) part("set-up-dialog").close();
});
onPress("set-up-close", () => part("set-up-dialog").close());
