"""The circumstances in which a block is worked: a table, and all that its enclosing parts have laid down."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from refimpl.proofs.algebra.scope import Scope
from refimpl.proofs.algebra.syntax import Definition, Formula, parse
from refimpl.proofs.engine.blocks import Let, Part, Rivals
from refimpl.proofs.engine.prose import Writer
from refimpl.proofs.engine.table import Need, Table
from refimpl.proofs.engine.worlds import WorldMaker, as_given


@dataclass(frozen=True)
class Setting:
    source: Table
    example: Table
    numbers: Mapping[str, str]
    needs: tuple[Need, ...] = ()
    view: Callable[[Table], Table] | None = None
    definitions: tuple[Definition, ...] = ()
    rivals: Mapping[str, str] = field(default_factory=dict)
    _scopes: dict[WorldMaker, Scope] = field(default_factory=dict, init=False)

    @property
    def table(self) -> Table:
        return self.view(self.source) if self.view else self.source

    @property
    def is_example(self) -> bool:
        return self.source is self.example

    def on(self, table: Table) -> Setting:
        return replace(self, source=table)

    def within(self, part: Part) -> Setting:
        definitions = [entry for block in part.blocks if isinstance(block, Let) for entry in block.new]
        rivals = {k: v for block in part.blocks if isinstance(block, Rivals) for k, v in block.centres.items()}
        return replace(
            self,
            source=part.only or self.source,
            example=part.only or self.example,
            needs=self.needs + part.needs,
            view=part.view or self.view,
            definitions=(*self.definitions, *definitions),
            rivals={**self.rivals, **rivals},
        )

    def unmet_need(self) -> Need | None:
        return next((need for need in self.needs if not self._meets(need)), None)

    def scope(self, world: WorldMaker = as_given) -> Scope:
        if world not in self._scopes:
            self._scopes[world] = world(self.table).scope.defining(self.definitions)
        return self._scopes[world]

    def writer(self, world: WorldMaker = as_given) -> Writer:
        return Writer(self.table, self.scope(world), self.numbers)

    def rivals_in(self, formulas: Sequence[Formula], world: WorldMaker) -> dict[str, str]:
        reach = self.scope(world).reach(*formulas)
        return {name: centre for name, centre in self.rivals.items() if name in reach}

    def _meets(self, need: Need) -> bool:
        if isinstance(need.condition, str):
            return bool(as_given(self.source).scope.evaluate(parse(need.condition)).all())
        return need.condition(self.source)
