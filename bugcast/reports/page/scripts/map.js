// The map. It has two levels: a frame for each item, such as a module, around a tile for each of its parts.

// A tile's colour goes by how many of these steps its heat has reached.
const HEAT_STEPS = [0.5, 0.75, 1, 1.25, 1.75, 2.5, 4];

const HEADING_HEIGHT = 20;
const FRAME_GAP = 2;
const LEAST_FRAME = { width: 70, height: 56 }; // A smaller item is one plain tile.
const LABEL_PADDING = 4;

const heatClass = (item) => `heat-${HEAT_STEPS.filter((step) => heatOf(item) >= step).length}`;

const drawnItems = (level, files) => itemsAt(level, files).filter((item) => item.loc > 0);

let tiles = []; // Each has the `item` that it stands for, its `box` and its `link`.

function drawMap(view) {
  const map = byId("map");
  const wholeBox = { x: 0, y: 0, width: map.clientWidth, height: map.clientHeight };
  const items = drawnItems(view.mapLevel, view.files);
  // Each item keeps a gap around it, but none is wanted at the map's own edge.
  const placed = layOut(items, inset(wholeBox, -FRAME_GAP));
  tiles = placed.flatMap(({ item, box }) => tilesOf(view, item, inset(box, FRAME_GAP)));
  map.replaceChildren(...tiles.map((tile) => tile.link));
  if (!tiles.length) map.append(element("p", { class: "empty" }, "There is nothing to draw here."));
  if (view.isFiltered) dimUnlisted(view);
  tiles[0]?.link.setAttribute("tabindex", "0");
  drawTrail(view);
  drawMapKey(view);
}

function inset(box, gap) {
  const width = Math.max(box.width - 2 * gap, 1);
  const height = Math.max(box.height - 2 * gap, 1);
  return { x: box.x + gap, y: box.y + gap, width, height };
}

function tilesOf(view, item, box) {
  const hasRoom = box.width >= LEAST_FRAME.width && box.height >= LEAST_FRAME.height;
  const parts = hasRoom && item.level !== "method" ? drawnItems(levelBelow(item.level), filesOf(item)) : [];
  if (!parts.length) return [plainTile(view, item, box, null)];
  const inside = { ...box, y: box.y + HEADING_HEIGHT, height: box.height - HEADING_HEIGHT };
  const partTiles = layOut(parts, inside).map((part) => plainTile(view, part.item, part.box, item));
  return [frameTile(view, item, { ...box, height: HEADING_HEIGHT }), ...partTiles];
}

function plainTile(view, item, box, around) {
  const width = box.width - 2 * LABEL_PADDING;
  const height = box.height - LABEL_PADDING;
  let label = fitted(tileName(item), width, height);
  // Scraps of names would clutter the map, so only a hot tile gets one.
  if (!label && heatOf(item) >= STANDS_OUT) label = cut(tileName(item), width, height);
  const link = tileLink(view, item, box, around, `tile ${heatClass(item)}`);
  link.append(label);
  return { item, box, link };
}

function frameTile(view, item, box) {
  const room = box.width - 3 * LABEL_PADDING;
  const name = fitted(tileName(item), room, LINE_HEIGHT, HEADING_FONT) || tileName(item);
  const figure = `  ${times(heatOf(item))}`;
  const hasRoomForFigure = widthOf(name + figure, HEADING_FONT) <= room;
  const link = tileLink(view, item, box, null, "frame");
  link.append(element("b", {}, name), hasRoomForFigure ? figure : "");
  return { item, box, link };
}

function tileLink(view, item, box, around, className) {
  const figures = `${fixCount(item.risk)} expected fixes in ${count(item.loc, "line")}`;
  const description = `${item.name}\n${figures}, ${times(timesTheAverage(item))} the average`;
  return element("a", {
    class: className,
    href: addressOfItem(view.state, item, around),
    title: description,
    "aria-label": description,
    "data-focus": `tile ${around?.id ?? ""} ${item.id}`,
    tabindex: "-1",
    style: `left:${box.x}px;top:${box.y}px;width:${box.width}px;height:${box.height}px`,
  });
}

/** Dim the tiles that have nothing which passes the filters. */
function dimUnlisted(view) {
  const listedMethods = new Set(filtered(itemsAt("method", view.files), view.state));
  const listedFiles = new Set(filesThatPass(view));
  for (const { item, link } of tiles) {
    const isListed =
      item.level === "method" ? listedMethods.has(item) : filesOf(item).some((file) => listedFiles.has(file));
    link.classList.toggle("dimmed", !isListed);
  }
}

/** Give this class to the smallest tile that holds the item, and to no other. */
function markTile(item, className) {
  const holders = item ? tiles.filter((tile) => holds(tile.item, item)) : [];
  for (const tile of tiles) tile.link.classList.toggle(className, tile === holders.at(-1));
}

/** The trail leads from the whole page to the place that is open. */
function drawTrail({ state, openLevels }) {
  const steps = [];
  const place = {};
  let name = data.name;
  for (const level of openLevels) {
    steps.push(element("a", { href: addressOfPlace(state, place) }, name), " › ");
    place[level] = state[level];
    name = level === "file" ? state.file.split("/").at(-1) : state[level];
  }
  fill("trail", ...steps, element("b", { "aria-current": "location" }, name));
}

function drawMapKey(view) {
  const swatches = [...HEAT_STEPS, Infinity].map((step, heat) => {
    const range = step === Infinity ? `${HEAT_STEPS.at(-1)}× or more` : `under ${step}×`;
    return element("i", { class: `heat-${heat}`, title: range });
  });
  const scale = element("span", { class: "scale" }, `${HEAT_STEPS[0]}×`, ...swatches, `${HEAT_STEPS.at(-1)}×`);
  const faded = view.isFiltered ? `Faded: ${isNarrowed(view.state) ? "filtered out" : "unchanged"}. ` : "";
  fill("map-key", `${faded}Size: lines. Colour: ${COLOUR.name} per line, in times ${COLOUR.usualName}`, scale);
}
