"""The chapters, and the sections that the files of `theorems`, `mistakes` and `floats` put into them."""

import pkgutil
import runpy
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path

from refimpl.errors import InputError
from refimpl.proofs.engine.blocks import Section

PACKAGES = ("theorems", "mistakes", "floats")


@dataclass(frozen=True)
class Chapter:
    id: str
    title: str
    opening: str


CHAPTERS = {
    1: Chapter(
        "fitting-a-line",
        "Fitting a line",
        """We have $n$ rows of data, each with a *predictor* $x_i$ and a *response* $y_i$, and we want the straight line
        that best tells $y$ from $x$. *Least squares* takes “best” to mean that the squared misses add up to as little
        as possible. We reach that line in four small steps, and need no calculus for any of them. Every $sum(y_i)$ in
        this book runs over all the rows, and a hat, as in $betahat$, marks something estimated from the data.""",
    ),
    2: Chapter(
        "many-predictors",
        "Any number of predictors",
        """With several predictors, sums grow unwieldy and matrices take over. Little of them is needed. The *design
        matrix* $X$ has a row $X_i$ for each case and a column for each of the $p$ coefficients; an intercept is a
        column of ones. For a column $b$ of coefficients, $X@b$ is the column of fitted values. The *transpose* $X.T$
        swaps rows with columns, so that $u.T@v$ is the familiar $sum(u_i*v_i)$, and $X.T@X$ is the table of such sums
        for every pair of columns. Multiplying by an *inverse*, such as $inv(X.T@X)$, is the way to divide. Products
        multiply out as usual, except that their order matters and $(A@B).T = B.T@A.T$.""",
    ),
    3: Chapter(
        "quality-of-fit",
        "How good is the fit?",
        """Least squares returns a best fit for any data at all, however poor that best may be. This chapter builds the
        usual measure of how much the fit explains, and then shows what the measure cannot see.""",
    ),
    4: Chapter(
        "three-lines",
        "Three lines through one cloud",
        """So far we have measured misses vertically. That was a choice, and it suits one purpose: predicting $y$ from
        $x$. Two other ways to measure give two other lines. The book’s example for this chapter is the heights of
        199 married couples, where neither variable has a better right than the other to be called the response.""",
    ),
    5: Chapter(
        "chance",
        "What chance does to the fit",
        """Until now the data were just numbers. From here on we suppose that they were *made*, as $y = X@beta + eps$: a
        true relation with unknown coefficients $beta$, plus random *errors*. We assume that the errors have mean 0 and
        one common variance $sigma^2$, and are uncorrelated. Other errors would have given another fit, so the fit too
        has a mean, written $E(betahat)$, and a variance.

        Real data never reveal $beta$. To check a claim about it we invent a small world in which we choose the truth,
        let each error take only a few values, and list everything that can happen. A mean is then a finite sum, and
        we work it out exactly.""",
    ),
    6: Chapter(
        "inference",
        "Tests and intervals",
        """To speak of probabilities we need the shape of the errors, so we now assume that they are independent and
        *normal*. Three facts about normal errors are borrowed without proof. A weighted sum of them is normal. Two such
        sums that are uncorrelated are independent. And their joint distribution looks the same along any set of
        perpendicular directions.

        A sum of $k$ independent squared standard normals is called *chi-squared* on $k$ degrees of freedom. We write
        $Q(u)$ for the chance of exceeding $u$, with a subscript for the distribution: $Q_z$ for the standard normal,
        and likewise $Q_chi$, $Q_t$ and $Q_F$. The *quantile* $qt(0.975, k)$ is the point with 97.5% of $t$ below
        it.""",
    ),
    7: Chapter(
        "reading-residuals",
        "Reading the residuals",
        """Every theorem of the last two chapters began with “suppose”. No number in a regression summary says whether
        the supposition holds. A plot of the residuals often does, and here are the two things to look for first.""",
    ),
    8: Chapter(
        "common-mistakes",
        "Common mistakes",
        """Each of these has been printed in teaching notes, and each is easy to believe. Try to say what is wrong
        before you read on. In every case the mistake is put through the same check as the right version, and fails
        it.""",
    ),
    9: Chapter(
        "floating-point",
        "When the computer does the sums",
        """Every identity so far held with a difference of exactly 0, because this book computes with fractions. Almost
        no regression program does. They use *floating-point* numbers, which keep about 16 digits, and then two formulas
        that are equal on paper can give very different answers.

        Each section here takes a formula that we proved, writes it as a short Python routine, and hands it to refimpl’s
        conformance suite. The findings are the suite’s own, made as this page was built. The suite knows the exact
        answer, and fails a routine only where a sound floating-point method would have done much better.""",
    ),
}


def sections(extra: Iterable[Section] = ()) -> dict[str, Section]:
    """By id, in the order of the book."""
    modules = (
        import_module(module.name)
        for package in PACKAGES
        for module in pkgutil.iter_modules([str(Path(__file__).parent / package)], f"{__package__}.{package}.")
    )
    found: dict[str, Section] = {}
    for section in sorted([*(module.SECTION for module in modules), *extra], key=lambda section: section.place):
        if found.setdefault(section.id, section) is not section:
            raise InputError(f"two sections have the id {section.id!r}")
        if int(section.place) not in CHAPTERS:
            raise InputError(f"{section.id} has the place {section.place}, but the chapters are 1 to {len(CHAPTERS)}")
    return found


def find(id: str, extra: Iterable[Section] = ()) -> Section:
    known = sections(extra)
    if id not in known:
        close = get_close_matches(id.lower(), known, n=3)
        hint = f"did you mean {' or '.join(close)}?" if close else "`refimpl proofs --list` names them all"
        raise InputError(f"there is no proof {id!r}: {hint}")
    return known[id]


def numbers(ordered: Iterable[Section]) -> dict[str, str]:
    """Such as "5.2", by id."""
    chapters = {section.id: int(section.place) for section in ordered}
    order = list(chapters.values())
    return {id: f"{chapter}.{order[: at + 1].count(chapter)}" for at, (id, chapter) in enumerate(chapters.items())}


def from_file(path: Path) -> Section:
    """Run a theorem's file, which is Python."""
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    try:
        section = runpy.run_path(str(path)).get("SECTION")
    except Exception as error:
        raise InputError(f"{path} cannot be loaded: {type(error).__name__}: {error}") from error
    if not isinstance(section, Section):
        raise InputError(f"{path} must define SECTION = Section(...)")
    return section
