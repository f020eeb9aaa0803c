"""A family: cases that hunt one kind of fault."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np

from refimpl.suite.case import Case, Tier
from refimpl.suite.draw import Draw

Labelled = Iterator[tuple[str, Case]]
Recipe = Callable[[Draw], Labelled]


@dataclass(frozen=True)
class Family:
    name: str  # "tier/topic"
    recipe: Recipe
    published: bool = False  # whether its cases are known data sets, labelled by their names

    @property
    def tier(self) -> Tier:
        return cast(Tier, self.name.partition("/")[0])

    @property
    def hunts(self) -> str:
        """The kind of fault, which is the recipe's docstring."""
        return " ".join((self.recipe.__doc__ or "").split())

    def cases(self) -> list[Case]:
        return list(self._cases)

    @cached_property
    def _cases(self) -> list[Case]:
        return [self._finish(label, case) for label, case in self.recipe(Draw(self.name))]

    def _finish(self, label: str, case: Case) -> Case:
        case = replace(case.copy(), id=f"{self.name}/{label}", tier=self.tier, family=self.name)
        for array in vars(case).values():
            if isinstance(array, np.ndarray):
                array.flags.writeable = False  # all subjects of a process share them
        return case


def family(name: str, *, published: bool = False) -> Callable[[Recipe], Family]:
    """Decorate a generator of labelled cases. It draws from one stream, so new cases go at its end."""
    return lambda recipe: Family(name, recipe, published)
