// The summary, and what the reader has chosen. The choices live in the address, so a view can be linked to.

import { showCase, showPlatform, showWarnings } from "./detail.js";
import { button, counted, element, fill, part, spoken, total, VERDICTS } from "./elements.js";
import { differs, drawRows, rowsOf, scrollToRow, worstOf } from "./grid.js";

/** @type {Report} */
const report = JSON.parse(part("data").textContent ?? "");
const allRows = rowsOf(report);
const search = /** @type {HTMLInputElement} */ (part("search"));

/** In place of a platform's number, it shows the list of warnings. */
const WARNINGS = "warnings";
/** Among the verdicts to filter by, it stands for the rows whose steps differ. */
const DIFFERS = "differing";
const differing = allRows.filter(differs).length;

/** @type {Row[]} */
let matching = [];
/** @type {Case | undefined} */
let selected;

const choices = () => new URLSearchParams(location.hash.slice(1));

/** @param {Record<string, string>} changes */
function choose(changes) {
  const chosen = Object.entries({ ...Object.fromEntries(choices()), ...changes });
  location.replace(`#${new URLSearchParams(chosen.filter(([, value]) => value))}`);
}

/** @param {Case} result */
function select(result) {
  choose({ case: result.id, column: String(result.column), platform: "" });
}

/** @param {Tally} tally */
function verdictBar(tally) {
  const pieces = VERDICTS.filter((verdict) => tally[verdict]).map((verdict) => {
    const piece = element("i", verdict);
    piece.style.flexGrow = String(tally[verdict]);
    piece.title = `${tally[verdict]} ${spoken(verdict)}`;
    return piece;
  });
  return element("div", "bar", ...pieces);
}

/**
 * @param {Platform} platform
 * @param {number} column
 */
function platformCard({ name, devices, summary }, column) {
  return button(
    "platform",
    () => choose({ platform: String(column) }),
    element("b", "", name),
    element("small", "", counted(total(summary), "case")),
    element("span", "", devices),
    verdictBar(summary),
  );
}

function drawHeader() {
  const { summary, platforms, cases } = report;
  const [wrong, passed] = [total(summary, VERDICTS.slice(0, 5)), total(summary, ["pass", "flaky"])];
  const [mood, count, outcome] = wrong
    ? ["fail", wrong, "went wrong"]
    : summary.not_run
      ? ["not_run", summary.not_run, "did not run"]
      : [passed ? "pass" : "skip", passed, "passed"];
  const headline = `${count.toLocaleString("en")} of ${counted(total(summary), "case")} ${outcome}`;
  const unlisted = total(summary) - cases.length;
  document.title = `${headline} · scenario-runner`;
  fill(
    part("summary"),
    element("p", "", "scenario-runner"),
    element("h1", mood, headline),
    differing > 0 &&
      button(
        DIFFERS,
        () => choose({ verdict: DIFFERS, platform: "" }),
        `Steps differ in ${counted(differing, "row")}`,
      ),
    report.warning_count > 0 &&
      button("warning", () => choose({ platform: WARNINGS }), counted(report.warning_count, "warning")),
    unlisted > 0 && element("small", "", `This page has no room to list ${counted(unlisted, "case")}.`),
  );
  fill(part("platforms"), ...platforms.map(platformCard));
  part("grid").style.setProperty("--columns", String(platforms.length));
  const titles = platforms.map(({ name }) => {
    const words = name.split(" ");
    const title = element(
      "span",
      "",
      words.slice(0, 2).join(" "),
      element("small", "", words.slice(2).join(" ")),
    );
    title.title = name;
    return title;
  });
  fill(part("columns"), element("span", "", "Case"), ...titles);
}

/** @param {string[]} wanted */
function drawFilters(wanted) {
  /** @type {Tally} */
  const tally = { ...report.summary, [DIFFERS]: differing };
  const filters = [...VERDICTS, DIFFERS]
    .filter((verdict) => tally[verdict])
    .map((verdict) => {
      const isOn = wanted.includes(verdict);
      const toggled = isOn ? wanted.filter((other) => other !== verdict) : [...wanted, verdict];
      const count = element("b", "", tally[verdict].toLocaleString("en"));
      const filter = button(verdict, () => choose({ verdict: toggled.join(" ") }), count, spoken(verdict));
      filter.ariaPressed = String(isOn);
      return filter;
    });
  fill(part("filters"), ...filters);
}

function draw() {
  const chosen = choices();
  const terms = (/** @type {string} */ name) => (chosen.get(name) ?? "").toLowerCase().match(/\S+/g) ?? [];
  const [words, verdicts] = /** @type {string[][]} */ ([terms("search"), terms("verdict")]);
  if (document.activeElement !== search) search.value = chosen.get("search") ?? "";
  matching = allRows.filter(
    (row) =>
      words.every((word) => row.words.includes(word)) &&
      (verdicts.length === 0 ||
        (verdicts.includes(DIFFERS) && differs(row)) ||
        row.cells.some((result) => result && verdicts.includes(result.verdict))),
  );
  const row = matching.find(({ id }) => id === chosen.get("case")) ?? matching.at(0);
  const column = row?.id === chosen.get("case") ? Number(chosen.get("column") ?? -1) : -1;
  selected = row && (row.cells[column] ?? worstOf(row));

  drawFilters(verdicts);
  fill(part("count"), `${matching.length.toLocaleString("en")} of ${counted(allRows.length, "row")}`);
  const platform = Number(chosen.get("platform") ?? -1);
  if (chosen.get("platform") === WARNINGS) showWarnings(report);
  else if (report.platforms[platform]) showPlatform(platform, report);
  else if (row && selected) showCase(selected, row.contrasts, report);
  else fill(part("detail"), element("p", "empty", "No case matches."));
  part("detail").scrollTop = 0;
  // The list needs its height before it can scroll.
  drawRows(matching, selected, select);
  if (row) scrollToRow(matching.indexOf(row));
  drawRows(matching, selected, select);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const isTyping = event.target === search;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "/" && !isTyping) {
    event.preventDefault();
    search.focus();
  }
  const down = { ArrowUp: -1, ArrowDown: 1 }[event.key] ?? 0;
  const right = isTyping ? 0 : ({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0);
  if (!selected || !(down || right)) return;
  event.preventDefault();
  const row = matching[matching.findIndex(({ id }) => id === selected?.id) + down];
  const next = row?.cells[selected.column + right] ?? (row && down ? worstOf(row) : undefined);
  if (next) select(next);
}

search.addEventListener("input", () => choose({ search: search.value, platform: "" }));
part("grid").addEventListener("scroll", () => drawRows(matching, selected, select));
addEventListener("resize", () => drawRows(matching, selected, select));
addEventListener("hashchange", draw);
addEventListener("keydown", onKey);
drawHeader();
draw();
