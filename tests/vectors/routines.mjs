// A line in sound and faulty forms. The environment variable ROUTINE chooses one.

const sum = (values) => values.reduce((total, value) => total + value, 0);

function line({ x, y, intercept }, { onePass = false, lostDegrees = 2 } = {}) {
  if (x[0].length !== 1 || !intercept) return null;
  const n = y.length, t = x.flat(), meanT = sum(t) / n, meanY = sum(y) / n;
  const slope = onePass
    ? (sum(t.map((v, i) => v * y[i])) - n * meanT * meanY) / (sum(t.map((v) => v * v)) - n * meanT * meanT)
    : sum(t.map((v, i) => (v - meanT) * (y[i] - meanY))) / sum(t.map((v) => (v - meanT) ** 2));
  const fitted = t.map((v) => meanY + slope * (v - meanT));
  const sigma = Math.sqrt(sum(y.map((v, i) => (v - fitted[i]) ** 2)) / (n - lostDegrees));
  return { coef: [meanY - slope * meanT, slope], fitted: Float64Array.from(fitted), sigma };
}

const altered = (change) => (problem) => line(problem) && { ...line(problem), ...change(line(problem), problem) };

export const fit = {
  sound: line,
  "declines hard cases": altered(({ coef }, { tier }) => (tier === "textbook" ? {} : { coef: [coef[0], NaN], sigma: 0 })),
  "one pass": (problem) => line(problem, { onePass: true }),
  "divides by n": (problem) => line(problem, { lostDegrees: 0 }),
  "stops at a block": altered(({ fitted }) => ({ fitted: fitted.map((value, row) => (row < 1024 ? value : 0)) })),
  "rejects falling lines": altered(({ coef }) => {
    if (coef[1] < 0) throw new RangeError("negative slope");
  }),
  "has no sigma": altered(() => ({ sigma: NaN })),
  "no intercept in coef": altered(({ coef }) => ({ coef: coef.slice(1) })),
  "skips all": () => null,
}[process.env.ROUTINE];
