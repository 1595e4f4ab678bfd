// The panel beside the map. It tells of the file or method that was clicked, or else of the place that is open.

const MOST_HOT_ITEMS = 4;

function drawDetails(view) {
  const item = view.held ?? view.place;
  const close = element("a", { id: "close", class: "button", href: addressOf(view.state, { show: "" }) }, "Close");
  fill("details", view.held ? close : null, ...(isGroup(item) ? aboutGroup(view, item) : aboutCode(view, item)));
  byId("details").classList.toggle("held", view.held !== null);
  byId("details").scrollTop = 0;
}

function aboutGroup(view, group) {
  if (!group.files.length) return [element("h2", {}, group.name), quiet(`This page has no such ${group.level}.`)];
  const mapLevels = [view.mapLevel, levelBelow(view.mapLevel)].filter(Boolean);
  const hotLists = mapLevels.flatMap((level) => hotList(view, itemsAt(level, group.files)));
  const lists = [...hotLists, ...findingList(view, group)];
  if (group === everything) return lists;
  const shares = `${percent(share(group.loc, everything.loc))} of the lines, ${percent(share(group.risk, everything.risk))} of the risk`;
  return [element("h2", {}, breakable(group.name)), quiet(`This ${group.level} has ${shares}.`), figuresOf(group), ...lists];
}

function aboutCode(view, item) {
  const reasons = reasonsOf(item);
  return [
    element("h2", {}, badge(item.band), " ", breakable(item.name)),
    element("p", { class: "quiet location" }, breakable(locationOf(item))),
    item.file?.owner || item.owner ? quiet(`Owner: ${(item.file ?? item).owner}`) : null,
    figuresOf(item),
    ...findingsInFull(item),
    element("h3", {}, "Why"),
    reasons.length ? element("ul", {}, ...listItems(reasons)) : quiet("Nothing in its history or shape stands out."),
    ...(item.level === "file" ? hotList(view, item.methods) : []),
    linkToFile(view, item.file ?? item),
  ];
}

function linkToFile({ state }, file) {
  if (state.file === file.path) return null;
  const ownerOrModule = state.owner ? { owner: file.owner } : { module: state.module && file.module };
  const href = addressOfPlace(state, { ...ownerOrModule, package: file.package, file: file.path });
  return element("p", {}, element("a", { class: "button", href }, `Open ${file.name} in the map`));
}

function figuresOf(item) {
  const figure = (value, meaning) => element("div", {}, element("b", {}, value), quiet(meaning));
  return element(
    "div",
    { class: "figures" },
    figure(fixCount(item.risk), "fixes expected"),
    "came" in item ? figure(fixCount(item.came), "came") : null,
    figure(whole(item.loc), item.loc === 1 ? "line" : "lines"),
    figure(times(timesTheAverage(item)), "the average"),
  );
}

/** Name the hottest of these items, each with a bar for its risk. */
function hotList({ state }, items) {
  const hot = hottest(items, MOST_HOT_ITEMS);
  if (!hot.length) return [];
  const mostRisk = Math.max(...hot.map((item) => item.risk));
  const entries = hot.map((item) => {
    const link = element("a", { href: addressOfItem(state, item), title: item.name }, breakable(shortName(item)));
    const figures = element("span", { class: "quiet" }, `risk ${fixCount(item.risk)}, ${times(timesTheAverage(item))}`);
    const bar = element("i", { class: `heat-${heatOf(item)}`, style: `width:${(100 * item.risk) / mostRisk}%` });
    return element("li", {}, link, figures, bar);
  });
  return [
    element("h3", {}, `Hottest ${hot[0].level}s `, element("span", { class: "quiet" }, "by risk beyond their size")),
    element("ol", { class: "hot" }, ...entries),
  ];
}
