// The report of one run, or of several side by side.

const runs = data.runs;
const single = runs.length === 1;
const tasks = byTask(runs);
const EVALUATION = "eval/mean_reward";
const TITLES = new Map([
  [EVALUATION, "Evaluation"],
  ["train/loss", "Loss"],
  ["time/fps", "Steps per second"],
  ["rollout/ep_len_mean", "Episode length"],
  ["eval/mean_ep_length", "Episode length in evaluation"],
  ["rollout/exploration_rate", "Exploration"],
]);
// The learning curve shows the first, and the summary the second.
const HIDDEN_TAGS = ["rollout/ep_rew_mean", "train/n_updates"];

const choice = (run, key) => run.settings[`${key}.id`] ?? run.settings[key];
const game = (run) => (run.settings["env.game"] ? `:${run.settings["env.game"]}` : "");
const onlyLog = (run) => choice(run, "env") === "none";
const task = (run) => `${choice(run, "algorithm")} on ${onlyLog(run) ? "a log" : choice(run, "env") ?? "a session"}${game(run)}`;
const assessed = (run, key) => run.assessment?.[key] ?? [];
const OWN_METRIC = /^(eval_)?metrics\/(.*)$/s;
const steps = (run) => run.summary?.steps ?? run.episodes.steps.at(-1) ?? 0;
const dots = (label, fill, size) => line(label, fill, { paths: () => null, points: { show: true, size, width: 0, fill, space: 0 } });

