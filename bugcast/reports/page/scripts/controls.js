// The controls of the map and the table. They hold no state of their own: each drawing sets them from the address.

const BAND_CHOICES = { all: "All bands", medium: "Medium and high", high: "High" };
const CHECKBOXES = ["trivial", "unchanged"];

function drawControls(view) {
  const { state } = view;
  const choice = (key, value, title, isCurrent) => {
    const href = addressOf(state, { [key]: value, rows: DEFAULT_STATE.rows });
    return element("a", { href, "aria-current": isCurrent ? "true" : null, "data-focus": `${key} ${value}` }, title);
  };
  const levelChoice = (level) => {
    const link = choice("by", level, `${capitalized(level)}s`, level === view.by);
    // A module has no modules in it, so that choice leads out of it.
    if (!view.levels.includes(level)) link.href = addressOfPlace({ ...state, by: level }, {});
    return link;
  };
  const mapChoice = (level) => choice("map", level, `${capitalized(level)}s`, level === view.mapLevel);
  const bandChoice = (band) => choice("band", band, BAND_CHOICES[band], band === state.band);
  fill("map-levels", ...GROUP_LEVELS.map(mapChoice));
  byId("map-levels").hidden = view.place !== everything || GROUP_LEVELS.length === 1;
  fill("levels", ...LEVELS.map(levelChoice));
  fill("bands", ...Object.keys(BAND_CHOICES).map(bandChoice));
  if (byId("search").value !== state.search) byId("search").value = state.search;
  for (const key of CHECKBOXES) byId(key).checked = state[key] === "yes";
  byId("unchanged-choice").hidden = !pageHas("changed");
}

/** `redraw` is called after the address has changed. */
function listenToControls(redraw) {
  byId("controls").addEventListener("submit", (event) => event.preventDefault());
  for (const key of CHECKBOXES) {
    byId(key).addEventListener("change", (event) => {
      history.pushState(null, "", addressOf(readState(), { [key]: event.target.checked ? "yes" : "no" }));
      redraw();
    });
  }
  byId("search").addEventListener("input", (event) => {
    const state = readState();
    const search = event.target.value;
    const by = namesAMethod(search) && !namesAMethod(state.search) ? "method" : state.by;
    const address = addressOf(state, { search, by, rows: DEFAULT_STATE.rows });
    // All the keys of one search are one step for Back.
    if (history.state?.isSearch) history.replaceState({ isSearch: true }, "", address);
    else history.pushState({ isSearch: true }, "", address);
    redraw();
  });
}
