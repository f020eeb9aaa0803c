SELECT regr_intercept(y, x) AS intercept, regr_slope(y, x) AS slope, regr_r2(y, x) AS r2,
       corr(y, x) AS cor, covar_samp(y, x) AS cov
FROM data
