// The page's whole state is in its address, after the "#". So reload, Back and a copied link all give the same view.

const ROWS_AT_FIRST = 25;

// The address names only what differs from these. They are all text, as in the address.
const DEFAULT_STATE = {
  module: "", // These four name the place that is open.
  owner: "",
  package: "",
  file: "",
  map: GROUP_LEVELS.includes(data.start.by) ? data.start.by : "", // With none, the map chooses its top level.
  by: data.start.by,
  band: data.start.band ?? "all",
  search: "",
  trivial: data.start.trivial ? "yes" : "no",
  unchanged: "no", // This matters only with --since.
  sort: data.start.sort,
  reversed: "no",
  rows: String(data.start.top ?? ROWS_AT_FIRST),
  show: "", // This is the id of the file or method whose details are held.
};

const PLACE_LEVELS = ["module", "owner", "package", "file"];

function isValid(key, value) {
  if (key === "by") return LEVELS.includes(value);
  if (key === "map") return GROUP_LEVELS.includes(value);
  if (key === "band") return ["all", "medium", "high"].includes(value);
  if (["trivial", "unchanged", "reversed"].includes(key)) return ["yes", "no"].includes(value);
  if (key === "rows") return /^[1-9]\d*$/.test(value);
  return Object.hasOwn(DEFAULT_STATE, key);
}

function readState() {
  const given = [...new URLSearchParams(location.hash.slice(1))].filter(([key, value]) => isValid(key, value));
  return { ...DEFAULT_STATE, ...Object.fromEntries(given) };
}

/** Return the address of this state with some changes. */
function addressOf(state, changes) {
  const differences = Object.entries({ ...state, ...changes }).filter(([key, value]) => value !== DEFAULT_STATE[key]);
  const encoded = String(new URLSearchParams(differences)).replaceAll("%2F", "/").replaceAll("%3A", ":");
  // An address that ends in a bare "#" would scroll the page to its top.
  return `#${encoded || `by=${DEFAULT_STATE.by}`}`;
}

/** Return the address of another place, which is given as in { module: "core" }. The filters stay. */
function addressOfPlace(state, place) {
  const noPlace = Object.fromEntries(PLACE_LEVELS.map((level) => [level, ""]));
  return addressOf(state, { ...noPlace, ...place, show: "", rows: DEFAULT_STATE.rows });
}

const placeIn = (state) => Object.fromEntries(PLACE_LEVELS.map((level) => [level, state[level]]));

/** A link to a group opens it, within the group around it if there is one. A file or a method shows its details. */
function addressOfItem(state, item, groupAround = null) {
  if (!isGroup(item)) return addressOf(state, { show: item.id });
  const around = groupAround ? { [groupAround.level]: groupAround.name } : {};
  return addressOfPlace(state, { ...placeIn(state), ...around, [item.level]: item.name });
}
