// The table, which lists the items of one level within the place that is open.

const ROWS_MORE = 100;

/** A column sorts by its `value`, the largest first unless it `isAlphabetic`. */
function figureColumn(key, title, value, write) {
  return { key, title, value, cell: (item) => write(value(item)), className: "number" };
}

function columnsOf(view) {
  const name = { key: "name", title: capitalized(view.by), value: (item) => item.name.toLowerCase(), isAlphabetic: true };
  const band = { key: "band", title: "Band", value: (item) => BANDS.indexOf(item.band), cell: (item) => badge(item.band) };
  const highMethods = figureColumn("band", "High methods", (item) => methodsInBand(item, "high").length, whole);
  return [
    { ...name, cell: (item) => nameCell(view, item), className: "name" },
    GROUP_LEVELS.includes(view.by) ? highMethods : { ...band, className: "number" },
    figureColumn("rate", "Per 1k lines", (item) => 1000 * rateOf(item), (rate) => neverZero(rate, 1)),
    figureColumn("risk", "Risk", (item) => item.risk, (risk) => neverZero(risk, 2)),
    ...("came" in data.code.files ? [figureColumn("came", "Fixes that came", (item) => item.came, (came) => came.toFixed(2))] : []),
    figureColumn("lines", "Lines", (item) => item.loc, whole),
  ];
}

function nameCell({ state }, item) {
  const link = element("a", { href: addressOfItem(state, item), "data-focus": `row ${item.id}` }, breakable(item.name));
  if (isGroup(item)) return element("div", {}, link, quiet(count(item.files.length, "file")));
  const reason = reasonsOf(item)[0];
  const location = element("p", { class: "quiet location" }, breakable(locationOf(item)));
  return element("div", {}, link, location, reason ? element("p", { class: "reason" }, reason) : null);
}

let tableRows = []; // Each has the `item` that it lists, and its `row`.

function drawTable(view) {
  const { state } = view;
  const columns = columnsOf(view);
  const columnWithKey = (key) => columns.find((column) => column.key === key);
  const sortedBy = columnWithKey(state.sort) ?? columnWithKey(DEFAULT_STATE.sort);
  const isReversed = state.reversed === "yes";
  const isAscending = Boolean(sortedBy.isAlphabetic) !== isReversed;
  const shown = sorted(view.listed, sortedBy, isAscending).slice(0, Number(state.rows));

  const headings = columns.map((column) => {
    const isSorted = column === sortedBy;
    const href = addressOf(state, { sort: column.key, reversed: isSorted && !isReversed ? "yes" : "no" });
    const direction = isAscending ? "ascending" : "descending";
    const link = element("a", { href, "data-focus": `sort ${column.key}` }, column.title);
    return element("th", { class: column.className, "aria-sort": isSorted ? direction : null }, link);
  });
  tableRows = shown.map((item) => ({ item, row: tableRow(item, columns) }));
  fill("ranking", ...tableParts(headings, tableRows.map(({ row }) => row)));
  fill("table-title", `${capitalized(view.by)}s in ${view.place === everything ? data.name : view.place.name}`);
  fill("shown", `${whole(shown.length)} of ${whole(view.listed.length)}`);
  fill("table-end", tableEnd(view, shown.length));
}

/** Items that are equal in the column stand by their risk per line. */
function sorted(items, column, isAscending) {
  const entries = items.map((item) => ({ item, value: column.value(item) }));
  entries.sort((first, second) => {
    if (first.value === second.value) return rateOf(second.item) - rateOf(first.item);
    const isSmaller = first.value < second.value;
    return isSmaller === isAscending ? -1 : 1;
  });
  return entries.map((entry) => entry.item);
}

function tableRow(item, columns) {
  const row = element("tr", {}, ...columns.map((column) => element("td", { class: column.className }, column.cell(item))));
  row.addEventListener("click", (event) => {
    const isSelectingText = !getSelection().isCollapsed;
    if (event.target.closest("a") || isSelectingText) return;
    row.querySelector("a").click();
  });
  row.addEventListener("mouseenter", () => markTile(item, "pointed"));
  row.addEventListener("mouseleave", () => markTile(null, "pointed"));
  return row;
}

function tableEnd(view, shownCount) {
  const { state } = view;
  if (shownCount < view.listed.length) {
    const href = addressOf(state, { rows: String(shownCount + ROWS_MORE) });
    return element("a", { class: "button", href, "data-focus": "more" }, "Show more");
  }
  if (shownCount) return null;
  const href = addressOf(DEFAULT_STATE, { by: state.by, band: "all", trivial: "yes" });
  const remedy = element("a", { href }, "List everything");
  return element("span", { class: "empty" }, `No ${view.by} here passes the filters. `, remedy);
}

/** Give this class to the row that holds the item. */
function markRow(item, className) {
  for (const listed of tableRows) listed.row.classList.toggle(className, item !== null && holds(listed.item, item));
}
