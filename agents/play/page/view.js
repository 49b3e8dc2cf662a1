// All that the page shows follows from this one object, so no part of it can be left behind.
export const view = {
  state: null, // What the server last told.
  pending: null, // The request under way.
  error: "",
  selected: null, // The index of the piece that is being inspected.
  hints: [],
  marks: [],
  review: null,
  past: null, // An earlier position that the review shows.
  typed: "", // The text in the search box.
  allMoves: false,
};

const renderers = [];

export function onChange(render) {
  renderers.push(render);
}

export function change(fields) {
  Object.assign(view, fields);
  if (view.state) renderers.forEach((render) => render());
}

export const shown = () => view.past ?? view.state;
export const shownMarks = () => view.past?.marks ?? view.marks;
// A badge counts as a piece, with the one move that it marks.
export const pieceAt = (index) => [...shown().pieces, ...shownMarks()][index];
export const selectedPiece = () => pieceAt(view.selected);
