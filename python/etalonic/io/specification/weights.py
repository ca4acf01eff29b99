"""Each indicator's weight in the whole, from typed weights or from an expert study."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

from etalonic.ahp.decision import decide
from etalonic.errors import InputError, naming
from etalonic.io.cells import name_key
from etalonic.io.study import read_study
from etalonic.wording import listed

Typed: TypeAlias = Mapping[str, float | None]


class Weigher:
    def __init__(self, study: Path | None) -> None:
        self.notes: list[str] = []
        self._study, self._used = study, False
        self._judged: dict[str, float] = {}
        if study:
            judgments = read_study(study)
            with naming(study):
                decision = decide(judgments)
            shares = {
                **dict(zip(decision.items, decision.weights, strict=True)),
                **decision.criteria,
            }
            self._judged = {name_key(name): float(share) for name, share in shares.items()}
            if not decision.consistent:
                self.notes.append(
                    f"The judgments in {study} are inconsistent; `etalonic decide` shows where."
                )

    def weigh(self, groups: Typed, members: Mapping[str, Typed]) -> dict[str, float]:
        judged = {group: self._look_up(names) for group, names in members.items()}
        whole = all(None not in shares.values() for shares in judged.values())
        sums = {group: sum(filter(None, shares.values())) for group, shares in judged.items()}
        outer = self._shares(groups, sums if whole and len(groups) > 1 else self._look_up(groups))
        weights = {
            name: outer[group] * share
            for group, typed in members.items()
            for name, share in self._shares(typed, judged[group]).items()
        }
        if self._study and not self._used:
            raise InputError(f"{self._study} weighs none of these groups or indicators")
        return weights

    def _look_up(self, names: Typed) -> Typed:
        return {name: self._judged.get(name_key(name)) for name in names}

    def _shares(self, typed: Typed, judged: Typed) -> dict[str, float]:
        """Siblings all have typed weights, or are all in the study, or else are equal."""
        is_typed, is_judged = (any(w is not None for w in ws.values()) for ws in (typed, judged))
        if is_typed and None not in judged.values():
            raise InputError(f"{listed(list(typed))} are weighed both here and in {self._study}")
        weights = typed if is_typed else judged if is_judged else dict.fromkeys(typed, 1.0)
        self._used |= weights is judged
        known = {name: weight for name, weight in weights.items() if weight is not None}
        if lacking := [name for name in weights if name not in known]:
            where = "" if is_typed else f" in {self._study}"
            raise InputError(
                f"no weight{where} for {listed(lacking)}, unlike {listed(list(known))}"
            )
        total = sum(known.values())
        if known and (min(known.values()) < 0 or not total):
            raise InputError(f"the weights of {listed(list(known))} must be positive, or some 0")
        return {name: weight / total for name, weight in known.items()}
