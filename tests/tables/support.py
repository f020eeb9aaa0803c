import numpy as np

from refimpl.cli import main

OF_THE_WHOLE = ("coef", "se", "t", "p", "vcov", "sigma", "rss", "r2", "adj_r2", "f", "f_p")


def bits(fit, names=OF_THE_WHOLE):
    """All that two equal fits share, in a form that tells −0 from 0 and takes NaN for itself."""
    return fit.names, fit.n, fit.dropped, [np.asarray(getattr(fit, name)).tobytes() for name in names]


def run_fit(capsys, *words):
    status = main(["fit", *map(str, words)])
    return status, *capsys.readouterr()


def refusal(capsys, *words):
    """The one line with which the command refuses."""
    status, printed, cause = run_fit(capsys, *words)
    assert (status, printed, cause.count("\n")) == (2, "", 1), printed + cause
    return cause
