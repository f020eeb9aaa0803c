"""The book's notation. These definitions are what the page prints and what the checks compute.

Given by the table: n, p, the design matrix X, the column y, the column x of the first predictor, a column of ones,
and the point of prediction, as a number x_0 and as a row X_0. Given by an invented world: beta, sigma and eps.
"""

from refimpl.proofs.algebra.syntax import definition

_DEFINITIONS = {
    "xbar = sum(x_i)/n": "the mean of $x$",
    "ybar = sum(y_i)/n": "the mean of $y$",
    "S_xx = sum((x_i - xbar)^2)": "the spread of $x$, as a sum of squares",
    "S_yy = sum((y_i - ybar)^2)": "the spread of $y$, as a sum of squares",
    "S_xy = sum((x_i - xbar)*(y_i - ybar))": "how $x$ and $y$ move together",
    "s2_x = S_xx/(n - 1)": "the sample variance of $x$",
    "s2_y = S_yy/(n - 1)": "the sample variance of $y$",
    "s_x = sqrt(s2_x)": "the standard deviation of $x$",
    "s_y = sqrt(S_yy/(n - 1))": "the standard deviation of $y$",
    "s_xy = S_xy/(n - 1)": "the sample covariance",
    "r = s_xy/(s_x*s_y)": "the correlation",
    "S(u, v) = sum(u_i*v_i) - sum(u_i)*sum(v_i)/n": "$S_xy$ for any two columns",
    "cor(u, v) = S(u, v)/sqrt(S(u, u)*S(v, v))": "the correlation of any two columns",
    "betahat_1 = S_xy/S_xx": "the slope of the fitted line",
    "betahat_0 = ybar - betahat_1*xbar": "the intercept of the fitted line",
    "w_i = (x_i - xbar)/S_xx": "the weight of row $i$ in the slope",
    "C = inv(X.T@X)": "a square matrix with $p$ rows, which depends on the predictors alone",
    "betahat = C@X.T@y": "the column of fitted coefficients",
    "yhat = X@betahat": "the fitted values",
    "e = y - yhat": "the residuals",
    "H = X@C@X.T": "the hat matrix, which turns $y$ into $yhat$",
    "I = identity(n)": "the identity matrix",
    "RSS(b) = sum((y_i - X_i@b)^2)": "the sum of squares that the coefficients $b$ leave",
    "RSS = sum(e_i^2)": "the residual sum of squares",
    "RSS_on(W) = sum((y_i - W_i@inv(W.T@W)@W.T@y)^2)": "the RSS of a fit on the columns of $W$",
    "TSS = sum((y_i - ybar)^2)": "the total sum of squares",
    "ESS = sum((yhat_i - ybar)^2)": "the explained sum of squares",
    "R2 = ESS/TSS": "the share of the variation that the fit explains",
    "sigmahat2 = RSS/(n - p)": "the unbiased estimate of the error variance",
    "sigmahat = sqrt(sigmahat2)": "the residual standard error",
    "se = sigmahat*sqrt(diag(C))": "the standard errors of the coefficients",
    "t = betahat/se": "the statistics that test each coefficient against zero",
    "F = (ESS/(p - 1))/(RSS/(n - p))": "explained against unexplained variation, each per degree of freedom",
    "alpha = 0.05": "the share of samples in which an interval may miss",
    "q = qt(1 - alpha/2, n - p)": "the point that Student’s $t$ exceeds with probability $alpha/2$",
    "muhat_0 = X_0@betahat": "the fitted mean at the new point",
    "h_0 = X_0@C@X_0.T": "a measure of how far the new point lies from the data",
    "se_0 = sigmahat*sqrt(h_0)": "the standard error of the fitted mean",
    "y_new = X_0@beta + eps_new": "a new observation at that point, with an error of its own",
    "lam_1 = (s2_x + s2_y)/2 + sqrt(((s2_x - s2_y)/2)^2 + s_xy^2)": "the larger eigenvalue of the covariance matrix",
    "lam_2 = s2_x + s2_y - lam_1": "the smaller eigenvalue",
    "mhat = s_xy/(s2_x - lam_2)": "the slope of the principal axis",
    "chat = ybar - mhat*xbar": "the intercept of the principal axis",
}
NOTATION = {entry.name: entry for entry in (definition(source, meaning) for source, meaning in _DEFINITIONS.items())}
