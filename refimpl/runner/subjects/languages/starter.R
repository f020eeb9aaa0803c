# Put your routine in `fit`, and run either of:
#
#     refimpl check subject.R:fit
#     refimpl check -- Rscript subject.R

# Regress case$y on the matrix case$x, which holds no column of ones. Return the quantities that you have,
# or NULL for a case that you do not support. An error counts as a refusal.
fit <- function(case) {
  design <- if (case$intercept) cbind(1, case$x) else case$x
  model <- lm.fit(design, case$y)
  list(
    coef = model$coefficients,
    fitted = model$fitted.values,
    sigma = sqrt(sum(model$residuals^2) / model$df.residual)
  )
}

# Conventions and further input are declared here too, as in `weights = TRUE`.
attr(fit, "refimpl") <- list(name = "my R routine", version = "0.1")
