"""The serving loop of each language, against a routine that misbehaves as its case's id tells it to."""

import json
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from refimpl.errors import RefimplError
from refimpl.runner.subjects import from_target, protocol
from refimpl.runner.subjects.languages import LANGUAGES
from tests.engines import need
from tests.subjects.support import LINE, named, validate

ROUTINES = {
    "r": r"""
        c <- paste <- function(...) stop("the loop must not see these")
        fit <- function(case) {
          switch(case$id, raises = stop('a "quoted" \\ é\n'), skips = return(NULL), exits = quit(status = 3),
                 warns = warning("shaky"), prints = cat('{"id": 1}'), `returns text` = return(list(coef = "steep")))
          list(x = case$x, y = case$y, level = case$level, none = NA)
        }
        attr(fit, "refimpl") <- list(version = "3", weights = TRUE, dtypes = base::c("float64", "float32"))
    """,
    "javascript": r"""
        export async function fit({ id, x, y, level }) {
          if (id === "raises") throw new Error('a "quoted" \\ é\n');
          if (id === "skips") return;
          if (id === "exits") process.exit(3);
          if (id === "warns") console.warn("shaky");
          if (id === "prints") console.log('{"id": 1}');
          return id === "returns text" ? { coef: "steep" } : { x, y: Float64Array.from(y), level, none: undefined };
        }
        fit.refimpl = { version: "3", weights: true, dtypes: ["float64", "float32"] };
    """,
    "julia": r"""
        function fit(case)
            case.id == "raises" && error("a \"quoted\" \\ é\n")
            case.id == "skips" && return nothing
            case.id == "exits" && exit(3)
            case.id == "warns" && @warn "shaky"
            case.id == "prints" && print("{\"id\": 1}")
            case.id == "returns text" && return (coef="steep",)
            Dict("x" => case.x, "y" => case.y, "level" => case.level, "none" => missing)
        end
        refimpl(::typeof(fit)) = (version="3", weights=true, dtypes=["float64", "float32"])
    """,
}


@pytest.fixture(scope="module", params=ROUTINES)
def subject(request, tmp_path_factory):
    language = LANGUAGES[request.param]
    need(language.command[0])
    path = tmp_path_factory.mktemp("a folder") / f"routine{language.suffix}"
    path.write_text(ROUTINES[request.param], encoding="utf-8")
    with from_target(f"{path}:fit") as subject:
        yield subject


def test_the_handshake(subject):
    assert (subject.name, subject.version) == ("fit", "3")
    assert subject.declarations.to_json() == {"weights": True, "dtypes": ["float64", "float32"]}


@pytest.mark.parametrize(("dtype", "bits"), [("float64", "uint64"), ("float32", "uint32")])
def test_any_number_arrives_and_returns_in_its_place(subject, dtype, bits):
    x = np.random.default_rng(0).integers(np.iinfo(bits).max, size=(300, 3), dtype=bits).view(dtype)
    x[np.isnan(x)] = np.nan  # quiet ones
    y = np.resize(np.array([np.nan, np.inf, -np.inf, 0.1], dtype), 300)
    values = subject.ask(replace(LINE, x=x, y=y, new_x=x[:1], level=0.9)).values
    np.testing.assert_equal(values, {"x": x, "y": y, "level": 0.9, "none": np.nan})


@pytest.mark.parametrize(
    ("deed", "status", "words"),
    [
        ("raises", "refused", 'a "quoted" \\ '),
        ("skips", "unsupported", ""),
        ("prints", "answered", ""),
        ('a "strange", id: {\\', "answered", ""),
        ("returns text", "crashed", ""),
        ("exits", "crashed", "status 3"),
    ],
)
def test_a_misdeed_costs_one_case_at_most(subject, deed, status, words):
    reply = subject.ask(named(deed))
    assert (reply.status, words in reply.message) == (status, True), reply
    assert subject.ask(LINE).status == "answered"


def test_warnings(subject):
    assert [subject.ask(case).warnings for case in (named("warns"), LINE)] == [("shaky",), ()]


def test_a_misspelt_function(subject):
    with pytest.raises(RefimplError, match="no function fti"), from_target(f"{subject.source.path}:fti"):
        pass


def test_replies_follow_the_schema(subject):
    language, packed = LANGUAGES[subject.source.language], subject.source.packed
    fits = [protocol.fit_request(named(deed), packed) for deed in ("warns", "raises", "skips")]
    requests = [protocol.hello_request(), protocol.echo_request(packed), *fits]
    lines = "".join(json.dumps({"id": number, **request}) + "\n" for number, request in enumerate(requests))
    command = [*language.command, language.launcher, subject.source.path, "fit"]
    output = subprocess.run(command, input=lines.encode(), capture_output=True, check=True).stdout
    replies = filter(None, output.splitlines())
    for reply, kind in zip(replies, ["greeting", "echo", "answer", "answer", "answer"], strict=True):
        validate(json.loads(reply), kind)
