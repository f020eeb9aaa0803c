from refimpl.proofs.authoring import Derivation, Let, Myth, NearMiss, Rivals, Section, data

SECTION = Section(
    "cross-term",
    "The sign of the cross term",
    Myth("In the proof for a line through the origin, expanding the square gives a cross term that is subtracted."),
    """It is added, since $(u + v)^2 = u^2 + 2*u*v + v^2$. The slip survives because in §slope-origin the cross term is
    0, and the conclusion stands with either sign. To expose it, expand round a slope $c$ that is *not* the best.""",
    Let(("c = 2000", "a poor slope"), ("K = sum(x_i*(y_i - c*x_i))", "the sum in the cross term, no longer 0")),
    Rivals(b="sum(x_i*y_i)/sum(x_i^2)"),
    Derivation(
        ("sum((y_i - b*x_i)^2) = sum(([y_i - c*x_i] + (c - b)*x_i)^2)", "Subtract $c*x_i$ and add it back."),
        ("= sum((y_i - c*x_i)^2) + 2*(c - b)*K + (c - b)^2*sum(x_i^2)", "Expand the square."),
        NearMiss(
            "= sum((y_i - c*x_i)^2) - 2*(c - b)*K + (c - b)^2*sum(x_i^2)", "This is the mistake. Here it is far out."
        ),
    ),
    "A right answer does not vouch for the steps that led to it. That is why this book checks every line.",
    place=8.01,
    only=data.DIAMONDS,
    needs=[data.ONE_PREDICTOR],
)
