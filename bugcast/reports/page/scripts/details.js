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
  if (!group.loc) return [element("h2", {}, group.name), quiet(`This page has no code in such a ${group.level}.`)];
  const mapLevels = [view.mapLevel, levelBelow(view.mapLevel)].filter(Boolean);
  const hotLists = mapLevels.flatMap((level) => hotList(view, itemsAt(level, group.files)));
  const lists = [...hotLists, ...findingList(view, group)];
  if (group === everything) return lists;
  const shares = quiet(`This ${group.level} has ${sharesOf([group])}.`);
  return [element("h2", {}, breakable(group.name)), shares, figuresOf(group), ...lists];
}

function aboutCode(view, item) {
  const reasons = sentencesAt(item.reasons);
  const owner = (item.file ?? item).owner;
  return [
    element("h2", {}, badge(item.band), " ", breakable(item.name)),
    element("p", { class: "quiet location" }, breakable(locationOf(item))),
    owner ? quiet(`Owner: ${owner}`) : null,
    figuresOf(item),
    ...findingsInFull(item),
    ...section("What changed", sentencesAt(item.change)),
    ...section("What the tests ran", sentencesAt(item.coverage)),
    ...section("Why", reasons.length ? reasons : ["nothing in its history or shape stands out"]),
    ...(item.level === "file" ? hotList(view, item.methods) : []),
    linkToFile(view, item.file ?? item),
  ];
}

function section(title, sentences) {
  return sentences.length ? [element("h3", {}, title), element("ul", {}, ...listItems(sentences))] : [];
}

function linkToFile({ state }, file) {
  if (state.file === file.path) return null;
  const place = { package: file.package, file: file.path };
  if (state.module) place.module = file.module;
  if (state.owner) place.owner = file.owner;
  const href = addressOfPlace(state, place);
  return element("p", {}, element("a", { class: "button", href }, `Open ${file.name} in the map`));
}

function figuresOf(item) {
  const figure = (value, meaning) => element("div", {}, element("b", {}, value), quiet(meaning));
  return element(
    "div",
    { class: "figures" },
    figure(fixCount(item.risk), "fixes expected"),
    pageHas("came") ? figure(fixCount(item.came), "came") : null,
    pageHas("changed") ? figure(fixCount(item.changed), "in changed code") : null,
    pageHas("untested") ? figure(fixCount(item.untested), "untested") : null,
    figure(whole(item.loc), item.loc === 1 ? "line" : "lines"),
    figure(times(timesTheAverage(item)), "the average"),
  );
}

function hotFigures(item) {
  if (FOCUS.figure === "risk") return `risk ${fixCount(item.risk)}, ${times(timesTheAverage(item))}`;
  return `${fixCount(item[FOCUS.figure])} of ${fixCount(item.risk)}`;
}

/** Name the hottest of these items, each with a bar for its risk. */
function hotList({ state }, items) {
  const hot = hottest(items, MOST_HOT_ITEMS);
  if (!hot.length) return [];
  const mostRisk = Math.max(...hot.map((item) => item[FOCUS.figure]));
  const entries = hot.map((item) => {
    const link = element("a", { href: addressOfItem(state, item), title: item.name }, breakable(shortName(item)));
    const figures = element("span", { class: "quiet" }, hotFigures(item));
    const bar = element("i", { class: heatClass(item), style: `width:${(100 * item[FOCUS.figure]) / mostRisk}%` });
    return element("li", {}, link, figures, bar);
  });
  return [
    element("h3", {}, `Hottest ${hot[0].level}s `, element("span", { class: "quiet" }, FOCUS.order)),
    element("ol", { class: "hot" }, ...entries),
  ];
}
