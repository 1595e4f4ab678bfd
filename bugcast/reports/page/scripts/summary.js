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
  const when = pageHas("before") ? `in a year; it was ${fixCount(everything.before)}` : "in the next 12 months";
  const expected = keyFigure(fixCount(everything.risk), "bug fixes expected", when);
  const keyFigures = [expected, highMethodsFigure(), coverageFigure(), findingsFigure()];
  fill("summary", headline(), element("div", { id: "key-figures" }, ...keyFigures));
}

const percentOfAll = (items, figure) => percent(share(sum(items, figure), everything[figure]));

/** Write "40% of the risk in 10% of the lines". */
const sharesOf = (items) => `${percentOfAll(items, "risk")} of the risk in ${percentOfAll(items, "loc")} of the lines`;

function highMethodsFigure() {
  const methods = allMethods.filter((method) => passesChange(method, DEFAULT_STATE));
  const high = methods.filter((method) => method.band === "high");
  const href = addressOf(DEFAULT_STATE, { by: "method", band: "high" });
  const link = element("a", { href }, high.length === 1 ? "high method" : "high methods");
  link.addEventListener("click", () => byId("table-card").scrollIntoView());
  let detail = high.length ? sharesOf(high) : `of ${whole(methods.length)}`;
  if (pageHas("changed")) detail = `of the ${whole(methods.length)} that changed`;
  return keyFigure(whole(high.length), link, detail);
}

function coverageFigure() {
  if (!data.coverage) return null;
  const ofTheRisk = (risk) => percent(share(risk, everything.risk));
  const unmeasured = data.coverage.unmeasured_risk;
  const detail = unmeasured ? `${ofTheRisk(unmeasured)} was not measured` : "no test ran that code";
  return keyFigure(ofTheRisk(data.coverage.untested_risk), "of the risk is untested", detail);
}

function findingsFigure() {
  if (!data.audit?.fixes) return null;
  const meaning = allFindings.length === 1 ? "finding" : "findings";
  return keyFigure(whole(allFindings.length), meaning, `from ${count(data.audit.fixes, "past fix", "past fixes")}`);
}

function keyFigure(figure, meaning, detail) {
  return element(
    "div",
    { class: "card key-figure" },
    element("b", {}, figure),
    element("p", {}, meaning),
    quiet(detail),
  );
}

function headline() {
  const hot = itemsForHeadline();
  const sentence = (...parts) => element("p", { id: "headline", class: "card" }, element("span", {}, ...parts));
  if (!hot.length)
    return sentence(FOCUS.figure === "risk" ? "The risk is spread evenly." : `There is no ${FOCUS.name}.`);
  const parts = new Intl.ListFormat("en-GB").formatToParts(hot.map(shortName));
  const names = parts.map((part) => (part.type === "element" ? element("b", {}, part.value) : part.value));
  const shares = FOCUS.figure === "risk" ? sharesOf(hot) : `${percentOfAll(hot, FOCUS.figure)} of the ${FOCUS.name}`;
  if (hot.length === 1) return sentence(`The ${hot[0].level} `, ...names, ` holds ${shares}.`);
  return sentence(`The ${hot[0].level}s `, ...names, ` hold ${shares}.`);
}

/** Return the hottest items of the highest level at which some stand out. */
function itemsForHeadline() {
  for (let level = viewOf(DEFAULT_STATE).mapLevel; level; level = levelBelow(level)) {
    const hot = hottest(itemsAt(level, allFiles), MOST_NAMED_IN_HEADLINE);
    const standsOut = share(sum(hot, "risk"), sum(hot, "loc")) > STANDS_OUT * rateOf(everything);
    if (standsOut || FOCUS.figure !== "risk") return hot;
  }
  return [];
}
