"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const PAGE_ROWS = 50;
const CHART = { displayModeBar: false, responsive: true };
const FONT = { family: "system-ui, sans-serif", color: "#1f2328" };
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const whole = (number) => number.toLocaleString("en");
// A small risk gets more decimals, so that it never looks like none.
const neverZero = (value, decimals) => (value && !Number(value.toFixed(decimals)) ? value.toLocaleString("en", { maximumSignificantDigits: 1 }) : value.toFixed(decimals));
// Plotly reads some tags, links among them, in every label.
const label = (text) => text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

const list = (texts) => element("ul", "", ...texts.map((text) => element("li", "", text)));
const place = (item) => (item.line ? `${item.path}:${item.line}` : item.path);

/** Gives a function that draws the first so many of some rows, in the order of the heading last clicked. */
function sortable(table, columns, sortedBy) {
  let column = columns[sortedBy], descending = true, last;
  function draw(rows, most) {
    last = [rows, most];
    const order = (a, b) => (descending ? -1 : 1) * ((column.key(a) > column.key(b)) - (column.key(a) < column.key(b)));
    const headings = columns.map((each) => {
      const heading = element("th", each.number ? "number" : "", each.key ? element("button", "", each.title) : each.title);
      if (each === column) heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
      heading.onclick = each.key && (() => {
        [descending, column] = [each === column ? !descending : !each.alphabetic, each];
        draw(...last);
        table.querySelector("[aria-sort] button").focus();
      });
      return heading;
    });
    const cells = (row) => columns.map((each) => element("td", each.number ? "number" : "", each.show(row)));
    const body = [...rows].sort(order).slice(0, most).map((row) => element("tr", "", ...cells(row)));
    table.replaceChildren(element("thead", "", element("tr", "", ...headings)), element("tbody", "", ...body));
  }
  return draw;
}

const figure = (title, key, format) => ({ title, key, number: true, show: (row) => format(key(row)) });

function drawRanking() {
  const draw = sortable(byId("ranking"), [
    { title: "Band", key: (item) => ["low", "medium", "high"].indexOf(item.band), show: (item) => element("span", item.band, item.band) },
    figure("Per 1,000 lines", (item) => 1000 * item.rate, (value) => neverZero(value, 1)),
    figure("Risk", (item) => item.rate * item.loc, (value) => neverZero(value, 2)),
    ...(data.rules.length ? [figure("Fixes that came", (item) => item.fixes, (value) => value.toFixed(2))] : []),
    figure("Lines", (item) => item.loc, whole),
    { title: "Name", key: (item) => item.name, alphabetic: true, show: (item) => element("div", "", item.name, element("div", "place", place(item))) },
    { title: "Why", show: (item) => list(item.reasons) },
  ], 1);
  let most;
  function show(count) {
    const wanted = byId("filter").value.toLowerCase();
    const rows = data[`${byId("by").value}s`]
      .filter((item) => wanted || byId("trivial").checked || !item.trivial)
      .filter((item) => `${item.path} ${item.name}`.toLowerCase().includes(wanted));
    draw(rows, (most = count));
    byId("shown").textContent = `${whole(Math.min(most, rows.length))} of ${whole(rows.length)}`;
    byId("more").hidden = most >= rows.length;
  }
  byId("by").value = data.by;
  byId("trivial").checked = data.trivial;
  byId("by").onchange = byId("trivial").onchange = byId("filter").oninput = () => show(data.top ?? PAGE_ROWS);
  byId("more").onclick = () => show(most + 4 * PAGE_ROWS);
  show(data.top ?? PAGE_ROWS);
}

function drawRules() {
  const budget = (title, at) => ({
    title, number: true, key: (rule) => rule[at],
    show: (rule) => element("span", "", percent(rule[at]), element("span", "hint", ` ${rule[at + 1].map(percent).join(" to ")}`)),
  });
  const name = { title: "Ranking", key: (rule) => rule[0], alphabetic: true, show: (rule) => rule[0] };
  byId("rules").hidden = false;
  sortable(byId("rules"), [name, budget("In 5% of the lines", 1), budget("In 20%", 3)], 2)(data.rules, Infinity);
}

/** The folders, files and methods, each with its parent. A folder that holds only a folder is joined with it. */
function treeNodes() {
  const root = { name: "all", path: "", loc: 0, risk: 0, children: new Map() };
  for (const file of data.files) {
    let folder = root;
    for (const name of [...file.path.split("/").slice(0, -1), null]) {
      folder.loc += file.loc;
      folder.risk += file.loc * file.rate;
      if (name === null) break;
      if (!folder.children.has(name)) folder.children.set(name, { name, path: `${folder.path}${name}/`, loc: 0, risk: 0, children: new Map() });
      folder = folder.children.get(name);
    }
    folder.children.set(file, Object.assign(file, { children: new Map() }));
  }
  for (const method of data.methods) data.files[method.file].children.set(method, method);
  const nodes = [{ item: root, name: root.name, id: "0", children: [] }];
  for (const parent of nodes) {
    for (let item of parent.item.children?.values() ?? []) {
      const names = [item.line ? item.name.replace(parent.name.slice(0, -"java".length), "").split("(")[0] : item.name];
      while (!item.band && item.children.size === 1 && ![...item.children.values()][0].band) {
        [item] = item.children.values();
        names.push(item.name);
      }
      const name = (names.length > 3 ? [names[0], "\u2026", names.at(-1)] : names).join("/");
      nodes.push({ item, name, id: String(nodes.length), parent, children: [] });
      parent.children.push(nodes.at(-1));
    }
  }
  return nodes;
}

