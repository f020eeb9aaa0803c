// The subject's end of refimpl's protocol, version 1. It needs Node 18, and no change.

import { createInterface } from "node:readline";
import { format } from "node:util";

export async function serve(routine) {
  const send = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr); // what the routine prints is not a reply
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    const request = JSON.parse(line);
    send(`\n${JSON.stringify({ id: request.id, ...(await respond(routine, request)) }, writeNumbers)}\n`);
  }
}

async function respond(routine, request) {
  if (request.op === "echo") return { values: readNumbers(request.values) };
  if (request.op === "fit") return answer(routine, request.case);
  const { name = routine.name, version = "", ...declarations } = routine.refimpl ?? {};
  return { protocol: 1, name, version, declarations };
}

async function answer(routine, problem) {
  for (const name of ["x", "y"]) problem[name] = readNumbers(problem[name]);
  const warnings = [];
  console.warn = process.emitWarning = (...words) => void warnings.push(format(...words));
  try {
    const values = await routine(problem);
    return { status: values == null ? "unsupported" : "answered", values: values ?? {}, warnings };
  } catch (error) {
    return { status: "refused", message: String(error), warnings };
  }
}

function readNumbers(value) {
  return Array.isArray(value) ? value.map(readNumbers) : Number(value);
}

// Left to itself, JSON.stringify writes NaN and both infinities as null, and a typed array as an object.
function writeNumbers(_key, value) {
  if (ArrayBuffer.isView(value)) return Array.from(value);
  if (typeof value === "bigint") return Number(value);
  return typeof value === "number" && !Number.isFinite(value) ? String(value) : (value ?? null);
}
