# The subject's end of refimpl's protocol, version 1. It needs Julia's standard library, and no change.

module Serving

using Logging

const TOKEN = r"\"(?:[^\"\\]++|\\.)*+\"|[][{}]|[^][{}\",:\s]+"
const WORDS = Dict("true" => true, "false" => false, "null" => nothing)
const DTYPES = Dict("float64" => Float64, "float32" => Float32, "int64" => Int64, "int32" => Int32)

read_json(line) = read_value!([found.match for found in eachmatch(TOKEN, line)])

function read_value!(tokens)
    token = popfirst!(tokens)
    token == "[" && return read_items!(tokens, "]")
    token == "{" && return Dict{String,Any}(Pair(pair...) for pair in Iterators.partition(read_items!(tokens, "}"), 2))
    startswith(token, '"') && return String(chop(token; head=1))
    haskey(WORDS, token) ? WORDS[token] : something(tryparse(Int, token), parse(Float64, token))
end

function read_items!(tokens, closing)
    items = []
    while first(tokens) != closing
        push!(items, read_value!(tokens))
    end
    popfirst!(tokens)
    items
end

json(value::Union{Bool,Integer}) = string(value)
json(::Nothing) = "null"
json(items::Union{Tuple,AbstractVector}) = "[" * join(map(json, collect(Any, items)), ",") * "]"
json(fields::AbstractDict) = "{" * join([json(key) * ":" * json(value) for (key, value) in fields], ",") * "}"
json(text) = "\"" * replace(replace(string(text), r"[\"\\]" => s"\\\0"), r"[\x00-\x1f]" => " ") * "\""

# Arrays travel as little-endian bytes, row after row.
function unpack(packed)
    numbers = ltoh.(reinterpret(DTYPES[packed["dtype"]], hex2bytes(packed["hex"])))
    shape = packed["shape"]
    length(shape) == 2 ? permutedims(reshape(numbers, shape[2], shape[1])) : numbers
end

pack(::Union{Nothing,Missing}) = pack(NaN)
pack(numbers::Tuple) = pack(collect(numbers))
function pack(numbers::Union{Number,AbstractArray})
    rows = ndims(numbers) == 2 ? permutedims(numbers) : numbers
    doubles = Float64[coalesce(number, NaN) for number in rows]
    hex = bytes2hex(collect(reinterpret(UInt8, htol.(vec(doubles)))))
    Dict{Any,Any}("dtype" => "float64", "shape" => size(numbers), "hex" => hex)
end

function greet(routine)
    home = parentmodule(routine)
    declares = isdefined(home, :refimpl) && applicable(home.refimpl, routine)
    declared = Dict{Any,Any}(pairs(declares ? home.refimpl(routine) : (;)))
    name, version = pop!(declared, :name, nameof(routine)), pop!(declared, :version, "")
    Dict{Any,Any}("protocol" => 1, "packed" => true, "name" => name, "version" => version, "declarations" => declared)
end

function answer(routine, fields)
    case = (; (Symbol(name) => field isa Dict ? unpack(field) : field for (name, field) in fields)...)
    log = IOBuffer()
    reply = Dict{Any,Any}("status" => "refused") # each status stands if the next step throws
    try
        values = with_logger(() -> routine(case), SimpleLogger(log, Logging.Warn))
        reply["status"] = "crashed"
        isnothing(values) || (reply["values"] = Dict{Any,Any}(name => pack(value) for (name, value) in pairs(values)))
        reply["status"] = isnothing(values) ? "unsupported" : "answered"
    catch error
        reply["message"] = sprint(showerror, error)
    end
    reply["warnings"] = [found[1] for found in eachmatch(r"Warning: (.*)", String(take!(log)))]
    reply
end

function respond(routine, request)
    request["op"] == "hello" && return greet(routine)
    request["op"] == "echo" && return Dict{Any,Any}("values" => pack(unpack(request["values"])))
    answer(routine, request["case"])
end

function serve(routine)
    replies = stdout
    redirect_stdout(stderr) # what the routine prints is not a reply
    for line in eachline(stdin)
        request = read_json(line)
        reply = respond(routine, request)
        reply["id"] = request["id"]
        write(replies, "\n" * json(reply) * "\n")
        flush(replies)
    end
end

end
