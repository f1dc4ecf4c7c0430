// A card's or an evaluation's figures, with its calibration and ROC plots.

import { decimal, el, percent, svg, table } from "./dom.js";

const METRICS = {
  error_rate: "Error rate",
  auc: "AUC",
  brier: "Brier score",
  log_loss: "Log loss",
};

export function assessment(result) {
  const { calibration, roc, base } = result;
  const rows = Object.entries(METRICS).map(([name, title]) => [
    title,
    decimal(result.metrics[name]),
    result.intervals[name]?.map(decimal).join("–") ?? "–",
    decimal(result.base_rate[name]),
    ...(base ? [decimal(base.metrics[name])] : []),
  ]);
  const headings = ["Measure", "Model", "95% interval", "Guessing", ...(base ? ["Unadapted"] : [])];
  return [
    table("Figures", headings, rows),
    el("p", { class: "small" }, "A higher AUC is better. For the others, lower is better."),
    el(
      "div",
      { class: "plots" },
      plot(calibration.predicted, calibration.observed, {
        title: "Calibration",
        caption: `Slope ${decimal(calibration.slope)}. On the dotted line, estimates match outcomes.`,
        across: "Estimated chance of survival",
        up: "Share that survived",
        dots: true,
      }),
      roc &&
        plot(roc.false_positive_rate, roc.true_positive_rate, {
          title: "ROC",
          caption: `AUC ${decimal(result.metrics.auc)}. The dotted line is guessing.`,
          across: "Deaths above a threshold",
          up: "Survivors above it",
        }),
    ),
  ];
}

function plot(xs, ys, { title, caption, across, up, dots = false }) {
  const x = (share) => 52 + 230 * share;
  const y = (share) => 240 - 230 * share;
  const line = (name, x1, y1, x2, y2) =>
    svg("line", { class: name, x1: x(x1), y1: y(y1), x2: x(x2), y2: y(y2) });
  const grid = [0, 0.25, 0.5, 0.75, 1].flatMap((tick) => [
    line("grid", tick, 0, tick, 1),
    line("grid", 0, tick, 1, tick),
    svg("text", { x: x(tick), y: 256, "text-anchor": "middle" }, percent(tick)),
    svg("text", { x: 46, y: y(tick) + 4, "text-anchor": "end" }, percent(tick)),
  ]);
  const picture = svg(
    "svg",
    { viewBox: "0 0 300 282", role: "img", "aria-label": `${title} plot` },
    grid,
    line("diagonal", 0, 0, 1, 1),
    svg("polyline", {
      class: "curve",
      points: xs.map((share, i) => `${x(share)},${y(ys[i])}`).join(" "),
    }),
    dots && xs.map((share, i) => svg("circle", { cx: x(share), cy: y(ys[i]), r: 3.5 })),
    svg("text", { x: x(0.5), y: 276, "text-anchor": "middle" }, across),
    svg("text", { transform: `translate(10 ${y(0.5)}) rotate(-90)`, "text-anchor": "middle" }, up),
  );
  return el(
    "figure",
    {},
    picture,
    el("figcaption", { class: "small" }, el("strong", {}, `${title}. `), caption),
  );
}
