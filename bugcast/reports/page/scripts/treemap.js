// Dividing a box among items so that each tile is nearly square: the squarified treemap of Bruls, Huizing and van Wijk.

/** Give each item a box { x, y, width, height } whose area goes by its lines. The largest is at the top left. */
function layOut(items, box) {
  const largestFirst = items.toSorted((first, second) => second.loc - first.loc);
  const areaOfLine = (box.width * box.height) / sum(items, "loc");
  const areas = largestFirst.map((item) => item.loc * areaOfLine);
  const boxes = [];
  const free = { ...box };
  while (boxes.length < areas.length) {
    const strip = nextStrip(areas, boxes.length, Math.min(free.width, free.height));
    boxes.push(...cutStrip(strip, free));
  }
  return largestFirst.map((item, index) => ({ item, box: boxes[index] }));
}

/** Take areas from `start` on, for as long as each one more makes the strip's worst tile squarer. */
function nextStrip(areas, start, length) {
  let end = start;
  let stripArea = 0;
  let worstRatio = Infinity;
  while (end < areas.length) {
    const thickness = (stripArea + areas[end]) / length;
    const ratio = Math.max(areas[start] / thickness ** 2, thickness ** 2 / areas[end]);
    if (ratio > worstRatio) break;
    worstRatio = ratio;
    stripArea += areas[end];
    end += 1;
  }
  return areas.slice(start, end);
}

/** Cut a strip off the free box, along its shorter side, and return the boxes of the strip's tiles. */
function cutStrip(areas, free) {
  const stripArea = areas.reduce((total, area) => total + area, 0);
  const isColumn = free.width >= free.height;
  const thickness = stripArea / (isColumn ? free.height : free.width);
  const boxes = [];
  let offset = 0;
  for (const area of areas) {
    const length = area / thickness;
    if (isColumn) boxes.push({ x: free.x, y: free.y + offset, width: thickness, height: length });
    else boxes.push({ x: free.x + offset, y: free.y, width: length, height: thickness });
    offset += length;
  }
  if (isColumn) {
    free.x += thickness;
    free.width -= thickness;
  } else {
    free.y += thickness;
    free.height -= thickness;
  }
  return boxes;
}
