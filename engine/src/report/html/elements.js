// Makes elements, and writes numbers as people read them. A string only ever becomes a text node.

/** From worst to best. The first five are alarming. */
export const VERDICTS = "error crash hang fail unexpected_pass not_run flaky known_failure skip pass".split(
  " ",
);

/** Control characters, and those that change the direction of text. */
const INVISIBLE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** @param {string} text */
function visible(text) {
  return text.replace(INVISIBLE, (found) =>
    found < " " ? String.fromCharCode(0x2400 + found.charCodeAt(0)) : "\ufffd",
  );
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(
    ...children.flatMap((child) => (child ? [typeof child === "string" ? visible(child) : child] : [])),
  );
}

/**
 * @param {string} tag
 * @param {string} classes
 * @param {Child[]} children
 */
export function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  fill(made, ...children);
  return made;
}

/**
 * @param {string} classes
 * @param {() => void} action
 * @param {Child[]} children
 */
export function button(classes, action, ...children) {
  const made = element("button", classes, ...children);
  made.addEventListener("click", action);
  return made;
}

/** @param {string} id */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} verdict */
export function spoken(verdict) {
  return verdict.replace("_", " ");
}

/** @param {string} verdict */
export function badge(verdict) {
  return element("span", `badge ${verdict}`, spoken(verdict));
}

/**
 * An id, with its axes set apart.
 * @param {string} id
 */
export function caseName(id) {
  const axes = id.includes("[") ? id.indexOf("[") : id.length;
  return [id.slice(0, axes), element("span", "axes", id.slice(axes))];
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Three digits and a decimal prefix: `12.4k`, or `12.4 kB`.
 * @param {number} value
 * @param {string | undefined} unit
 */
export function amount(value, unit) {
  const rounded = Number(value.toPrecision(3));
  const power = Math.min(6, Math.floor(Math.log10(Math.max(1, Math.abs(rounded))) / 3));
  const [digits, prefix] = [Number((rounded / 1000 ** power).toPrecision(3)), " kMGTPE"[power].trim()];
  return unit === "bytes" ? `${digits} ${prefix}B` : `${digits}${prefix}`;
}

/** @param {Metric} metric */
export function perSecond({ rate, unit }) {
  return `${amount(rate, unit)}/s`;
}

/**
 * @param {Tally} tally
 * @param {string[]} verdicts
 */
export function total(tally, verdicts = VERDICTS) {
  return verdicts.reduce((sum, verdict) => sum + (tally[verdict] ?? 0), 0);
}

/** @param {number} nanoseconds */
export function duration(nanoseconds) {
  const rounded = Number(nanoseconds.toPrecision(3));
  const unit = Math.min(3, Math.floor(Math.log10(Math.max(1, rounded)) / 3));
  return rounded
    ? `${Number((rounded / 1000 ** unit).toPrecision(3))} ${["ns", "µs", "ms", "s"][unit]}`
    : "0";
}
