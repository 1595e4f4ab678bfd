// What makes code hot on this page: its risk, the risk in code that has changed, or the risk that no test runs.

const STANDS_OUT = 1.25; // Code stands out at this many times the usual risk per line.
const LEAST_SHARE_OF_THE_HOTTEST = 0.1; // With less than this, an item is not worth naming beside the hottest.

const FOCUS = {
  risk: { figure: "risk", name: "risk", order: "by risk beyond their size" },
  changed: { figure: "changed", name: "risk in changed code", order: "by risk in changed code" },
  untested: { figure: "untested", name: "untested risk", order: "by untested risk" },
}[data.focus];

// The colours go by a figure per line, against its usual value. Changed code is told from the rest by fading instead.
const COLOUR =
  FOCUS.figure === "untested"
    ? { ...FOCUS, usualRate: share(everything.untested, everything.loc), usualName: "this page's average" }
    : { figure: "risk", name: "risk", usualRate: data.code.mean_rate, usualName: "the average" };

const heatOf = (item) => share(share(item[COLOUR.figure], item.loc), COLOUR.usualRate);

/** Return the few items that deserve to be named. */
function hottest(items, most) {
  if (FOCUS.figure !== "risk") {
    const withSome = items.filter((item) => item[FOCUS.figure] > 0);
    return withSome.sort((first, second) => second[FOCUS.figure] - first[FOCUS.figure]).slice(0, most);
  }
  // The most risk would name the largest items, and the most risk per line the tiniest. The excess needs both.
  const usualRate = share(sum(items, "risk"), sum(items, "loc"));
  const excess = (item) => item.risk - usualRate * item.loc;
  const aboveUsual = items.filter((item) => rateOf(item) > 1.05 * usualRate);
  const hot = aboveUsual.sort((first, second) => excess(second) - excess(first)).slice(0, most);
  return hot.filter((item) => excess(item) >= LEAST_SHARE_OF_THE_HOTTEST * excess(hot[0]));
}