const rateOf = (item) => item.rate ?? item.risk / (item.loc || 1);

function describe(item) {
  const rate = rateOf(item), came = item.fixes === undefined ? "" : ` ${item.fixes.toFixed(2)} came.`;
  byId("detail").replaceChildren(
    element("h3", "", item.name),
    element("p", "place", place(item)),
    element("p", "", element("span", item.band ?? "", item.band ? `${item.band}: ` : ""),
      `${(rate * item.loc).toLocaleString("en", { maximumSignificantDigits: 2 })} fixes expected in a year, in ${whole(item.loc)} lines.${came}`),
    element("p", "", `Per line, ${(rate / (data.mean || 1)).toFixed(1)} times the repository's average.`),
    list(item.reasons ?? []),
  );
}

/** Plotly is given only what can be seen, as a whole repository's methods would take it seconds. */
function openTile(opened) {
  const shown = [opened, ...opened.children, ...opened.children.flatMap((node) => node.children)];
  while (shown[0].parent) shown.unshift(shown[0].parent);
  const column = (value) => shown.map(value);
  describe(opened.item);
  return Plotly.react("map", [{
    type: "treemap", level: opened.id, branchvalues: "total", hoverinfo: "none", textinfo: "label", pathbar: { thickness: 24 },
    ids: column((node) => node.id), parents: column((node) => node.parent?.id ?? ""), labels: column((node) => label(node.name)),
    values: column((node) => node.item.loc),
    marker: {
      colors: column(({ item }) => Math.log2(rateOf(item) / (data.mean || 1) || 1e-9)), cmin: -2, cmax: 3,
      colorscale: [[0, "#f6f8fa"], [0.4, "#fde8c4"], [0.7, "#f08a4b"], [1, "#9c1418"]], line: { color: "#8c959f", width: 0.5 },
      showscale: true, colorbar: { title: { text: "times the<br>average" }, tickvals: [-2, -1, 0, 1, 2, 3], ticktext: ["0.25", "0.5", "1", "2", "4", "8"], thickness: 12, outlinewidth: 0 },
    },
  }], { margin: { t: 30, r: 0, b: 0, l: 0 }, font: FONT }, CHART);
}

async function drawMap() {
  const nodes = treeNodes(), chart = await openTile(nodes[0]);
  chart.on("plotly_hover", ({ points: [point] }) => describe(nodes[point.id].item));
  chart.on("plotly_treemapclick", ({ points: [point] }) => {
    const node = nodes[point.id];
    if (node.children.length) openTile(node);
    else describe(node.item);
    return false;
  });
}

function drawCurves() {
  const colours = ["#b3261e", "#0969da", "#1a7f37", "#8250df", "#bf8700", "#1b7c83", "#bf3989", "#59636e"];
  const traces = Object.entries(data.curves).map(([name, y], at) => ({
    name, y, x: y.map((_, step) => step / (y.length - 1)), mode: "lines", line: { color: colours[at], width: at ? 1.5 : 3 },
  }));
  const axis = (text) => ({ title: { text }, tickformat: ".0%", range: [0, 1], gridcolor: "#eaeef2" });
  const guide = (x0, x1, y1) => ({ type: "line", x0, x1, y0: 0, y1, layer: "below", line: { color: "#afb8c1", width: 1, dash: "dot" } });
  return Plotly.newPlot("curves", traces, {
    xaxis: axis("lines read"), yaxis: axis("fixes met"), hovermode: "x unified", font: FONT,
    shapes: [guide(0, 1, 1), guide(0.2, 0.2, 1)], margin: { t: 10, r: 0, b: 45, l: 60 },
  }, CHART);
}

for (const method of data.methods) method.path = data.files[method.file].path;
document.title = byId("title").textContent = data.title;
byId("lead").append(...data.lead.map((text) => element("p", "", text)), ...data.warnings.map((text) => element("p", "warning", text)));
byId("map-title").textContent = data.map_title;
byId("curves-title").textContent = data.curves_title;
if (data.rules.length) drawRules();
else byId("ranking").parentNode.before(byId("effort"));
drawRanking();
Promise.all([drawMap(), drawCurves()]).then(() => document.body.classList.add("drawn"));
