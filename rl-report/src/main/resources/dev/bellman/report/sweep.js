// The report of a sweep.

const { keys } = data;
const tasks = byTask(data.rows);
const trials = data.rows.flatMap((row) => row.trials);
const failures = trials.filter((trial) => trial.failure != null);
const ranked = data.metric == null ? "the trials' mean returns" : `${data.metric}, ${data.minimize ? "lowest" : "highest"} first`;
const hasCurve = (row) => row.curve?.steps.length > 0;
const label = (row) => row.values.join(", ") || "all trials";

/** The interval as a bar, the interquartile mean as a tick and each trial as a dot, on a scale that a task's rows share. */
function whisker(row, tint, least, most) {
  const x = (value) => `${most > least ? 2 + (96 * (value - least)) / (most - least) : 50}%`;
  return el("svg", {},
    row.low != null && el("line", { x1: x(row.low), x2: x(row.high), y1: 9, y2: 9, stroke: `${tint}44`, "stroke-width": 12 }),
    row.trials.filter((trial) => trial.score != null).map((trial) =>
      el("circle", { cx: x(trial.score), cy: 9, r: 2.5, fill: tint }, el("title", {}, `seed ${trial.seed}: ${number(trial.score)}`))),
    row.iqm != null && el("line", { x1: x(row.iqm), x2: x(row.iqm), y1: 0, y2: 18, stroke: "currentColor", "stroke-width": 2 }));
}

/** The curves and the ranking of one task's settings. */
function taskCards(rows) {
  const scores = rows.flatMap((row) => row.trials).map((trial) => trial.score).filter((score) => score != null);
  const least = scores.reduce((a, b) => Math.min(a, b), Infinity);
  const most = scores.reduce((a, b) => Math.max(a, b), -Infinity);
  const shown = new Set(rows.filter(hasCurve).slice(0, 6));
  const curves = el("div", {});

  function drawCurves() {
    const groups = [...shown].map((row) => {
      const tint = colour(rows.indexOf(row));
      const { steps, iqm, low, high } = row.curve;
      return { steps, series: [[line(label(row), tint), iqm], [edge(), low], [edge(), high]], band: `${tint}24` };
    });
    curves.replaceChildren(groups.length > 0 ? chart(groups, 340) : el("p", {}, "Tick a setting to draw its curve."));
  }

  function toggle(row) {
    const box = el("input", { type: "checkbox", "aria-label": `Draw ${label(row)}`, style: `accent-color: ${colour(rows.indexOf(row))}` });
    box.checked = shown.has(row);
    box.addEventListener("change", () => {
      if (!shown.delete(row)) shown.add(row);
      drawCurves();
    });
    return box;
  }

  const ranking = rows.map((row, i) => {
    const finished = row.trials.filter((trial) => trial.score != null).length;
    return el("tr", {},
      el("td", {}, hasCurve(row) && toggle(row)),
      row.values.map((value) => el("td", {}, value)),
      el("td", finished < row.trials.length ? { class: "bad" } : {}, `${finished}/${row.trials.length}`),
      el("td", { class: "figure" }, el("b", {}, number(row.iqm))),
      el("td", { class: "figure" }, row.low == null ? "–" : `${number(row.low)} to ${number(row.high)}`),
      row.others.map((value) => el("td", { class: "figure" }, number(value))),
      el("td", { class: "whisker" }, whisker(row, colour(i), least, most)));
  });

  drawCurves();
  return [
    rows.some(hasCurve) && card(titled("Learning curves", rows),
      "The mean of the last 100 training episodes: its interquartile mean over seeds, in a 95% bootstrap interval. A trial that stopped early keeps its last value.",
      curves),
    card(titled("Settings", rows), `Ranked by the interquartile mean (IQM) of ${ranked}; settings with a failed trial come last. Each dot is a seed.`,
      table(["", ...keys, "Finished", "IQM", "95% interval", ...data.others, scores.length > 0 ? `Seeds, on a scale from ${number(least)} to ${number(most)}` : ""], ranking)),
  ];
}

function verdict([first]) {
  if (tasks.length > 1) return ` Each of the ${number(tasks.length)} tasks has its own ranking.`;
  return first?.iqm != null && keys.length > 0 ? ` The best is ${keys.map((key, i) => `${key} ${first.values[i]}`).join(", ")}.` : "";
}

main.append(...[
  header("sweep", data.title, `${number(trials.length)} trials of ${number(data.rows.length)} settings.${verdict(data.rows)}`),
  findingsCard(data.findings),
  ...tasks.flatMap(taskCards),
  failures.length > 0 && card("Failed trials", "", table(["Run", "Seed", "Reason"],
    failures.map((trial) => el("tr", {}, [trial.run, trial.seed, trial.failure].map((text) => el("td", {}, text)))))),
].filter(Boolean));