function duration(seconds) {
  if (seconds == null) return "–";
  if (seconds < 120) return `${seconds.toFixed(seconds < 10 ? 2 : 1)} s`;
  return seconds < 7200 ? `${(seconds / 60).toFixed(1)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

function tiles(run) {
  const summary = run.summary ?? {};
  const tile = (label, value, note) => el("div", { class: "card" }, el("p", {}, label), el("strong", {}, value), el("p", {}, note));
  const percent = (share) => `${(100 * share).toFixed(1)}%`;
  const played = steps(run) > 0 && summary["log.rows"] == null;
  const mark = summary.pass_mark;
  const passed = summary.mean_return >= mark;
  const verdict = mark != null && el("span", { class: passed ? "good" : "bad" }, `${passed ? "reaches" : "below"} the pass mark, ${number(mark)}`);
  return el("div", { class: "tiles" },
    !onlyLog(run) && (summary.mean_return != null
      ? tile("Mean return", number(summary.mean_return), verdict || (summary.against ? `against ${summary.against}` : "on fresh episodes"))
      : tile("Mean return", number(run.episodes.mean100.at(-1)), run.summary ? "in training" : "in training; the run is unfinished")),
    summary["log.estimated_return"] != null && tile("Estimated return", number(summary["log.estimated_return"]), "an estimate from the log, not a measurement"),
    summary["log.mean_return"] != null && tile("The log's return", number(summary["log.mean_return"]), `mean of ${number(summary["log.episodes"])} episodes`),
    summary["log.held_out_agreement"] != null && tile("Agreement", percent(summary["log.held_out_agreement"]), "with the actions of held-out episodes"),
    summary["log.departure_share"] != null && tile("Other actions", percent(summary["log.departure_share"]),
      summary["log.unsupported_share"] == null ? "of all rows" : `of all rows; at ${percent(summary["log.unsupported_share"])}, one that the log hardly takes`),
    summary.human_normalized_score != null && tile("Human-normalised", `${number(100 * summary.human_normalized_score)}%`, "0% is random play"),
    summary.wins != null && tile("Wins", number(summary.wins), `${number(summary.draws)} draws, ${number(summary.losses)} losses`),
    summary.exploitability != null && tile("Exploitability", number(summary.exploitability), "exact; 0 is an equilibrium"),
    summary.start_value != null && tile("Start value", number(summary.start_value), "exact, from the model"),
    played && tile("Steps", short(steps(run)), `${number(run.episodes.count)} episodes`),
    run.summary && tile("Updates", short(summary.updates), ""),
    run.summary && tile("Training time", duration(summary.train_seconds), played && `${short(Math.round(steps(run) / summary.train_seconds))} steps a second`));
}

function findings() {
  const named = (run) => (single ? "" : `${run.name}: `);
  return findingsCard(runs.flatMap((run) => assessed(run, "findings").map(({ headline, detail }) => [named(run), el("b", {}, headline), ` ${detail}`])));
}

/** The policy and each baseline in a row. Under a baseline's figure stands how the policy's differs. */
function comparison(run) {
  const baselines = Object.entries(assessed(run, "baselines"));
  const metrics = Object.keys(assessed(run, "metrics"));
  if (baselines.length + metrics.length === 0) return false;
  const signed = (value) => `${value > 0 ? "+" : ""}${number(value)}`;
  const difference = (gain, verdict) => gain && el("small", {},
    el("span", { class: !verdict ? "" : gain.low > 0 ? "good" : gain.high < 0 ? "bad" : "" }, `policy ${signed(gain.mean)}`),
    gain.low != null && ` (${number(gain.low)} to ${number(gain.high)})`);
  const own = (record, name) => (record && Object.hasOwn(record, name) ? record[name] : undefined);
  const row = (name, score) => el("tr", {}, el("td", {}, name), el("td", {}, number(score.episodes)),
    el("td", { class: "figure" }, number(score.mean_return), difference(score.gain, true)),
    metrics.map((metric) => el("td", { class: "figure" }, number(own(score.metrics, metric)), difference(own(score.metric_differences, metric)))));
  const note = baselines.length > 0 ? "All play the same fresh episodes. The policy's difference from each has a paired 95% interval." : "Means over fresh episodes.";
  const place = run.summary.eval_environment ? ` Evaluated on ${run.summary.eval_environment}.` : "";
  return card(single ? "Scores" : `Scores: ${run.name}`, note + place, table(["", "Episodes", "Return", ...metrics],
    [row(el("b", {}, "Policy"), { ...run.summary, metrics: run.assessment.metrics }), ...baselines.map(([name, score]) => row(name, score))]));
}

/** How often the policy gave one number of its action each value. */
function actionChart({ name, whole, labels, from, width, counts }, _, all) {
  const total = counts.reduce((a, b) => a + b, 0);
  const most = Math.max(...counts);
  const start = (bin) => from + bin * width;
  const exact = whole && width === 1;
  const label = (bin) => (exact ? labels[start(bin)] ?? number(start(bin)) : `${number(start(bin))} to ${number(start(bin + 1) - (whole ? 1 : 0))}`);
  const share = (count) => (count > 0 && count < total / 100 ? "<1%" : `${Math.round((100 * count) / total)}%`);
  const few = counts.length <= (exact ? 9 : 2);
  const bars = counts.map((count, bin) => el("div", { title: `${label(bin)}: ${share(count)}` },
    el("b", { style: `height: ${(100 * count) / most}%` }, few && el("small", {}, share(count)))));
  const ends = exact ? [label(0), label(counts.length - 1)] : [number(from), number(start(counts.length - 1))];
  const part = /^\d+$/.test(name) ? all.length > 1 && `element ${name}` : name;
  return card(part ? `Actions: ${part}` : "Actions", "The delivered policy's, as shares of its steps.", el("div", { class: "bars" }, bars),
    el("div", { class: few ? "ticks each" : "ticks" }, (few ? counts.map((_, bin) => label(bin)) : ends).map((text) => el("span", {}, text))));
}

/** A level line from step 0 for each baseline's figure. */
function baselineGroups(run, lastStep, figure) {
  return Object.entries(assessed(run, "baselines")).filter(([, score]) => typeof figure(score) === "number").map(([name, score], i) => ({
    steps: [0, lastStep],
    series: [[line(name, name === "random" ? colour(9) : colour(3 + i), { width: 1.5, dash: [6, 4] }), [figure(score), figure(score)]]],
  }));
}

function overview(group) {
  const result = (run) => (onlyLog(run) ? `${number(run.summary["log.estimated_return"])} (estimated)` : number(run.summary.mean_return ?? run.summary.training_mean_return));
  const rows = group.map((run) => el("tr", {},
    el("td", {}, swatch(colour(runs.indexOf(run))), run.name),
    [task(run), run.settings.seed, run.summary ? result(run) : "unfinished", number(steps(run)), number(run.episodes.count),
      duration(run.summary?.train_seconds)].map((text) => el("td", {}, text))));
  return card(titled("Results", group), "Mean returns are of the delivered policies, on fresh episodes.",
    table(["Run", "Task", "Seed", "Mean return", "Steps", "Episodes", "Training time"], rows));
}

/** Each episode as a dot; when there are too many, the range of each few as a band. */
function episodeGroup({ episodes }, tint) {
  if (episodes.perPoint === 1) {
    const options = { ...dots("episode", `${tint}${single ? "66" : "33"}`, episodes.count > 2000 ? 3 : 5), class: single ? null : "unlisted" };
    return { steps: episodes.steps, series: [[options, episodes.low]] };
  }
  return { steps: episodes.steps, series: [[edge(), episodes.low], [edge(), episodes.high]], band: `${tint}${single ? "1c" : "10"}` };
}

/** The return against oneself means nothing, so a game's curve is the figure that picks its policy. */
function selfPlayCurve(group) {
  const [first] = group;
  const [tag, title, note] = [
    ["eval_metrics/exploitability", "Exploitability", "What a best response gains against the policy. The lowest is delivered."],
    ["eval_metrics/rating", "Rating", "Elo points above random play, from matches against the best policy so far. The highest is delivered."],
    [EVALUATION, `Return against ${first.summary?.against ?? first.settings["eval.against"] ?? "the opponent"}`, "The mean over all seats."],
  ].find(([name]) => group.some((run) => Object.hasOwn(run.metrics, name))) ?? [];
  const groups = group.filter((run) => Object.hasOwn(run.metrics, tag)).map((run) => ({
    steps: run.metrics[tag].steps,
    series: [[line(single ? "policy" : run.name, colour(runs.indexOf(run))), run.metrics[tag].values]],
  }));
  return groups.length > 0 && card(titled(title, group), `${note} Drag to zoom, double-click to go back.`, chart(groups, 340));
}

function learningCurve(group) {
  if (group[0].settings["self_play.pool_size"] != null) return selfPlayCurve(group);
  const played = group.filter((run) => run.episodes.count > 0);
  if (played.length === 0) return false;
  const groups = played.map((run) => episodeGroup(run, colour(runs.indexOf(run))));
  for (const run of played) {
    const tint = colour(runs.indexOf(run));
    const { steps, mean100, mean500 } = run.episodes;
    const series = single
      ? [[line("mean of 100", tint, { width: run.episodes.count > 5000 ? 1 : 2 }), mean100], [line("mean of 500", colour(1)), mean500]]
      : [[line(run.name, tint), mean100], [line("", tint, { width: 1, dash: [5, 5], class: "unlisted" }), mean500]];
    groups.push({ steps, series });
  }
  // Scores from another environment can be set only against the evaluations there, which a chart of their own shows.
  const [first] = played;
  const levels = first.summary?.eval_environment ? [] : baselineGroups(first, Math.max(...played.map(steps)), (score) => score.mean_return);
  groups.push(...levels);
  const perPoint = Math.max(...played.map((run) => run.episodes.perPoint));
  const each = perPoint === 1 ? "Each dot is a training episode" : `A band spans the returns of every ${number(perPoint)} training episodes`;
  const means = single ? "" : "; solid lines are means of 100, dashed ones of 500";
  const baselines = levels.length > 0 ? "; level lines are the baselines" : "";
  return card(titled("Learning curve", group), `${each}${means}${baselines}. Drag to zoom, double-click to go back.`, chart(groups, 340));
}

function metricCharts() {
  const order = (tag) => (tag === EVALUATION ? -2 : OWN_METRIC.test(tag) ? -1 : TITLES.has(tag) ? [...TITLES.keys()].indexOf(tag) : TITLES.size);
  const tags = [...new Set(runs.flatMap((run) => Object.keys(run.metrics)))].filter((tag) => !HIDDEN_TAGS.includes(tag));
  const charted = tags.sort((a, b) => order(a) - order(b)).flatMap((tag) => (tag === EVALUATION ? tasks : [runs]).map((group) => [tag, group]));
  const cards = charted.map(([tag, group]) => {
    const groups = group.flatMap((run) => {
      const i = runs.indexOf(run);
      const curve = Object.hasOwn(run.metrics, tag) && run.metrics[tag];
      if (!curve || curve.steps.at(-1) === 0) return [];
      const points = { show: curve.steps.length < 16, size: 5, width: 0, fill: colour(i) };
      return [{ steps: curve.steps, series: [[line(single ? "value" : run.name, colour(i), { width: 1.5, points }), curve.values]] }];
    });
    if (groups.length === 0) return false;
    const [, evaluated, metric] = OWN_METRIC.exec(tag) ?? [];
    if (single && (tag === EVALUATION || evaluated || (metric && !group[0].summary?.eval_environment))) {
      groups.push(...baselineGroups(group[0], steps(group[0]), (score) => (metric ? score.metrics?.[metric] : score.mean_return)));
    }
    const words = tag.split("/").at(-1).replaceAll("_", " ");
    const title = metric ? `${metric} in ${evaluated ? "evaluation" : "training"}` : TITLES.get(tag) ?? words.charAt(0).toUpperCase() + words.slice(1);
    return card(title, tag === EVALUATION ? titled(tag, group) : tag, chart(groups, 170, single));
  });
  return cards.some(Boolean) && el("div", { class: "grid" }, cards);
}

function picture(title, note, content) {
  const section = card(title, note, content);
  section.classList.add("picture");
  return section;
}

const video = (run) => run.video && picture("The agent playing", single ? "The delivered policy, in a fresh episode." : run.name,
  el("img", { src: `data:image/gif;base64,${run.video}`, alt: "The agent playing" }));

function policyMap(run) {
  if (!run.map) return false;
  const { columns, cells, arrows, values, discount } = run.map;
  const acts = (i) => cells[i] === "START" || cells[i] === "FLOOR";
  const known = values.filter((value, i) => acts(i) && value != null);
  const [low, high] = [Math.min(0, ...known), Math.max(0, ...known)];
  const labelled = columns <= 12 && cells.length <= 144;
  const squares = cells.map((cell, i) => {
    const share = high > low ? (values[i] - low) / (high - low) : 0;
    const ink = share > 0.55 || !acts(i) ? "#fff" : "#18202b";
    const fill = { HAZARD: "#2b3340", GOAL: "#14a37f" }[cell] ?? `color-mix(in oklab, #1d4fd0 ${100 * share}%, #e9f0ff)`;
    const turn = { RIGHT: 0, DOWN: 90, LEFT: 180, UP: 270 }[arrows[i]];
    const label = (text, y, size) => el("text", { x: 50, y, fill: ink, "font-size": size, "text-anchor": "middle" }, text);
    return el("g", { transform: `translate(${100 * (i % columns)} ${100 * Math.floor(i / columns)})`, class: "cell" },
      el("title", {}, acts(i) ? `${arrows[i].toLowerCase()}, worth ${number(values[i])}` : cell.toLowerCase()),
      el("rect", { x: 2, y: 2, width: 96, height: 96, rx: 9, style: `fill: ${fill}`, stroke: cell === "START" ? colour(1) : "none", "stroke-width": 5 }),
      acts(i) && el("path", { d: "M-19 0H19M6-13L19 0L6 13", fill: "none", stroke: ink, "stroke-width": 6, "stroke-linecap": "round",
        "stroke-linejoin": "round", transform: `translate(50 ${labelled ? 39 : 50}) rotate(${turn})` }),
      labelled && acts(i) && label(values[i]?.toFixed(high - low < 10 ? 2 : 0), 85, 20),
      labelled && cell === "GOAL" && label("goal", 58, 24));
  });
  const shades = known.length > 0 ? `, shades its exact values at discount ${discount}` : "";
  const note = `Arrows are its actions${shades}. The start is outlined.`;
  return picture("Policy", single ? note : run.name, el("svg", { viewBox: `0 0 ${100 * columns} ${(100 * cells.length) / columns}`, role: "img" }, squares));
}

