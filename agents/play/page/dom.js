// Small helpers. All text goes into the page as text, never as markup.
export const part = (id) => document.getElementById(id);
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS(document.querySelector("svg").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function showText(id, text) {
  // A screen reader would repeat a live region that is written again.
  if (part(id).textContent !== text) part(id).textContent = text;
  part(id).hidden = !text;
}

// Unlike `disabled`, this lets a button keep the focus.
export function enable(id, enabled) {
  part(id).ariaDisabled = String(!enabled);
}

export function onPress(id, handler) {
  part(id).addEventListener("click", () => part(id).ariaDisabled === "true" || handler());
}
