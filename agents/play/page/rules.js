// The aim and the rules, from `game.rules_text()`.
import { element, onPress, part, showText } from "./dom.js";
import { request } from "./server.js";

function paragraph(line) {
  if (line.startsWith("## ")) return element("h2", {}, line.slice(3));
  const isItem = line.startsWith("* ");
  const parts = line.replace(/^\* /, "• ").split("`").map((text, index) => index % 2 ? element("i", {}, text) : text);
  return element("p", { className: isItem ? "item" : "" }, ...parts);
}

onPress("rules", async () => {
  const { rules, error } = await request("rules");
  showText("aim", rules?.aim ?? error);
  const lines = (rules?.rules ?? "").split("\n").filter((line) => line && !line.startsWith("# "));
  part("rules-text").replaceChildren(...lines.map(paragraph));
  part("rules-dialog").showModal();
});
