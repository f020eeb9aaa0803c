# R's lm, and what base R derives from it. Base R has no robust errors and no general linear hypothesis.

fit <- function(case) {
  named <- function(x) setNames(as.data.frame(x), sprintf("x%d", seq_len(ncol(x))))
  data <- cbind(named(case$x), y = case$y)
  predictors <- names(data)[-ncol(data)]
  rows <- complete.cases(data)
  regress <- function(terms) {
    formula <- reformulate(c(if (case$intercept) "1" else "0", terms), "y")
    lm(formula, data, weights = case$weights, subset = rows)
  }
  model <- regress(predictors)
  about <- summary(model)
  f <- if (is.null(about$fstatistic)) rep(NA_real_, 3) else about$fstatistic

  # R leaves out aliased columns and rows of zero weight; these put them back in their places.
  by_column <- function(statistic) coef(about)[match(names(coef(model)), rownames(coef(about))), statistic]
  by_row <- function(values, absent = NA) {
    places <- match(names(residuals(model)), names(values))
    ifelse(is.na(places), absent, values[places])
  }
  interval <- function(kind) {
    predict(model, named(case$new_x), interval = kind, level = case$level, weights = 1)[, -1, drop = FALSE]
  }
  sequential <- anova(model)
  sequential <- sequential[match(predictors, rownames(sequential)), ]
  nested <- anova(regress(head(predictors, case$kept)), model)

  list(
    coef = coef(model), se = by_column(2), t = by_column(3), p = by_column(4),
    vcov = vcov(model), confint = confint(model, level = case$level),
    sigma = about$sigma, rss = deviance(model), r2 = about$r.squared, adj_r2 = about$adj.r.squared,
    f = f[1], f_p = pf(f[1], f[2], f[3], lower.tail = FALSE),
    df_resid = df.residual(model), rank = model$rank,
    fitted = fitted(model), residuals = residuals(model), prediction = predict(model, named(case$new_x)),
    mean_interval = interval("confidence"), prediction_interval = interval("prediction"),
    loglik = as.numeric(logLik(model)), aic = AIC(model), bic = BIC(model),
    leverage = by_row(hatvalues(model), 0), rstandard = by_row(rstandard(model)),
    rstudent = by_row(rstudent(model)), cooks_distance = by_row(cooks.distance(model)),
    anova_ss = sequential$`Sum Sq`, anova_f = sequential$`F value`, anova_p = sequential$`Pr(>F)`,
    nested_f = nested$F[2], nested_p = nested$`Pr(>F)`[2]
  )
}
attr(fit, "refimpl") <- list(version = getRversion(), weights = TRUE, missing = "drop")

moments <- function(case) {
  if (ncol(case$x) != 1) return(NULL)
  x <- case$x[, 1]
  answer <- list(cor = cor(x, case$y), cov = cov(x, case$y))
  axes <- prcomp(cbind(x, case$y))
  if (!isTRUE(axes$sdev[1] > axes$sdev[2])) return(answer) # no axis leads, so there is no line
  answer$pca_slope <- axes$rotation[2, 1] / axes$rotation[1, 1]
  answer$pca_intercept <- axes$center[2] - answer$pca_slope * axes$center[1]
  answer
}
attr(moments, "refimpl") <- list(version = getRversion())
