// Working out what a state shows: the place that is open, the items of the table, and the levels of the map.

const levelBelow = (level) => LEVELS.find((lower) => DEPTHS[lower] === DEPTHS[level] + 1);

function viewOf(state) {
  const openLevels = PLACE_LEVELS.filter((level) => state[level]);
  const innermost = openLevels.at(-1);
  const files = allFiles.filter((file) => openLevels.every((level) => isIn(file, level, state[level])));
  const levels = LEVELS.filter((level) => !innermost || DEPTHS[level] > DEPTHS[innermost]);
  const by = levels.includes(state.by) ? state.by : levelBelow(innermost);
  return {
    state,
    openLevels,
    files,
    place: placeOf(state, innermost, files),
    levels, // The table can list these.
    by,
    mapLevel: mapLevelOf(state, innermost, files),
    listed: filtered(itemsAt(by, files), state),
    isFiltered: isNarrowed(state) || hidesUnchanged(state),
    held: itemWithId(state.show),
  };
}

const isIn = (file, level, name) => (level === "file" ? file.path : file[level]) === name;

function placeOf(state, innermost, files) {
  if (!innermost) return everything;
  if (innermost === "file" && files[0]?.loc > 0) return files[0];
  return groupOf(innermost, state[innermost], files);
}

function mapLevelOf(state, innermost, files) {
  if (innermost) return firstDividedLevel(levelBelow(innermost), files);
  return state.map || firstDividedLevel(LEVELS[0], files);
}

/** Go down from this level to the first that has several items, so that the map is never one large box. */
function firstDividedLevel(topLevel, files) {
  let level = topLevel;
  while (level !== "method" && !isWellDivided(level, files)) level = levelBelow(level);
  return level;
}

/** A build with one large module and a few tiny ones says more by package. */
function isWellDivided(level, files) {
  const items = itemsAt(level, files);
  if (level !== "module") return items.length > 1;
  const mostLines = 0.75 * sum(files, "loc");
  return items.every((module) => module.loc < mostLines);
}

function filtered(items, state) {
  const terms = searchTerms(state.search);
  const listsTrivial = state.trivial === "yes" || terms.length > 0;
  return items
    .filter((item) => listsTrivial || !item.trivial)
    .filter((item) => passesChange(item, state) && passesBand(item, state))
    .filter((item) => terms.length === 0 || matches(item, terms));
}

/** Return the files that the table lists, or that put their methods or their groups into it. */
function filesThatPass({ by, files, listed, state }) {
  if (!GROUP_LEVELS.includes(by)) return listed.flatMap(filesOf);
  return files.filter((file) => filtered([groupOf(by, file[by], [file])], state).length > 0);
}

const isNarrowed = (state) => state.band !== "all" || searchTerms(state.search).length > 0;
const hidesUnchanged = (state) => pageHas("changed") && state.unchanged === "no";

function passesChange(item, state) {
  if (!hidesUnchanged(state)) return true;
  return isGroup(item) ? item.files.some((file) => passesChange(file, state)) : item.change.length > 0;
}

/** A group has no band of its own. It passes if one of its methods does. */
function passesBand(item, state) {
  if (state.band === "all") return true;
  if (!isGroup(item)) return BANDS.indexOf(item.band) >= BANDS.indexOf(state.band);
  return itemsAt("method", item.files).some((method) => passesChange(method, state) && passesBand(method, state));
}
