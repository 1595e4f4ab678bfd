// The chart of the fixes met against the lines read, with a curve for each order of reading.

const CHART = { height: 320, left: 48, right: 20, top: 10, bottom: 42 };
const TICKS = [0, 0.2, 0.4, 0.6, 0.8, 1];
const BUDGET = 0.2; // The key tells what each order meets in this share of the lines.

function drawCurves() {
  byId("charts").hidden = false;
  byId("effort").hidden = false;
  fill("curves-title", data.curves.title);
  fill("curves-note", data.curves.note, ` The figures in the key are for ${percent(BUDGET)} of the lines.`);
  const width = byId("curves").clientWidth;
  const x = (shareOfLines) => CHART.left + shareOfLines * (width - CHART.left - CHART.right);
  const y = (shareOfFixes) => CHART.top + (1 - shareOfFixes) * (CHART.height - CHART.top - CHART.bottom);
  const line = (className, x1, y1, x2, y2) =>
    svgElement("line", { class: className, x1: x(x1), y1: y(y1), x2: x(x2), y2: y(y2) });
  const text = (content, attributes) => svgElement("text", { "text-anchor": "middle", ...attributes }, content);

  const axes = TICKS.flatMap((tick) => [
    line("grid", 0, tick, 1, tick),
    text(percent(tick), { x: x(tick), y: y(0) + 18 }),
    text(percent(tick), { x: x(0) - 6, y: y(tick) + 4, "text-anchor": "end" }),
  ]);
  const curves = Object.entries(data.curves.heights).map(([name, heights], index) => {
    const points = heights.map((height, step) => `${x(step / (heights.length - 1))},${y(height)}`);
    return svgElement(
      "polyline",
      { class: `series-${index}`, points: points.join(" ") },
      svgElement("title", {}, name),
    );
  });
  const chart = svgElement(
    "svg",
    { width, height: CHART.height, role: "img", "aria-label": data.curves.title },
    ...axes,
    line("guide", 0, 0, 1, 1),
    line("guide", BUDGET, 0, BUDGET, 1),
    ...curves.toReversed(), // Ours is the first, and lies on top.
    text("lines read", { x: x(0.5), y: CHART.height - 4 }),
    text("fixes met", { x: x(0) + 6, y: y(1) + 16, "text-anchor": "start" }),
  );
  fill("curves", chart);
  fill("curves-key", ...Object.entries(data.curves.heights).map(curveKey));
}

function curveKey([name, heights], index) {
  const met = heights[Math.round(BUDGET * (heights.length - 1))];
  return element("li", { class: `series-${index}` }, element("i"), `${name} `, element("b", {}, percent(met)));
}
