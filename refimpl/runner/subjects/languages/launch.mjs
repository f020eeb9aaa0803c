// Serve a JavaScript function: node launch.mjs FILE FUNCTION

import { pathToFileURL } from "node:url";
import { serve } from "./serve.mjs";

const [file, name] = process.argv.splice(2);
const exported = await import(pathToFileURL(file));
const routine = exported[name] ?? exported.default?.[name];
if (typeof routine === "function") {
  await serve(routine);
} else {
  console.error(`${file} exports no function ${name}`);
  process.exitCode = 1;
}
