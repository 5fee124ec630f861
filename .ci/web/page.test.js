// The HTML report, as the real binary writes it and as a reader uses it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const RUNNER = fileURLToPath(new URL("../../target/debug/scenario-runner", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "html-report-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const page = await browser.newPage({ viewport: { width: 1300, height: 800 } });

/** @type {string[]} */
const mishaps = [];
page.on("pageerror", (error) => mishaps.push(error.message));
page.on("console", (message) => mishaps.push(message.text()));
page.on("request", (request) => request.isNavigationRequest() || mishaps.push(request.url()));
afterEach(() => assert.deepEqual(mishaps.splice(0), []));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * @param {number} code
 * @param {string[]} words
 */
function runner(code, ...words) {
  const env = { ...process.env, SCENARIO_RUNNER_CACHE: join(folder, "cache") };
  const { status, stderr } = spawnSync(RUNNER, words, {
    cwd: folder,
    env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  assert.equal(status, code, String(stderr));
}

/**
 * @param {number} code
 * @param {Record<string, string>} files
 * @param {string[]} flags
 */
function run(code, files, ...flags) {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  runner(code, "run", "--backend=cpu", ...Object.keys(files), ...flags);
}

/** @param {string} name */
const open = (name) => page.goto(pathToFileURL(join(folder, name)).href);
/** @param {string} selector */
const texts = (selector) => page.locator(selector).allTextContents();

/**
 * Waits, since the page redraws after the event that changed its address.
 * @param {string} selector
 * @param {string} text
 */
const shows = (selector, text) =>
  page.locator(selector, { hasText: text }).first().waitFor({ timeout: 20_000 });

test("a merged page has a column for each platform, and shows a failure in its source", async () => {
  const pick = "params: {device: 0}\nsteps:\n  - sync_device\n  - set_device: device\n";
  run(0, { "fine.yaml": "steps: [sync_device]", "pick.yaml": pick }, "--label=old", "--json=old.json");
  const stuck = "timeout: 1s\nthreads: {lane: {count: 3, steps: [sleep: forever]}}";
  const flags = ["--label=new", "--json=new.json", "--set=device=99", "--seed=41"];
  run(1, { "pick.yaml": pick, "stuck.yaml": stuck }, ...flags);
  runner(1, "merge", "old.json", "new.json", "--html=merged.html");
  await open("merged.html");

  assert.deepEqual(await texts("h1"), ["2 of 4 cases went wrong"]);
  assert.deepEqual(await texts("#columns > span"), ["Case", "new", "old"]);
  assert.deepEqual(await texts(".name"), ["stuck", "pick", "fine"]);
  assert.deepEqual(await texts(".cell > span, .absent"), ["hang", "–", "fail", "pass", "–", "pass"]);
  assert.ok((await texts("td")).includes("lane[0-2]"));

  await page.keyboard.press("ArrowDown");
  await shows(".marked", "4  - set_device: device");
  assert.deepEqual(await texts("mark"), ["set_device"]);
  await shows(".command", "--set");
  await shows("dl", "seed41");
  await page.keyboard.press("ArrowRight");
  await shows("h2", "passpick");
  await page.reload();
  await shows("h2", "passpick");

  await page.click("#filters .hang");
  await shows("#count", "1 of 3 rows");
  await page.click(".platform >> nth=1");
  await shows("dl", "labelold");
});

test("a merged page shows each step that differs in its source, with both answers", async () => {
  const files = {
    "alike.yaml": "steps: [sync_device]",
    "second.yaml": "steps:\n  - sync_device\n  - {set_device: 1, expect: any} # </script><img src=x>\n",
  };
  for (const [label, devices] of Object.entries({ a: 1, "b<img>": 2, c: 1 })) {
    run(0, files, "--observe", `--label=${label}`, `--cpu-devices=${devices}`, `--json=${label[0]}.json`);
  }
  runner(0, "merge", "a.json", "b.json", "c.json", "--html=differs.html");
  await open("differs.html");

  assert.deepEqual(await texts(".name"), ["≠ 1second", "alike"]);
  assert.deepEqual(await texts(".contrast h3"), ["a against b<img>: 1 changed step"]);
  assert.deepEqual(await texts(".marked"), ["3  - {set_device: 1, expect: any} # </script><img src=x>"]);
  assert.deepEqual(await texts("mark"), ["set_device"]);
  assert.deepEqual(await texts(".answers th"), ["cpuSetDevice", "a", "b<img>"]);
  assert.deepEqual(await texts(".answers td"), ["status", "invalid_device", "success"]);
  assert.equal(await page.locator("img").count(), 0);

  await page.getByText("alike").click();
  await shows("h2", "passalike");
  assert.equal(await page.locator(".contrast").count(), 0);
  await page.getByText("Steps differ in 1 row").click();
  await shows("#count", "1 of 2 rows");
});

test("each metric is plotted from its own data", async () => {
  const steps = "[{sleep: 10ms, measure: nap}, increment: {counter: moved, by: 1000000}]";
  const scenario = `counters: {moved: {unit: bytes}}\nsteps: [{repeat: 30, steps: ${steps}}]`;
  run(0, { "plots.yaml": scenario }, "--html=plots.html", "--json=plots.json");
  await open("plots.html");
  const { moved, nap } = JSON.parse(readFileSync(join(folder, "plots.json"), "utf8")).cases[0].metrics;

  assert.match((await texts(".rate figcaption"))[0], /^moved[\d.]+ MB\/s30 MB in all$/);
  /** @param {string} plot */
  const heights = (plot) =>
    page.locator(`${plot} circle`).evaluateAll((dots) => dots.map((dot) => -Number(dot.getAttribute("cy"))));
  /** @param {number[]} values */
  const slopes = (values) => values.slice(1).map((value, index) => Math.sign(value - values[index]));
  const rates = moved.series.map((/** @type {{rate: number}} */ { rate }) => rate);
  assert.deepEqual(slopes((await heights(".rate")).slice(1, -1)), slopes(rates));
  const latencies = nap.quantiles.map((/** @type {{ns: number}} */ { ns }) => ns);
  assert.deepEqual(slopes(await heights(".latency")), slopes(latencies));
});

test("markup and control characters stay text", async () => {
  const markup = "</script><!--<script><img src=x onerror=console.log(1)>&amp; @@ 😀";
  const [quoted, noisy] = [JSON.stringify(markup), JSON.stringify(`${markup}\u001b[2J\u202e`)];
  const scenario = `tags: [${quoted}]\nparams: {word: {text: ${quoted}}}\nsteps: [print: ${noisy}, fail: ${quoted}]`;
  run(1, { "<b>.yaml": `name: hostile\n${scenario}` }, "--html=hostile.html", `--label=${markup}`);
  await open("hostile.html");

  assert.deepEqual(await texts(".output"), [`${markup}␛[2J\ufffd\n`]);
  assert.deepEqual(await texts(".message"), [`<b>.yaml:4: ${markup}`]);
  assert.deepEqual(await texts(".platform b"), [markup]);
  assert.deepEqual(await texts("mark"), ["fail"]);
  assert.deepEqual([await page.locator("img").count(), await page.locator("script").count()], [0, 2]);
});

test("warnings are counted at the top, listed, and shown beside their case", async () => {
  const misspelt = `steps: [sync_device, {fail: never, when: 'process == "<img>"'}]`;
  run(0, { "unused.yaml": "routines: {idle: []}", "misspelt.yaml": misspelt }, "--html=warned.html");
  await open("warned.html");

  await shows("#detail .warning", 'misspelt.yaml:1: no process is named "<img>"');
  await page.getByText("2 warnings").click();
  await shows("#detail .warning", "unused.yaml:1: this file gives no case");
  assert.equal(await page.locator("img").count(), 0);
});

test("10,000 cases make a small page that draws only the rows in view", async () => {
  const axis = JSON.stringify([...Array(100).keys()]);
  const scenario = `matrix: {x: ${axis}, y: ${axis}}\nrequires: x == 70 and y < 5\nsteps: [assert: y != 3]`;
  run(1, { "many.yaml": scenario }, "--html=many.html");
  assert.ok(statSync(join(folder, "many.html")).size < 8 << 20);
  await open("many.html");

  assert.deepEqual(await texts("h1"), ["1 of 10,000 cases went wrong"]);
  const names = await texts(".name");
  assert.ok(names[0] === "many[x=70,y=3]" && names.length < 100, String(names));
  await page.locator("#grid").evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await page.getByText("many[x=99,y=99]").click();
  await shows("h2", "skipmany[x=99,y=99]");
  await page.keyboard.press("/");
  await page.keyboard.type("X=42,");
  await shows("#count", "100 of 10,000 rows");
  await page.keyboard.type(" nowhere");
  await shows("#detail", "No case matches.");
});
