// jStat. Its models.ols takes a design that holds the column of ones.

const { jStat } = require("jstat");
const { version } = require("jstat/package.json");

function fit({ x, y, intercept, level }) {
  if (!intercept) return null; // R², F and the standard errors all assume one
  const model = jStat.models.ols(y, x.map((row) => [1, ...row]));
  return {
    coef: model.coef,
    se: model.t.se,
    t: model.t.t,
    p: model.t.p,
    sigma: model.t.sigmaHat,
    rss: model.SSR,
    r2: model.R2,
    adj_r2: model.adjust_R2,
    f: model.f.F_statistic,
    f_p: model.f.pvalue,
    df_resid: model.df_resid,
    fitted: model.predict,
    residuals: model.resid,
    ...(level === 0.95 && { confint: model.t.interval95 }),
  };
}
fit.refimpl = { version };

function moments({ x, y }) {
  if (x[0].length !== 1) return null;
  return { cor: jStat.corrcoeff(x.flat(), y), cov: jStat.covariance(x.flat(), y) };
}
moments.refimpl = { version };

module.exports = { fit, moments };
