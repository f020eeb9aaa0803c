// Put your routine in `fit`, and run either of:
//
//     refimpl check subject.mjs:fit
//     refimpl check -- node subject.mjs

import { realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";

// Regress y on x, a list of rows that holds no column of ones. Return the quantities that you have,
// or null for a case that you do not support. A thrown error counts as a refusal.
export function fit({ x, y, intercept, new_x }) {
  if (x[0].length !== 1) return null;
  const sum = (term) => y.reduce((total, _, i) => total + term(i), 0);
  const meanX = intercept ? sum((i) => x[i][0]) / y.length : 0;
  const meanY = intercept ? sum((i) => y[i]) / y.length : 0;
  const slope = sum((i) => (x[i][0] - meanX) * (y[i] - meanY)) / sum((i) => (x[i][0] - meanX) ** 2);
  return {
    coef: intercept ? [meanY - slope * meanX, slope] : [slope],
    prediction: new_x.map(([point]) => meanY + slope * (point - meanX)),
  };
}

// Conventions and further input are declared here too, as in `weights: true`.
fit.refimpl = { name: "my JavaScript routine", version: "0.1" };
