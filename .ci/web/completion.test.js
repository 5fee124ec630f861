// Completion in an editor, as yaml-language-server gives it from the schema that `init` writes.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-jsonrpc/node";

const RUNNER = fileURLToPath(new URL("../../target/debug/scenario-runner", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "completion-"));
execFileSync(RUNNER, ["init", folder]);
const starter = readFileSync(join(folder, "first.yaml"), "utf8");
const schemaLine = starter.slice(0, starter.indexOf("\n") + 1);

const server = spawn("yaml-language-server", ["--stdio"], { stdio: ["pipe", "pipe", "inherit"] });
const editor = createMessageConnection(
  new StreamMessageReader(server.stdout),
  new StreamMessageWriter(server.stdin),
);
// Left to itself, the server would fetch a catalogue of schemas from the network.
const SETTINGS = { schemaStore: { enable: false }, validate: true, completion: true };
editor.onRequest("workspace/configuration", () => [SETTINGS, {}, {}, {}, {}]);
editor.listen();
after(() => {
  editor.dispose();
  server.kill();
  rmSync(folder, { recursive: true });
});
await editor.sendRequest("initialize", {
  rootUri: null,
  capabilities: { workspace: { configuration: true } },
});
await editor.sendNotification("initialized", {});

let documents = 0;

/** @param {string} text */
async function open(text) {
  const uri = pathToFileURL(join(folder, `${documents++}.yaml`)).href;
  await editor.sendNotification("textDocument/didOpen", {
    textDocument: { uri, languageId: "yaml", version: 1, text },
  });
  return uri;
}

/**
 * What the editor offers where the text has `^`.
 * @param {string} marked
 * @returns {Promise<string[]>}
 */
async function offered(marked) {
  const text = `${schemaLine}${marked}\n`;
  const before = text.slice(0, text.indexOf("^")).split("\n");
  const position = { line: before.length - 1, character: before.at(-1)?.length };
  const textDocument = { uri: await open(text.replace("^", "")) };
  /** @type {{items: {label: string}[]}} */
  const { items } = await editor.sendRequest("textDocument/completion", { textDocument, position });
  return items.map((item) => item.label);
}

for (const [marked, wanted] of [
  ["steps:\n  - launch: {^}", "kernel"],
  ["steps:\n  - launch: {k^}", "kernel"],
  ["steps:\n  - launch: {kernel: k, ^}", "grid"],
  ["steps:\n  - launch: {kernel: k, g^}", "grid"],
  ["steps:\n  - launch: {kernel: k, gr^, block: 1}", "grid"],
  ["steps:\n  - {launch: {kernel: k, g^}, expect: any}", "grid"],
  ["steps:\n  - {launch: {kernel: k}, e^}", "expect"],
  ["steps:\n  - {sync: s, expect: n^}", "not_ready"],
  ["steps:\n  - memcpy: {^}", "to"],
  ["steps:\n  - memcpy: {to: a, f^}", "from"],
  ["steps:\n  - record: {e^}", "event"],
  ["steps:\n  - launch:\n      kernel: k\n      g^", "grid"],
  ["steps:\n  - lau^", "launch"],
  ["threads:\n  t:\n    steps:\n      - launch: {kernel: k, g^}", "grid"],
  ["buffers:\n  b: {s^}", "size"],
  ["buffers:\n  b: {size: 4, m^}", "memory"],
  ["buffers:\n  b: {size: 4, memory: p^}", "pinned"],
  ["buffers:\n  b: {size: 4, memory: ^}", "pinned"],
  ["buffers:\n  b: {memory: pinned, ^}", "size"],
  ["steps:\n  - launch:\n      ^", "kernel"],
  ["threads:\n  t:\n    steps: []\n    c^", "count"],
  ["kernels:\n  k: {builtin: a^}", "affine"],
  ["steps:\n  - hipMemPoolCreate: [pool, {l^}]", "location"],
]) {
  test(`${JSON.stringify(marked)} offers ${wanted}`, async () => {
    const labels = await offered(marked);
    assert.ok(labels.includes(wanted), `it offers ${labels.slice(0, 20)}`);
  });
}

test("a key that is there already is not offered again", async () => {
  assert.ok(!(await offered("steps:\n  - launch: {kernel: k, ^}")).includes("kernel"));
});

test("the first scenario is clean, and a misspelt field is marked", async () => {
  /** @param {string} text */
  async function complaints(text) {
    /** @type {string} */
    let uri;
    /** @type {Promise<{message: string}[]>} */
    const published = new Promise((resolve) => {
      editor.onNotification("textDocument/publishDiagnostics", (of) => {
        if (of.uri === uri) resolve(of.diagnostics);
      });
    });
    uri = await open(text);
    return (await published).map((diagnostic) => diagnostic.message).join("\n");
  }
  assert.equal(await complaints(starter), "");
  assert.match(await complaints(starter.replace("value: 7", "value: 7, sise: 4")), /sise/);
});
