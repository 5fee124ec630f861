// The steps whose answers differ between platforms. The runner has found them, and this only draws them.

import { counted, element } from "./elements.js";
import { sourceView } from "./source.js";

/**
 * How many steps of a case differ, on the platform where most do.
 * @param {Contrast[]} contrasts
 */
export function changesIn(contrasts) {
  return Math.max(0, ...contrasts.map(({ change_count }) => change_count));
}

/**
 * @param {Difference} difference
 * @param {string[]} names
 */
function differenceView({ location, ways, other_ways }, names) {
  const rows = ways.flatMap(({ call, circumstances, rows }) => [
    element("tr", "", ...[[call, ...circumstances].join("; "), ...names].map((it) => element("th", "", it))),
    ...rows.map(({ label, cells }) =>
      element("tr", "", ...[label, ...cells].map((cell) => element("td", "", cell))),
    ),
  ]);
  const more = other_ways > 0 && element("p", "more", `and ${counted(other_ways, "more way")}`);
  return sourceView(location, element("div", "answers", element("table", "", ...rows), more));
}

/**
 * @param {Contrast} contrast
 * @param {Platform[]} platforms
 */
export function contrastView(
  { columns, change_count, timing_count, changes, timing, edited_files },
  platforms,
) {
  const names = columns.map((column) => platforms[column].name);
  const unlisted = change_count - changes.length;
  const notes = [
    unlisted > 0 && `The page has no room for ${counted(unlisted, "step")}. The compare command shows all.`,
    ...edited_files.map((file) => `${file} was edited between the runs, so only its unchanged steps count.`),
  ];
  const timed = element(
    "summary",
    "",
    `Timing, which is no change, explains ${counted(timing_count, "step")}`,
  );
  return element(
    "section",
    "contrast",
    element("h3", "", `${names.join(" against ")}: ${counted(change_count, "changed step")}`),
    ...changes.map((step) => element("div", "differing", differenceView(step, names))),
    ...notes.map((note) => note && element("p", "note", note)),
    timing_count > 0 &&
      element("details", "skip", timed, ...timing.map((step) => differenceView(step, names))),
  );
}
