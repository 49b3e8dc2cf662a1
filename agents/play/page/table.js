// The server holds the game and draws it. This shows its picture and sends back clicks.
const part = (id) => document.getElementById(id);
const spots = () => [...part("board").querySelectorAll(".move")];
const sentence = (text) => text[0].toUpperCase() + text.slice(1);

let state = null;
let busy = false;
let timer = null;

function element(tag, text, ...children) {
  const made = document.createElement(tag);
  made.textContent = text;
  made.append(...children);
  return made;
}

function moveButton(action, text) {
  const button = element("button", text);
  button.dataset.action = action;
  return button;
}

async function ask(kind, fields) {
  if (busy) return;
  clearTimeout(timer);
  busy = true;
  document.body.ariaBusy = "true";
  const body = JSON.stringify({ step: state?.step, ...fields });
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body };
  let answer;
  try {
    answer = await (await fetch(kind, kind === "state" ? {} : post)).json();
  } catch {
    answer = { error: "the table does not answer. If jpenv play is still running, reload this page" };
  }
  busy = false;
  // After a refusal that brought a new state, the agents' next moves must not wipe the message at once.
  if (answer.error || !["advance", "catch-up"].includes(kind)) showError(answer.error);
  if (answer.state) show(answer.state);
  showHints(answer.hints ?? []);
  document.body.ariaBusy = "false";
}

function showError(error) {
  part("error").hidden = !error;
  part("error").textContent = error ? `${sentence(error)}.` : "";
}

function show(next) {
  state = next;
  document.title = state.title;
  Object.assign(document.body.dataset, { turn: state.turn, step: state.step });
  // The one piece of markup from the server, which has escaped every name in it.
  part("board").innerHTML = state.picture;
  part("tip").hidden = true;
  const choices = [spots().length && "an outlined place on the board", state.buttons.length && "a button"];
  const [status, prompt] = {
    person: [`Your move, seat ${state.seat}`, `Click ${choices.filter(Boolean).join(", or ")}.`],
    agent: ["The others move…", `${state.situation}.`],
    over: ["Game over", `${state.situation}.`],
  }[state.turn];
  part("status").textContent = status;
  part("prompt").textContent = prompt;
  part("buttons").replaceChildren(...state.buttons.map(({ action, text }) => moveButton(action, sentence(text))));
  part("saving").hidden = state.turn !== "over";
  part("hint").disabled = state.turn !== "person";
  part("hint").textContent = `Hint from ${state.adviser}`;
  showLog();
  schedule();
}

function showLog() {
  const own = state.log.findLastIndex((entry) => entry.seat === state.seat);
  const items = state.log.map((entry, index) => {
    const item = element("li", entry.move, ...entry.events.map((event) => element("p", event)));
    item.style.borderColor = state.colours[entry.seat];
    item.classList.toggle("fresh", index >= own);
    return item;
  });
  part("log").replaceChildren(...items.reverse());
}

function showHints(hints) {
  part("hints").replaceChildren(...hints.map(({ action, text, share }, index) => {
    const percent = `${Math.round(100 * (share ?? 1))}%`;
    const button = moveButton(action, `${index + 1}. ${text}${share === null ? "" : ` (${percent})`}`);
    button.style.setProperty("--share", percent);
    const marked = spots().filter((spot) => spot.dataset.action === action);
    marked.forEach((spot) => spot.classList.add("hinted"));
    if (marked.length) showRank(marked[0], index + 1);
    return element("li", "", button);
  }));
}

// A bare number in a circle is a seat, hence "#1". On a large spot it sits at the corner, to hide nothing.
function showRank(spot, rank) {
  const { x, y, width, height } = spot.getBBox();
  const small = Math.max(width, height) < 50;
  const place = small ? `translate(${x + width / 2} ${y + height / 2})` : `translate(${x + 1} ${y + 1})`;
  const badge = `<g class="rank" transform="${place}"><circle r="12"/><text y="4.5">#${rank}</text></g>`;
  spot.ownerSVGElement.insertAdjacentHTML("beforeend", badge);
}

function schedule() {
  clearTimeout(timer);
  const pause = Number(part("pace").value);
  if (state?.turn === "agent") timer = setTimeout(ask, pause, pause ? "advance" : "catch-up");
}

function point(event) {
  const target = event.target.closest("[data-action]");
  spots().forEach((spot) => spot.classList.toggle("pointed", spot.dataset.action === target?.dataset.action));
  const tip = part("tip");
  tip.hidden = !target?.matches(".move");
  if (tip.hidden) return;
  tip.textContent = sentence(target.getAttribute("aria-label"));
  tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 4)}px`;
  tip.style.top = `${Math.min(event.clientY + 18, innerHeight - tip.offsetHeight - 4)}px`;
}

function play(event) {
  const action = event.target.closest("[data-action]")?.dataset.action;
  if (action) ask("move", { action });
}

document.addEventListener("click", play);
document.addEventListener("pointermove", point);
part("board").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  play(event);
});
part("hint").onclick = () => {
  part("hint").textContent = `${state.adviser} is thinking…`;
  ask("hint");
};
part("deal").onclick = () => {
  if (state.turn === "over" || !state.log.length || confirm("Give up this game and start another?")) ask("deal");
};
part("pace").value = localStorage.getItem("pace") ?? part("pace").value;
part("pace").onchange = () => {
  localStorage.setItem("pace", part("pace").value);
  schedule();
};
ask("state");
