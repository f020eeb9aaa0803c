from refimpl.proofs.authoring import Derivation, Myth, NearMiss, Section, data, worlds

SECTION = Section(
    "invertible-x",
    "What Gauss–Markov really assumes",
    Myth("The Gauss–Markov theorem needs an invertible $X$, and independent, identically distributed errors."),
    """Only a square matrix has an inverse, and for {table} $X$ has {n} rows and {p} columns. What must be invertible is
    $X.T@X$, and it is whenever no column of $X$ is a combination of the others. That is called *full column rank*.""",
    Derivation(
        ("C@X.T@X = identity(p)", "Full column rank is enough for this, and it is all that the proofs used."),
        NearMiss("X@betahat = y", "This is the mistake. With an invertible $X$ every fit would be perfect."),
    ),
    """Of the errors, §gauss-markov used three things: mean 0, equal variance and no correlation. The errors below have
    those, and are anything but independent: when one is not 0, all the others are.""",
    Derivation(
        ("E(eps) = 0", "Each row errs as often up as down."),
        ("Var(eps) = sigma^2*I", "The product of two different errors is always 0, so they are uncorrelated."),
        ("Var(betahat) = sigma^2*C", "And the conclusion holds exactly as before."),
        NearMiss("Var(sum(eps_i^2)) = sum(Var(eps_i^2))", "Independent errors would pass this test. These do not."),
        world=worlds.enumerated_dependent,
    ),
    place=8.05,
    only=data.DIAMONDS,
)
