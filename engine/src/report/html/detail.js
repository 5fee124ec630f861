// All that is known about one case, or about one platform.

import { contrastView } from "./differences.js";
import { badge, button, caseName, counted, duration, element, fill, part } from "./elements.js";
import { metricCard } from "./plots.js";
import { sourceView } from "./source.js";

/**
 * Nothing if it has no contents.
 * @param {string} title
 * @param {Child[]} contents
 */
function section(title, ...contents) {
  return contents.some(Boolean) && element("section", "", element("h3", "", title), ...contents);
}

/** @param {[string, string][]} pairs */
function factList(pairs) {
  const entries = pairs.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]);
  return pairs.length > 0 && element("dl", "", ...entries);
}

/** @param {NonNullable<Case["thread_rows"]>} rows */
function threadTable(rows) {
  const header = ["thread", "line", "pass", "in", "for"].map((title) => element("th", "", title));
  const body = rows.map(({ at_fault, cells }) =>
    element("tr", at_fault ? "at-fault" : "", ...cells.map((cell) => element("td", "", cell))),
  );
  return element("table", "", element("tr", "", ...header), ...body);
}

/** @param {NonNullable<Case["stacks"]>[number]} stack */
function stackView({ threads, frames }) {
  const title = element("summary", "", threads.join(", "));
  return element("details", "", title, element("pre", "block", frames.join("\n")));
}

/** @param {string} line */
function warningView(line) {
  return element("p", "note warning", line);
}

/** @param {string} command */
function copyable(command) {
  const text = element("pre", "", command);
  // The clipboard's own interface is missing on a page that is served without TLS.
  const select = () => getSelection()?.selectAllChildren(text);
  const copy = button("", () => navigator.clipboard?.writeText(command).catch(select) ?? select(), "Copy");
  return element("div", "block command", text, copy);
}

/**
 * @param {Case} result
 * @param {Contrast[]} contrasts
 * @param {Report} report
 */
export function showCase(result, contrasts, { platforms, invocations }) {
  const { runs, phase, status, signal, tags = [] } = result;
  const asides = [
    platforms[result.column].name,
    result.seconds > 0 && duration(result.seconds * 1e9),
    runs && `${runs.matching} of ${counted(runs.total, "run")}`,
    phase && `phase ${phase}`,
    status,
    signal,
    ...tags.map((tag) => `#${tag}`),
  ];
  const notes = [
    result.brief && "The page has no room for this case's details. The JSON report has them.",
    result.known_reason && `Known failure: ${result.known_reason}`,
    ...(result.used_at ?? []).map(({ file, line }) => `In a routine used at ${file}:${line}`),
    result.scratch && `Its files are kept in ${result.scratch}`,
    ...(result.notes ?? []),
  ];
  const attempts = (result.attempts ?? []).map(({ verdict, message }) =>
    element("p", "attempt", badge(verdict), message),
  );
  const measured = result.verdict === "skip" ? {} : (result.metrics ?? {});
  const metrics = Object.entries(measured).map(([name, metric]) => metricCard(name, metric));
  const article = element(
    "article",
    result.verdict,
    element("h2", "", badge(result.verdict), element("span", "", ...caseName(result.id))),
    element("p", "asides", ...[result.file, ...asides].map((aside) => aside && element("span", "", aside))),
    result.message && element("pre", "message", result.message),
    result.location && sourceView(result.location),
    ...notes.map((note) => note && element("p", "note", note)),
    ...(result.warning_lines ?? []).map(warningView),
    ...contrasts.map((contrast) => contrastView(contrast, platforms)),
    section("Threads", result.thread_rows && threadTable(result.thread_rows)),
    section("Attempts", ...attempts),
    section("Metrics", metrics.length > 0 && element("div", "metrics", ...metrics)),
    section("Run it again", result.rerun && copyable(result.rerun)),
    section("Output", result.output && element("pre", "block output", result.output)),
    section("Native stacks", ...(result.stacks ?? []).map(stackView)),
    section("Params", factList(Object.entries(result.params ?? {}))),
    section("Ran with", factList(invocations[result.invocation].facts)),
  );
  fill(part("detail"), article);
}

/** @param {Report} report */
export function showWarnings({ warnings, warning_count }) {
  const title = element("h2", "", counted(warning_count, "warning"));
  const unlisted = warning_count > warnings.length && element("p", "note", "The JSON report has the rest.");
  fill(part("detail"), element("article", "", title, ...warnings.map(warningView), unlisted));
}

/**
 * @param {number} column
 * @param {Report} report
 */
export function showPlatform(column, { platforms, invocations }) {
  const { name, devices } = platforms[column];
  const runs = invocations
    .filter((invocation) => invocation.column === column)
    .map(({ facts }, index, all) => section(`Run ${index + 1} of ${all.length}`, factList(facts)));
  const title = [element("h2", "", name), element("p", "asides", devices)];
  fill(part("detail"), element("article", "", ...title, ...runs));
}
