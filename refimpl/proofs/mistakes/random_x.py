from refimpl.proofs.authoring import Derivation, Myth, NearMiss, Section, data

SECTION = Section(
    "random-x",
    "Where the randomness comes from",
    Myth("The estimate $betahat$ is random because it is a transformation of $X$."),
    """Every variance and every interval in this book takes $X$ as given. The estimate is random because it is a
    transformation of $y$, and $y$ contains the errors. In the enumeration below the rings have the very same weights in
    every outcome, and the slope varies all the same.""",
    Derivation(
        ("Var(x_i) = 0", "The predictor is held fixed."),
        ("Var(betahat) = C@X.T@Var(y)@X@C", "$X$ only supplies the weights. All the variance enters through $y$."),
        NearMiss("Var(betahat_1) = 0", "This is the mistake. If it were right, fixing $X$ would fix the estimate."),
    ),
    """In a survey the predictors are drawn at random too. The results then hold *given* the values that were drawn,
    provided that the assumptions on the errors do.""",
    place=8.03,
    only=data.DIAMONDS,
    needs=data.LINE,
)
