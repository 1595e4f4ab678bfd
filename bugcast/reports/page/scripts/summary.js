// The top and the foot of the page: what it covers, and its message in one sentence and a few figures.

const WARNINGS_AT_FIRST = 2;
const MOST_NAMED_IN_HEADLINE = 3;

function drawHeader() {
  document.title = data.title;
  fill("title", data.title);
  fill("lead", data.lead);
  if (data.scope) fill("scope", data.scope);
  if (data.warnings.length) drawWarnings();
  fill("notes", ...data.notes.map((note) => element("p", {}, note)));
}

function drawWarnings() {
  const warnings = data.warnings.map((warning) => element("p", {}, warning));
  const rest = warnings.slice(WARNINGS_AT_FIRST);
  const folded = element("details", {}, element("summary", {}, count(rest.length, "more warning")), ...rest);
  fill("warnings", ...warnings.slice(0, WARNINGS_AT_FIRST), rest.length ? folded : null);
}

function drawSummary() {
  const expected = keyFigure(fixCount(everything.risk), "bug fixes expected", "in the next 12 months");
  fill("summary", headline(), expected, highMethodsFigure(), findingsFigure());
}

/** Write "40% of the risk in 10% of the lines". */
function sharesOf(items) {
  const shareOf = (figure) => percent(share(sum(items, figure), everything[figure]));
  return `${shareOf("risk")} of the risk in ${shareOf("loc")} of the lines`;
}

function highMethodsFigure() {
  const methods = methodsInBand(everything, "high");
  const href = addressOf(DEFAULT_STATE, { by: "method", band: "high" });
  const link = element("a", { href }, methods.length === 1 ? "high method" : "high methods");
  link.addEventListener("click", () => byId("table-card").scrollIntoView());
  return keyFigure(whole(methods.length), link, methods.length ? sharesOf(methods) : `of ${whole(allMethods.length)}`);
}

function findingsFigure() {
  if (!data.audit?.fixes) return null;
  const meaning = allFindings.length === 1 ? "finding" : "findings";
  return keyFigure(whole(allFindings.length), meaning, `from ${count(data.audit.fixes, "past fix", "past fixes")}`);
}

function keyFigure(figure, meaning, detail) {
  return element("div", { class: "card key-figure" }, element("b", {}, figure), element("p", {}, meaning), quiet(detail));
}

/** Name the hottest items of the highest level at which some stand out. */
function headline() {
  const sentence = (...parts) => element("p", { id: "headline", class: "card" }, element("span", {}, ...parts));
  for (let level = viewOf(DEFAULT_STATE).mapLevel; level; level = levelBelow(level)) {
    const hot = hottest(itemsAt(level, allFiles), MOST_NAMED_IN_HEADLINE);
    if (share(sum(hot, "risk"), sum(hot, "loc")) <= STANDS_OUT * rateOf(everything)) continue;
    const parts = new Intl.ListFormat("en-GB").formatToParts(hot.map(shortName));
    const names = parts.map((part) => (part.type === "element" ? element("b", {}, part.value) : part.value));
    if (hot.length === 1) return sentence(`The ${level} `, ...names, ` holds ${sharesOf(hot)}.`);
    return sentence(`The ${level}s `, ...names, ` hold ${sharesOf(hot)}.`);
  }
  return sentence("The risk is spread evenly: nothing here stands out.");
}
