"""Which checks each kind of component gets."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import attrs

from andrey_core.config import build, name_of
from andrey_core.kinds import methods_of
from andrey_core.testing import effects, general, graphs, outlets, samples, seams, statistics
from andrey_core.testing.subject import Arguments, ConformanceError, Subject

Rule = Callable[[Subject], None]
_SIGNIFICANCE = (statistics.false_positive_rate, statistics.power)
_GRAPH = (graphs.no_cycles, graphs.knowledge_honoured)

_SKELETON = (seams.valid_skeleton, seams.skeleton_keeps_knowledge)
# By the protocol's method: its sample arguments, and the rules that are its own.
_CONTRACTS: dict[str, tuple[Callable[..., Arguments], Sequence[Rule]]] = {
    "fit": (graphs.fit_arguments, [graphs.valid_result, *_GRAPH, graphs.takes_what_it_declares]),
    "order": (graphs.fit_arguments, [graphs.valid_order, graphs.knowledge_honoured]),
    "prune": (graphs.prune_arguments, [graphs.valid_edges, *_GRAPH]),
    "test": (
        samples.cause_and_effect,
        [statistics.valid_p_value, statistics.constant_refused, *_SIGNIFICANCE],
    ),
    "fit_location_scale": (samples.cause_and_effect, [statistics.valid_location_scale]),
    "test_terms": (statistics.term_arguments, [statistics.valid_term_tests, *_SIGNIFICANCE]),
    "fit_family": (statistics.family_arguments, [statistics.valid_family_fit]),
    "instrument": (statistics.instrument_arguments, [statistics.ties_kept]),
    "estimate": (effects.study_arguments, [effects.confounder_removed]),
    "analyse": (effects.query_arguments, [effects.right_columns_adjusted]),
    "read": (lambda seed, sample: (Path(sample),), [outlets.valid_knowledge]),
    "read_table": (lambda seed, sample: (Path(sample),), [outlets.valid_table]),
    "read_graph": (lambda seed, sample: (Path(sample),), [outlets.valid_graph]),
    "parse": (lambda seed: (samples.frame(seed),), [outlets.valid_parse]),
    "word_result": (lambda seed: (samples.result(seed), True), [outlets.words_any_answer]),
    "clean": (outlets.clean_arguments, [outlets.valid_cleaning]),
    "pose": (seams.pose_arguments, [seams.roles_kept, seams.edges_carried_back]),
    "bind": (seams.bind_arguments, [seams.valid_families, seams.rows_allowed_for]),
    "search": (seams.search_arguments, [*_SKELETON, seams.given_columns_used]),
    "explain": (seams.explain_arguments, [*_SKELETON, seams.stated_groups_kept]),
    "log_odds": (seams.orient_arguments, [seams.valid_log_odds]),
    "export": (lambda seed: (samples.result(seed),), [outlets.exports_any_result]),
    "plot": (lambda seed: (samples.result(seed),), [outlets.plots_any_result]),
    "diagnose": (outlets.diagnose_arguments, [outlets.valid_findings]),
    "table": (lambda seed: (seed,), [outlets.valid_table]),
    "command": (lambda seed: (), [outlets.valid_command]),
}


@attrs.frozen
class Check:
    """One ``rule`` for one ``subject``. Calling it raises ``ConformanceError`` if it is broken.

    >>> str(checks("instrument", "esa")[0])
    'declared'
    """

    rule: Rule
    subject: Subject

    def __str__(self) -> str:
        return self.rule.__name__

    @property
    def promise(self) -> str:
        return self.rule.__doc__ or ""

    def __call__(self) -> None:
        try:
            self.rule(self.subject)
        except ConformanceError:
            raise
        except (Exception, SystemExit) as error:
            raise ConformanceError(f"It raised {type(error).__name__}: {error}") from error

    def fault(self) -> str | None:
        """Runs the check, and returns what is wrong, if anything."""
        try:
            self()
        except ConformanceError as error:
            return str(error)
        return None


def checks(kind: str, spec: Any, *, sample: str | Path | None = None) -> list[Check]:
    """The checks of a component, to run one by one.

    Args:
        kind: The component's kind.
        spec: Its name, a mapping with ``use``, or an instance.
        sample: For a reader of tables, knowledge or graphs, a file in its format. Without one, it
            is not asked to read.

    Returns:
        A list of ``Check``.

    >>> [check.fault() for check in checks("instrument", "esa")[:2]]
    [None, None]
    """
    component = build(kind, spec)
    found: list[Check] = []
    for method in methods_of(component, kind):
        arguments, own = _CONTRACTS[method]
        rules = [*own, *general.OF_A_CALL]
        if method in ("read", "read_graph"):
            arguments = partial(arguments, sample=sample)
            rules = [outlets.nonsense_refused, *(rules if sample else ())]
        elif method == "read_table":
            arguments = partial(arguments, sample=sample)
            rules = rules if sample else []
        elif method == "fit":
            arguments = partial(arguments, pair=getattr(component, "pair", False))
        subject = Subject(component, method, arguments)
        found += [Check(rule, subject) for rule in rules]
    return [*(Check(rule, subject) for rule in general.OF_THE_CLASS), *found]


def assert_conforms(kind: str, spec: Any, *, sample: str | Path | None = None) -> None:
    """Runs all ``checks`` of a ``kind``, ``spec`` and ``sample``; any faults raise one error.

    >>> assert_conforms("instrument", "esa")
    """
    found = checks(kind, spec, sample=sample)
    if faults := [f"{check}: {fault}" for check in found if (fault := check.fault())]:
        name = name_of(found[0].subject.component)
        raise ConformanceError("\n".join([f"The {kind} {name} breaks its contract.", *faults]))
