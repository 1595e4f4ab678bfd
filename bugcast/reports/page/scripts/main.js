// Drawing the page, and drawing it again whenever its address or its width changes.

function drawExplorer() {
  const view = viewOf(readState());
  keepingFocus(() => {
    drawControls(view);
    drawMap(view);
    drawTable(view);
    drawDetails(view);
  });
  markTile(view.held, "held");
  markRow(view.held, "held");
}

function startExplorer() {
  byId("explorer").hidden = false;
  if (data.code_title) fill("explorer-title", data.code_title);
  drawExplorer();
  listenToControls(drawExplorer);
  listenToKeys();
  window.addEventListener("hashchange", drawExplorer);
  byId("map").addEventListener("mouseover", (event) => {
    markRow(tiles.find((tile) => tile.link.contains(event.target))?.item ?? null, "pointed");
  });
  byId("map").addEventListener("mouseleave", () => markRow(null, "pointed"));
}

function redrawOnResize() {
  let drawnWidth = document.body.clientWidth;
  new ResizeObserver(() => {
    if (document.body.clientWidth === drawnWidth) return;
    drawnWidth = document.body.clientWidth;
    requestAnimationFrame(() => {
      if (everything.loc) drawExplorer();
      if (data.curves) drawCurves();
    });
  }).observe(document.body);
}

drawHeader();
if (data.backtest) drawBacktest();
else if (everything.loc) drawSummary();
if (everything.loc) startExplorer();
else if (data.when_empty) fill("nothing", data.when_empty);
// A ranking's curves are only a forecast, so they come last.
if (!data.backtest) byId("explorer").after(byId("charts"));
if (data.curves) drawCurves();
redrawOnResize();
document.body.classList.add("drawn");