/** A row for each key and a column for each run. Rows that differ between runs come first. */
function facts(title, note, records) {
  const keys = [...new Set(records.flatMap((record) => Object.keys(record)))];
  const differs = (key) => records.some((record) => record[key] !== records[0][key]);
  const rows = keys.sort((a, b) => differs(b) - differs(a)).map((key) => el("tr", differs(key) ? { class: "differs" } : {},
    el("th", {}, key),
    differs(key) ? records.map((record) => el("td", {}, record[key] ?? "–")) : el("td", { colspan: records.length }, records[0][key])));
  return keys.length > 0 && card(title, note, table(single ? [] : ["", ...runs.map((run) => run.name)], rows));
}

const curves = tasks.map(learningCurve);
const curve = curves.some(Boolean);
const pictures = runs.flatMap((run) => [policyMap(run), video(run)]).filter(Boolean);
const beside = single && curve ? pictures.splice(0, 1) : [];
const settings = facts("Settings", single ? "As in config.yaml." : "Those that differ come first.", runs.map((run) => run.settings));
const charts = metricCharts() || el("div", { class: curve ? "grid" : "pair" });
charts.prepend(...(single ? [...pictures.splice(0), ...assessed(runs[0], "actions").map(actionChart)] : []));
main.append(...[
  single ? header("run", task(runs[0]), runs[0].name) : header("report", `${runs.length} runs`, [...new Set(runs.map(task))].join(", ")),
  findings(),
  ...tasks.flatMap((group, i) => [
    single ? tiles(runs[0]) : overview(group),
    curves[i] && el("div", { class: "hero" }, curves[i], beside.length > 0 && el("div", { class: "stack" }, beside)),
    ...group.slice(0, 6).map(comparison),
  ]),
  charts.hasChildNodes() && charts,
  pictures.length > 0 && el("div", { class: "grid" }, pictures),
  single ? el("div", { class: "pair" }, settings, facts("Summary", "As in summary.json.", [runs[0].summary ?? {}])) : settings,
].filter(Boolean));
