// The parts that only a backtest has: its verdict, the rankings with their intervals, and its dates.

function drawBacktest() {
  const { verdict, heading, sentences, rankings, dates } = data.backtest;
  byId("verdict").dataset.verdict = verdict;
  fill("verdict", element("h2", {}, heading), ...sentences.map((sentence) => element("p", {}, sentence)));
  if (rankings.length) drawRankings(data.backtest);
  if (dates.length) drawDates(data.backtest);
}

function drawRankings({ rankings, budgets }) {
  const headings = budgets.map((budget) => element("th", {}, `In ${percent(budget)} of the lines`));
  const mostShare = Math.max(...budgets, ...rankings.flatMap((ranking) => ranking.shares.map((met) => met.high)));
  const rows = rankings.map((ranking) => {
    const name = element("td", { class: "name" }, element("b", {}, ranking.name), quiet(ranking.description));
    const intervals = ranking.shares.map((met, index) => intervalCell(met, budgets[index], mostShare));
    return element("tr", { class: ranking.is_ours ? "ours" : null }, name, ...intervals);
  });
  fill(
    "rules",
    ...tableParts([element("th", { class: "name" }, "Ranking, and what it reads first"), ...headings], rows),
  );
  byId("rivals").hidden = false;
}

/** Draw a share as a dot on the bar of its interval. The dashed line is what reading at random would meet. */
function intervalCell(met, budget, mostShare) {
  const at = (part) => `${(100 * part) / mostShare}%`;
  const plot = element(
    "div",
    { class: "interval", "aria-hidden": "true" },
    element("i", { class: "chance", style: `left:${at(budget)}` }),
    element("i", { class: "range", style: `left:${at(met.low)};width:${at(met.high - met.low)}` }),
    element("i", { class: "dot", style: `left:${at(met.observed)}` }),
  );
  const range = element("span", { class: "quiet" }, ` ${percent(met.low)} to ${percent(met.high)}`);
  const figures = element("span", {}, element("b", {}, percent(met.observed)), range);
  return element("td", {}, element("div", { class: "share" }, figures, plot));
}

function drawDates({ dates, budgets, best_rival }) {
  const number = (tag, text) => element(tag, { class: "number" }, text);
  const headings = [element("th", {}, "Date"), ...["Lines", "Fixes"].map((title) => number("th", title))];
  if (best_rival) headings.push(number("th", "bugcast"), number("th", best_rival));
  const rows = dates.map((date) => {
    const cells = [
      element("td", {}, date.day, quiet(date.commit)),
      number("td", whole(date.lines)),
      number("td", whole(date.fixes)),
    ];
    if (best_rival)
      cells.push(...[date.ours, date.rival].map((met) => number("td", met === null ? "–" : percent(met))));
    return element("tr", {}, ...cells);
  });
  const shares = ` The shares are of those fixes, in ${percent(budgets.at(-1))} of the lines.`;
  fill("dates-note", "Each date is judged by the fixes of the year after it.", best_rival ? shares : null);
  fill("dates", ...tableParts(headings, rows));
  byId("charts").hidden = false;
  byId("by-date").hidden = false;
}
