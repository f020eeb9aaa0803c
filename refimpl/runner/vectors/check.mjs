// Judge a routine by the vectors beside this file, with nothing but Node:
//
//     node check.mjs ROUTINE.mjs [ANSWERS.json]
//
// ROUTINE exports fit(problem), which returns an object of quantities, or null for a case it does not support.
// The exit status is 1 if it fails. ANSWERS.json is written for `refimpl vectors verify`, which says why.

import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [file, answersFile] = process.argv.slice(2);
const { fit } = await import(pathToFileURL(file));
const vectors = JSON.parse(readFileSync(new URL("vectors.json", import.meta.url)));
const { format, corpus, declarations, quantities, families, tests } = vectors;

const isList = (value) => Array.isArray(value) || ArrayBuffer.isView(value);
const numbers = (value) => (isList(value) ? Array.from(value, numbers) : Number(value ?? NaN));
const flat = (value) => [numbers(value)].flat(2);

async function ask(problem) {
  try {
    const values = await fit({ ...problem, x: numbers(problem.x), y: numbers(problem.y) });
    if (values == null) return { status: "unsupported" };
    const entries = Object.entries(values).map(([name, value]) => [name, numbers(value)]);
    return { status: "answered", values: Object.fromEntries(entries) };
  } catch (error) {
    return { status: "refused", message: String(error) };
  }
}

// One of "ok", "free" (nothing is asked), "nan" and "wrong".
function judgeNumber(got, exact, low, high) {
  if (low === -Infinity && high === Infinity) return "free";
  if (Number.isNaN(low) ? !Number.isFinite(got) : low <= got && got <= high) return "ok";
  if (!Number.isNaN(got)) return "wrong";
  return Math.max(high - exact, exact - low) / Math.abs(exact) <= 0.1 ? "nan" : "free";
}

function judgeQuantity(value, { rows, ...ranges }) {
  const all = flat(value), got = rows ? rows.map((row) => all[row]) : all;
  const [exact, low, high] = [ranges.exact, ranges.low, ranges.high].map(flat);
  if (!Number.isNaN(value) && all.length !== (rows ? rows.at(-1) + 1 : exact.length)) return ["wrong"];
  return exact.map((_, i) => judgeNumber(got[i] ?? NaN, exact[i], low[i], high[i]));
}

function judge({ status, values }, { rank, refusal, expected }) {
  if (status !== "answered") return status === "refused" && refusal === "fails" ? ["wrong"] : [];
  const strange = Object.keys(values).find((name) => !(name in quantities));
  if (strange) throw new Error(`the vectors have no quantity "${strange}"`);
  // NaN for a coefficient that the fit needs: the other numbers describe a smaller model.
  const coef = flat(values.coef ?? []), dropped = coef.filter(Number.isNaN).length;
  if (refusal !== "required" && dropped > 0 && coef.length - dropped < rank) return ["nan"];
  return Object.keys(values).flatMap((name) => (name in expected ? judgeQuantity(values[name], expected[name]) : []));
}

const answers = {};
let checked = 0, failed = 0;
for (const test of tests) {
  const { id, family, tier } = test.case;
  const verdicts = judge((answers[id] = await ask(test.case)), test);
  if (!test.gates) continue;
  if (verdicts.includes("ok") || verdicts.includes("wrong")) checked++;
  if (verdicts.includes("wrong") || (tier === "textbook" && verdicts.includes("nan"))) {
    failed++;
    console.log(`FAILED ${id}: ${families[family].hunts}`);
  }
}
console.log(`${checked} cases checked, ${failed} failed`);
process.exitCode = failed > 0 || checked < tests.length / 20 ? 1 : 0; // skipping nearly all is no pass

if (answersFile) {
  const spell = (_, value) => (typeof value === "number" && !Number.isFinite(value) ? String(value) : value);
  writeFileSync(answersFile, JSON.stringify({ format, corpus, declarations, name: file, answers }, spell));
}
