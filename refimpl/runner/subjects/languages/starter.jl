# Put your routine in `fit`, and run either of:
#
#     refimpl check subject.jl:fit
#     refimpl check -- julia subject.jl

using LinearAlgebra

# Regress case.y on the matrix case.x, which holds no column of ones. Return the quantities that you have,
# or `nothing` for a case that you do not support. A thrown error counts as a refusal.
function fit(case)
    design = case.intercept ? [ones(length(case.y)) case.x] : case.x
    n, p = size(design)
    n > p || return nothing
    coef = qr(design) \ case.y
    (coef=coef, sigma=norm(case.y - design * coef) / sqrt(n - p))
end

# Conventions and further input are declared here too, as in `weights=true`.
refimpl(::typeof(fit)) = (name="my Julia routine", version="0.1")
