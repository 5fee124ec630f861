// A counter's rate over time, and a histogram's latency by percentile, in SVG.

import { amount, counted, duration, element, fill, perSecond } from "./elements.js";

const PLOT = { width: 360, height: 132, left: 56, right: 342, top: 8, bottom: 112 };
/** Keeps a steady rate clear of the plot's top edge. */
const HEADROOM = 1.1;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  fill(made, ...children);
  return made;
}

/**
 * Includes zero, and has its ticks at round numbers.
 * @param {number[]} values
 * @param {(value: number) => string} label
 * @returns {Axis}
 */
function linearAxis(values, label) {
  const least = Math.min(0, ...values);
  const span = Math.max(0, ...values) - least || 1;
  const power = 10 ** Math.floor(Math.log10(span / 4));
  const step = power * ([1, 2, 5].find((factor) => span / (power * factor) < 5) ?? 10);
  const ticks = [0, 1, 2, 3, 4].map((index) => (Math.ceil(least / step) + index) * step);
  return {
    place: (value) => (value - least) / span,
    ticks: ticks.filter((tick) => tick <= least + span).map((tick) => [tick, label(tick)]),
  };
}

/**
 * Whole powers of ten.
 * @param {number[]} nanoseconds
 * @returns {Axis}
 */
function latencyAxis(nanoseconds) {
  const exponent = (/** @type {number} */ value) => Math.log10(Math.max(1, value));
  const least = Math.floor(exponent(Math.min(...nanoseconds)));
  const decades = Math.ceil(exponent(Math.max(...nanoseconds))) - least || 1;
  const ticks = Array.from({ length: decades + 1 }, (_, index) => 10 ** (least + index));
  return {
    place: (value) => (exponent(value) - least) / decades,
    ticks: ticks.filter((_, index) => decades < 7 || index % 2 === 0).map((tick) => [tick, duration(tick)]),
  };
}

/**
 * Each further nine gets the same width, as far as the samples reach.
 * @param {number} samples
 * @returns {Axis}
 */
function percentileAxis(samples) {
  const nines = Math.min(6, Math.max(1, Math.ceil(Math.log10(samples))));
  const ticks = [50, 90, 99, 99.9, 99.99, 99.999].slice(0, nines);
  return {
    place: (percent) => Math.min(1, -Math.log10(1 - percent / 100) / nines),
    ticks: [...ticks.map((tick) => /** @type {[number, string]} */ ([tick, `p${tick}`])), [100, "max"]],
  };
}

/**
 * @param {Axis} across
 * @param {Axis} up
 * @param {{x: number, y: number, label: string}[]} points
 */
function plot(across, up, points) {
  const { width, height, left, right, top, bottom } = PLOT;
  const x = (/** @type {number} */ value) => left + across.place(value) * (right - left);
  const y = (/** @type {number} */ value) => bottom - up.place(value) * (bottom - top);
  const line = points.map((point) => `${x(point.x).toFixed(1)},${y(point.y).toFixed(1)}`).join(" ");
  return shape(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img" },
    ...up.ticks.flatMap(([value, label]) => [
      shape("line", { x1: left, x2: right, y1: y(value), y2: y(value) }),
      shape("text", { x: left - 6, y: y(value) + 3, "text-anchor": "end" }, label),
    ]),
    ...across.ticks.map(([value, label]) =>
      shape("text", { x: x(value), y: height - 5, "text-anchor": "middle" }, label),
    ),
    shape("polygon", { points: `${x(points[0].x)},${bottom} ${line} ${right},${bottom}` }),
    shape("polyline", { points: line }),
    ...points.map((point) =>
      shape("circle", { cx: x(point.x), cy: y(point.y), r: 3 }, shape("title", {}, point.label)),
    ),
  );
}

/**
 * @param {NonNullable<Metric["series"]>} series
 * @param {string | undefined} unit
 */
function ratePlot(series, unit) {
  const time = (/** @type {number} */ seconds) => duration(seconds * 1e9);
  const speed = (/** @type {number} */ rate) => (rate ? perSecond({ count: 0, rate, unit }) : "0");
  const middles = series.map(({ seconds, rate }, index) => {
    const start = series[index - 1]?.seconds ?? 0;
    return { x: (start + seconds) / 2, y: rate, label: `${speed(rate)}, ${time(start)} to ${time(seconds)}` };
  });
  const last = series.length - 1;
  const points = [{ ...middles[0], x: 0 }, ...middles, { ...middles[last], x: series[last].seconds }];
  const [times, rates] = [points.map(({ x }) => x), points.map(({ y }) => y * HEADROOM)];
  return plot(linearAxis(times, time), linearAxis(rates, speed), points);
}

/**
 * @param {NonNullable<Metric["quantiles"]>} quantiles
 * @param {number} samples
 */
function latencyPlot(quantiles, samples) {
  const points = quantiles.map(({ percent, ns }) => ({
    x: percent,
    y: ns,
    label: `p${percent}: ${duration(ns)}`,
  }));
  return plot(percentileAxis(samples), latencyAxis(points.map(({ y }) => y)), points);
}

/**
 * @param {string} name
 * @param {Metric} metric
 */
export function metricCard(name, metric) {
  const { count, unit, series, quantiles, p50_ns, p99_ns } = metric;
  const [figure, aside] =
    p50_ns === undefined
      ? [perSecond(metric), `${unit ? amount(count, unit) : count.toLocaleString("en")} in all`]
      : [`p50 ${duration(p50_ns)}`, `p99 ${duration(p99_ns ?? 0)} · ${counted(count, "sample")}`];
  return element(
    "figure",
    p50_ns === undefined ? "rate" : "latency",
    element(
      "figcaption",
      "",
      element("code", "", name),
      element("b", "", figure),
      element("small", "", aside),
    ),
    series && ratePlot(series, unit),
    count > 1 && quantiles?.[0] && latencyPlot(quantiles, count),
  );
}
