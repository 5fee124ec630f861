// The grid of cases by platforms. Only the rows in view exist as elements.

import { changesIn } from "./differences.js";
import { button, caseName, duration, element, fill, part, perSecond, spoken, VERDICTS } from "./elements.js";

/** In pixels, as in the style. */
const ROW_HEIGHT = 32;
const SPARE_ROWS = 10;
const LASTING_INTERVALS = 10;

/** @param {Case | undefined} result */
export function severityOf(result) {
  return result ? VERDICTS.indexOf(result.verdict) : VERDICTS.length;
}

/**
 * The worst first, then those whose steps differ, and otherwise in the report's order. A skip is no worse than a pass.
 * @param {Report} report
 */
export function rowsOf({ cases, platforms, contrasts }) {
  /** @type {Map<string, Row>} */
  const rows = new Map();
  for (const result of cases) {
    const { id, file, message, tags = [] } = result;
    /** @type {Row} */
    const row = rows.get(id) ?? {
      id,
      cells: platforms.map(() => undefined),
      severity: VERDICTS.indexOf("skip"),
      contrasts: [],
      words: "",
    };
    row.cells[result.column] = result;
    row.severity = Math.min(row.severity, severityOf(result));
    row.words += [id, file, message, ...tags, ""].join("\n").toLowerCase();
    rows.set(id, row);
  }
  for (const contrast of contrasts) rows.get(contrast.id)?.contrasts.push(contrast);
  return [...rows.values()].sort(
    (left, right) => left.severity - right.severity || Number(differs(right)) - Number(differs(left)),
  );
}

/** @param {Row} row */
export function differs(row) {
  return changesIn(row.contrasts) > 0;
}

/**
 * @param {Row} row
 * @returns {Case}
 */
export function worstOf(row) {
  const cases = row.cells.filter((result) => result !== undefined);
  const ran = cases.filter(({ verdict }) => verdict !== "skip");
  return ran.sort((left, right) => severityOf(left) - severityOf(right))[0] ?? cases[0];
}

/**
 * A lasting counter's rate says more than the time that the case was told to take.
 * @param {Case} result
 */
function keyFigure({ verdict, seconds, metrics = {} }) {
  const counter = Object.values(metrics).find(({ series = [] }) => series.length >= LASTING_INTERVALS);
  return verdict === "pass" && counter ? perSecond(counter) : seconds > 0 && duration(seconds * 1e9);
}

/**
 * @param {Row[]} rows
 * @param {Case | undefined} selected
 * @param {(result: Case) => void} select
 */
export function drawRows(rows, selected, select) {
  const list = part("rows");
  list.style.height = `${rows.length * ROW_HEIGHT}px`;
  const first = Math.max(0, Math.floor(part("grid").scrollTop / ROW_HEIGHT) - SPARE_ROWS);
  const shown = rows.slice(first, first + Math.ceil(innerHeight / ROW_HEIGHT) + 2 * SPARE_ROWS);
  list.style.paddingTop = `${first * ROW_HEIGHT}px`;

  const cell = (/** @type {Case | undefined} */ result) =>
    result
      ? button(
          `cell ${result.verdict}${result === selected ? " selected" : ""}`,
          () => select(result),
          element("span", "", spoken(result.verdict.replace("_failure", "").replace("unexpected_", "x"))),
          element("small", "", keyFigure(result)),
        )
      : element("span", "cell absent", "–");
  const drawn = shown.map((row) => {
    const changes = differs(row) && element("b", "differing", `≠ ${changesIn(row.contrasts)}`);
    const name = button("name", () => select(worstOf(row)), changes, ...caseName(row.id));
    name.title = row.id;
    return element("div", row.id === selected?.id ? "row current" : "row", name, ...row.cells.map(cell));
  });
  fill(list, ...drawn);
}

/** @param {number} index */
export function scrollToRow(index) {
  const grid = part("grid");
  const room = grid.clientHeight - part("columns").offsetHeight - ROW_HEIGHT;
  grid.scrollTop = Math.min(Math.max(grid.scrollTop, index * ROW_HEIGHT - room), index * ROW_HEIGHT);
}
