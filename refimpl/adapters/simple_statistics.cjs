// simple-statistics, which fits one predictor and always has an intercept.

const ss = require("simple-statistics");
const { version } = require("simple-statistics/package.json");

function fit({ x, y, intercept, new_x }) {
  if (x[0].length !== 1 || !intercept) return null;
  const points = y.map((value, i) => [x[i][0], value]);
  const { m, b } = ss.linearRegression(points);
  const line = ss.linearRegressionLine({ m, b });
  return { coef: [b, m], r2: ss.rSquared(points, line), prediction: new_x.flat().map(line) };
}
fit.refimpl = { version };

function moments({ x, y }) {
  if (x[0].length !== 1) return null;
  return { cor: ss.sampleCorrelation(x.flat(), y), cov: ss.sampleCovariance(x.flat(), y) };
}
moments.refimpl = { version };

module.exports = { fit, moments };
