// The columns of the table. Each has a `key` for the address, a `title`, the `value` that it sorts by, and its `cell`.

function columnsOf(view) {
  return [
    nameColumn(view),
    GROUP_LEVELS.includes(view.by) ? highMethodsColumn(view) : BAND_COLUMN,
    rateColumn(),
    riskColumn("before", "Risk then"),
    riskColumn("risk", pageHas("before") ? "Risk now" : "Risk"),
    riskColumn("changed", "In changed code"),
    riskColumn("untested", pageHas("changed") ? "Changed, untested" : "Untested"),
    riskColumn("came", "Fixes that came"),
    { key: "lines", title: "Lines", value: (item) => item.loc, cell: (item) => whole(item.loc) },
  ].filter((column) => column !== null);
}

const BAND_COLUMN = {
  key: "band",
  title: "Band",
  value: (item) => BANDS.indexOf(item.band),
  cell: (item) => badge(item.band),
};

function highMethodsColumn({ state }) {
  const value = (group) => methodsInBand(group, "high").filter((method) => passesChange(method, state)).length;
  return { key: "band", title: "High methods", value, cell: (group) => whole(value(group)) };
}

function rateColumn() {
  const title = pageHas("changed") ? "Per 1k changed lines" : "Per 1k lines";
  const value = pageHas("changed") ? (item) => share(item.changed, item.changed_loc) : rateOf;
  return { key: "rate", title, value, cell: (item) => neverZero(1000 * value(item), 1) };
}

/** Return null if the page does not have this figure. */
function riskColumn(figure, title) {
  if (!pageHas(figure)) return null;
  const cell = (item) => (item[figure] === null ? "–" : neverZero(item[figure], 2));
  return { key: figure, title, value: (item) => item[figure] ?? 0, cell };
}

function nameColumn(view) {
  const value = (item) => item.name.toLowerCase();
  return { key: "name", title: capitalized(view.by), value, cell: (item) => nameCell(view, item) };
}

function nameCell({ state }, item) {
  const link = element("a", { href: addressOfItem(state, item), "data-focus": `row ${item.id}` }, breakable(item.name));
  if (isGroup(item)) return element("div", {}, link, quiet(count(itemsAt("file", item.files).length, "file")));
  const facts = [item.change, item.coverage, item.reasons].flatMap((indexes) => sentencesAt(indexes).slice(0, 1));
  const location = element("p", { class: "quiet location" }, breakable(locationOf(item)));
  return element("div", {}, link, location, ...facts.map((fact) => element("p", { class: "reason" }, fact)));
}
