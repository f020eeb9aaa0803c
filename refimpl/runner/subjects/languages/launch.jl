# Serve a Julia function: julia launch.jl FILE FUNCTION

include("serve.jl")

module Subject
include(abspath(ARGS[1]))
end

if !isdefined(Subject, Symbol(ARGS[2]))
    println(stderr, "$(ARGS[1]) has no function $(ARGS[2])")
    exit(1)
end
Serving.serve(getfield(Subject, Symbol(ARGS[2])))
