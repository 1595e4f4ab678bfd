// The table, which lists the items of one level within the place that is open.

const ROWS_MORE = 100;

const classOf = (column) => (column.key === "name" ? "name" : "number");

let tableRows = []; // Each has the `item` that it lists, and its `row`.

function drawTable(view) {
  const { state } = view;
  const columns = columnsOf(view);
  const columnWithKey = (key) => columns.find((column) => column.key === key);
  const sortedBy = columnWithKey(state.sort) ?? columnWithKey(DEFAULT_STATE.sort);
  const isReversed = state.reversed === "yes";
  const isAscending = sortedBy.key === "name" ? !isReversed : isReversed;
  const shown = sorted(view.listed, sortedBy, isAscending).slice(0, Number(state.rows));

  const headings = columns.map((column) => {
    const isSorted = column === sortedBy;
    const href = addressOf(state, { sort: column.key, reversed: isSorted && !isReversed ? "yes" : "no" });
    const direction = isAscending ? "ascending" : "descending";
    const link = element("a", { href, "data-focus": `sort ${column.key}` }, column.title);
    return element("th", { class: classOf(column), "aria-sort": isSorted ? direction : null }, link);
  });
  tableRows = shown.map((item) => ({ item, row: tableRow(item, columns) }));
  const rows = tableRows.map(({ row }) => row);
  fill("ranking", ...tableParts(headings, rows));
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
  const cells = columns.map((column) => element("td", { class: classOf(column) }, column.cell(item)));
  const row = element("tr", {}, ...cells);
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
  const href = addressOf(DEFAULT_STATE, { by: state.by, band: "all", trivial: "yes", unchanged: "yes" });
  const remedy = element("a", { href }, "List everything");
  return element("span", { class: "empty" }, `No ${view.by} here passes the filters. `, remedy);
}

/** Give this class to the row that holds the item. */
function markRow(item, className) {
  for (const listed of tableRows) listed.row.classList.toggle(className, item !== null && holds(listed.item, item));
}
