// What both kinds of report share. Data enters the page only through text nodes and attributes.

const data = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");
const PALETTE = ["#3b76f0", "#f0752b", "#14a37f", "#d6459b", "#8b5cf6", "#c9a100", "#0ea5c6", "#e5484d", "#74a12e", "#7c8798"];
const SVG_TAGS = new Set(["svg", "g", "rect", "path", "circle", "line", "text", "title"]);

const colour = (index) => PALETTE[index % PALETTE.length];
const theme = (name) => () => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** An element with attributes and children. Children that are false or missing are left out. */
function el(tag, attributes, ...children) {
  const node = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  children.flat().filter((child) => child || child === 0).forEach((child) => node.append(child));
  return node;
}

function number(value) {
  if (typeof value !== "number") return value ?? "–";
  if (value !== 0 && Math.abs(value) < 1e-3) return value.toExponential(1);
  return value.toLocaleString("en", Math.abs(value) >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 4 });
}

const short = (value) =>
  Math.abs(value) >= 1000 ? value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 4 }) : number(value);

const header = (kind, title, note) => el("header", {}, el("div", { class: "brand" }, `Bellman ${kind}`), el("h1", {}, title), el("p", {}, note));
const card = (title, note, ...body) => el("section", { class: "card" }, el("h2", {}, title), el("p", {}, note), ...body);
const findingsCard = (items) => items.length > 0 && el("section", { class: "card findings" }, el("h2", {}, "Findings"), el("ul", {}, items.map((item) => el("li", {}, item))));
const swatch = (fill) => el("span", { class: "swatch", style: `background: ${fill}` });

/** Runs or settings in groups of one task each, since only those can be compared. */
const byTask = (items) => [...new Set(items.map((item) => item.group))].map((group) => items.filter((item) => item.group === group));
const titled = (title, [{ task }]) => (task ? `${title}: ${task}` : title);

function table(head, rows) {
  const top = head.length > 0 && el("thead", {}, el("tr", {}, head.map((name) => el("th", {}, name))));
  return el("div", { class: "scroll" }, el("table", { class: "facts" }, top, el("tbody", {}, rows)));
}

/** Series that share their steps, as uPlot wants them: of several points at one step, all but the last move a little left. */
function columns(steps, ...series) {
  const spread = [...steps];
  for (let i = steps.length - 2; i >= 0; i--) spread[i] = Math.min(steps[i], spread[i + 1] - 1e-5);
  return [spread, ...series];
}

const line = (label, stroke, more = {}) => ({ label, stroke, width: 2, spanGaps: true, points: { show: false }, ...more });
const edge = () => line("", "transparent", { width: 0, class: "unlisted" });

/**
 * A chart over agent steps that fills its container's width. Each group has `steps` and `series`, a list of
 * [options, values]; with a `band` colour, the area between its last two series is filled.
 */
function chart(groups, height, legend = true) {
  const series = [{ label: "step", value: (_, step) => (step == null ? "" : number(Math.round(step))) }];
  const bands = [];
  for (const group of groups) {
    for (const [options] of group.series) {
      series.push({ value: (_, value) => (value == null ? "" : number(value)), ...options });
    }
    if (group.band) bands.push({ series: [series.length - 1, series.length - 2], fill: group.band });
  }
  const axis = {
    stroke: theme("muted"),
    font: "11px system-ui, sans-serif",
    grid: { stroke: theme("line"), width: 1 },
    ticks: { show: false },
    values: (_, ticks) => ticks.map(short),
  };
  const options = {
    width: 300,
    height,
    series,
    bands,
    padding: [8, 18, 0, 0],
    legend: { show: legend, markers: { width: 0, fill: (plot, i) => plot.series[i].stroke?.(plot, i) ?? "transparent" } },
    cursor: { y: false, points: { show: false } },
    scales: { x: { time: false } },
    axes: [{ ...axis, size: 26, space: 70 }, { ...axis, size: 50 }],
  };
  const holder = el("div", { class: "chart" });
  const tables = groups.map((group) => columns(group.steps, ...group.series.map(([, values]) => values)));
  // A table with no series, and only step 0, starts the axis there.
  const plot = new uPlot(options, uPlot.join([[[0]], ...tables]), holder);
  const fit = () => holder.isConnected && plot.setSize({ width: holder.clientWidth, height });
  // The caller puts the chart into the page before this runs.
  queueMicrotask(fit);
  window.addEventListener("resize", fit);
  return holder;
}
