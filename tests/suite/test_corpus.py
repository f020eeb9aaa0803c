import hashlib
import json

import numpy as np
import pytest
from hypothesis import given

from refimpl import Case, Declarations, InputError, declare
from refimpl.datasets import nist
from refimpl.judge.tiers import tier_of
from refimpl.judge.tolerance import Reference
from refimpl.suite import corpus, strategies
from refimpl.suite.case import GATING_TIERS, TIERS
from refimpl.suite.draw import Draw

DIGESTS = {"1": "8b3e12b255e263046626d6a3b7b057545c1336a6623cb2a99836330d2d0ae7fe"}
EVERYTHING = Declarations(weights=True, missing="drop", dtypes=("float64", "float32", "int64", "int32"))


def test_the_corpus_keeps_its_bits_within_a_version():
    text = json.dumps([case.to_json() for case in corpus.cases()], allow_nan=False)
    assert hashlib.sha256(text.encode()).hexdigest() == DIGESTS[corpus.VERSION]


def test_the_generator_is_splitmix64():
    """The published first outputs for the seed 0, whose position here is one step past the start."""
    published = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
    assert Draw("").uniform(4)[1:].tolist() == [(bits >> 11) / 2**53 for bits in published]


def test_ids_are_unique_and_name_their_family_and_tier():
    cases = corpus.cases()
    assert len({case.id for case in cases}) == len(cases)
    assert all(case.id.startswith(f"{case.family}/") and case.family.startswith(case.tier) for case in cases)
    assert {case.tier for case in cases} == set(TIERS)
    assert all(family.hunts for family in corpus.FAMILIES.values())


def test_every_nist_set_is_there():
    assert {case.id.split("/")[2] for case in corpus.cases() if case.family.endswith("/nist")} == set(nist.NAMES)


def test_no_gating_case_is_harder_than_its_tier():
    gating = [case for case in corpus.cases() if case.tier in GATING_TIERS]
    assert [case.id for case in gating if TIERS.index(tier_of(Reference(case))) > TIERS.index(case.tier)] == []


def test_a_plain_function_gets_finite_unweighted_doubles_and_half_are_lines():
    cases = corpus.cases(Declarations())
    assert all(case.dtype == "float64" and case.weights is None for case in cases)
    assert all(np.isfinite(part).all() for case in cases for part in (case.x, case.y, case.new_x))
    assert sum(case.k == 1 and case.intercept for case in cases) > len(cases) / 2


def test_shared_cases_cannot_be_written_to():
    with pytest.raises(ValueError, match="read-only"):
        corpus.cases()[0].x[0, 0] = 1


@given(strategies.cases(EVERYTHING, max_rows=30, max_predictors=4))
def test_drawn_cases_are_well_formed_and_survive_json(case):
    assert case.n <= 30
    assert case.k <= 4
    assert not np.isinf(case.x).any()
    again = Case.from_json(json.loads(json.dumps(case.to_json(), allow_nan=False)))
    assert (again.x.tobytes(), again.y.tobytes(), again.dtype) == (case.x.tobytes(), case.y.tobytes(), case.dtype)
    assert tier_of(Reference(case, EVERYTHING)) in TIERS


def test_the_decorator_and_the_attribute_declare_the_same():
    def plain(case): ...

    plain.refimpl = {"weights": True, "dtypes": ["float32"]}
    decorated = declare(weights=True)(declare(dtypes="float32")(lambda case: None))
    assert Declarations.of(plain) == Declarations.of(decorated) == Declarations(weights=True, dtypes=("float32",))


@pytest.mark.parametrize(
    ("declared", "message"),
    [({"weight": True}, "did you mean weights"), ({"missing": "skip"}, "'drop'"), ({"dtypes": []}, "'float32'")],
)
def test_a_wrong_declaration_names_the_choices(declared, message):
    with pytest.raises(InputError, match=message):
        declare(**declared)
