// Using the page by keyboard. The map is one stop for Tab, and the arrow keys move within it.

const DIRECTIONS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

function listenToKeys() {
  byId("map").addEventListener("keydown", moveInMap);
  byId("map").addEventListener("focusin", (event) => {
    for (const { link } of tiles) link.tabIndex = link === event.target ? 0 : -1;
  });
  document.addEventListener("keydown", (event) => {
    if (event.target === byId("search") || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "/") {
      event.preventDefault();
      byId("search").focus();
    }
    if (event.key === "Escape") stepBack();
  });
}

/** Close the details that are held, or else go up to the place around this one. */
function stepBack() {
  const link = byId("close") ?? [...byId("trail").querySelectorAll("a")].at(-1);
  link?.click();
}

function moveInMap(event) {
  const direction = DIRECTIONS[event.key];
  const current = tiles.find((tile) => tile.link === event.target);
  if (!direction || !current || event.altKey || event.metaKey) return;
  event.preventDefault();
  let nearest = current;
  let leastDistance = Infinity;
  for (const tile of tiles) {
    const distance = distanceAhead(current.box, tile.box, direction);
    if (distance < leastDistance) {
      nearest = tile;
      leastDistance = distance;
    }
  }
  nearest.link.focus();
}

/** Measure from the middle of the edge by which one leaves a box. Only boxes beyond that edge can be reached. */
function distanceAhead(from, to, direction) {
  const exitX = from.x + (from.width * (1 + direction.x)) / 2;
  const exitY = from.y + (from.height * (1 + direction.y)) / 2;
  const entryX = to.x + (to.width * (1 - direction.x)) / 2;
  const entryY = to.y + (to.height * (1 - direction.y)) / 2;
  const ahead = (entryX - exitX) * direction.x + (entryY - exitY) * direction.y;
  if (from === to || ahead < -0.01) return Infinity;
  const gapX = Math.max(to.x - exitX, exitX - to.x - to.width, 0);
  const gapY = Math.max(to.y - exitY, exitY - to.y - to.height, 0);
  return Math.hypot(gapX, gapY);
}

let openerOfDetails = ""; // This is the `data-focus` of the link that brought up the details that are held.

/** Drawing replaces the links, so give the focus to the new one that stands for the same thing, or to one nearby. */
function keepingFocus(draw) {
  const focused = document.activeElement;
  const part = focused.closest("#map-card, #details, #table-card");
  draw();
  if (focused.isConnected && focused !== byId("details")) return;
  const isHolding = byId("close") !== null;
  const wasInDetails = part === byId("details");
  const focusName = wasInDetails && !isHolding ? openerOfDetails : focused.dataset.focus;
  if (!wasInDetails) openerOfDetails = isHolding ? focusName : "";
  const successor = [...document.querySelectorAll("[data-focus]")].find((link) => link.dataset.focus === focusName);
  const nearby = wasInDetails ? part : part?.querySelector("#map a, #ranking td a");
  (successor ?? nearby ?? byId("trail")).focus({ preventScroll: true });
}
