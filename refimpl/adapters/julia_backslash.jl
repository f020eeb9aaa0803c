# Julia's left division: pivoted QR, or LU for a square design.

function fit(case)
    design = case.intercept ? [ones(length(case.y)) case.x] : case.x
    coef = design \ case.y
    (coef=coef, fitted=design * coef)
end
refimpl(::typeof(fit)) = (version=VERSION,)
