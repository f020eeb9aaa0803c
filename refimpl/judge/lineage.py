"""Which quantities a routine usually computes from which, so that an error is blamed on its source."""

from collections.abc import Container
from functools import cache

# A quantity that is not listed is taken to come from the coefficients. No subject reports the two helpers.
_PARENTS = {
    "coef": (),
    "critical value": (),
    "tail": (),
    "cov": (),
    "cor": ("cov",),
    "pca_slope": ("cov",),
    "pca_intercept": ("pca_slope",),
    "df_resid": ("rank",),
    "leverage": ("rank",),
    "residuals": ("fitted",),
    "rss": ("residuals",),
    "sigma_ml": ("rss",),
    "sigma": ("rss", "df_resid"),
    "vcov": ("sigma",),
    "se": ("vcov",),
    "t": ("se",),
    "p": ("t", "tail"),
    "confint": ("se", "critical value"),
    "mean_interval": ("prediction", "se", "critical value"),
    "prediction_interval": ("mean_interval",),
    "r2": ("rss",),
    "adj_r2": ("r2", "df_resid"),
    "f": ("r2", "sigma"),
    "f_p": ("f", "tail"),
    "loglik": ("sigma_ml",),
    "aic": ("loglik", "df_resid"),
    "bic": ("aic",),
    "rstandard": ("sigma", "leverage"),
    "rstudent": ("rstandard",),
    "cooks_distance": ("rstandard",),
    "se_hc0": ("residuals",),
    "se_hc1": ("se_hc0", "df_resid"),
    "se_hc2": ("se_hc0", "leverage"),
    "se_hc3": ("se_hc2",),
    "anova_f": ("anova_ss", "sigma"),
    "anova_p": ("anova_f", "tail"),
    "nested_f": ("sigma",),
    "nested_p": ("nested_f", "tail"),
    "contrast_f": ("vcov",),
    "contrast_p": ("contrast_f", "tail"),
}


def _parents(quantity: str) -> tuple[str, ...]:
    return _PARENTS.get(quantity, ("coef",))


@cache
def ancestors(quantity: str) -> frozenset[str]:
    return frozenset(_parents(quantity)).union(*map(ancestors, _parents(quantity)))


def hidden_sources(quantity: str, reported: Container[str]) -> set[str]:
    """The ancestors that could be at fault unseen: the subject reports neither them nor any step on the way."""
    hidden = {parent for parent in _parents(quantity) if parent not in reported}
    return hidden.union(*(hidden_sources(parent, reported) for parent in hidden))
