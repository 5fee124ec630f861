// A step among the lines around it.

import { element } from "./elements.js";

/**
 * @param {Excerpt} excerpt
 * @param {Child} [remark] What goes beneath the lines.
 */
export function sourceView({ file, line, column, end_column, source_line, source }, remark) {
  const lines = source.map((text, offset) => {
    const number = element("span", "number", String(source_line + offset));
    if (source_line + offset !== line) return element("div", "", number, text);
    // Columns count characters, not UTF-16 units.
    const piece = (/** @type {number} */ from, to = Infinity) => [...text].slice(from - 1, to - 1).join("");
    const marked = element("mark", "", piece(column, end_column));
    return element("div", "marked", number, piece(1, column), marked, piece(end_column));
  });
  const place = element("div", "place", `${file}:${line}:${column}`);
  return element("div", "source", place, element("pre", "", ...lines), remark);
}
