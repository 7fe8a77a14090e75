"""The one type that every estimator returns."""

from __future__ import annotations

import html
from base64 import b64encode
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from andrey_core.column import ColumnFinder, Label
from andrey_core.config import build, part_within
from andrey_core.defaults import DEFAULTS
from andrey_core.description import Description
from andrey_core.design import Design, as_indices
from andrey_core.edge import EDGE_TYPES, Edge, HiddenCause
from andrey_core.effects import Effect
from andrey_core.errors import ConfigError
from andrey_core.files.inputs import sources
from andrey_core.files.outputs import exporter_for, write_whole
from andrey_core.graph import Graph
from andrey_core.metadata import SECTION_KEYS, Metadata, as_keys, sections_in
from andrey_core.questions import OpenQuestion, open_questions
from andrey_core.roles import Roles
from andrey_core.sections import Change, Diagnostics, Stability, Verdict, record, sentences
from andrey_core.table import Table

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

MOST_EDGES_ECHOED = 60


def plain(value: Any) -> Any:
    """The same ``value`` in the types JSON has, so that a saved result equals the one in memory.

    >>> plain({"p": np.float64("inf"), "order": (1, 0)})
    {'p': None, 'order': [1, 0]}
    """
    if attrs.has(type(value)):
        fields = [field for field in attrs.fields(type(value)) if field.init]
        return {field.alias: plain(getattr(value, field.name)) for field in fields}
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, float) and not np.isfinite(value):
        return None
    return value if isinstance(value, str | int | float | None) else str(value)


def _ranked(changes: Iterable[Any]) -> tuple[Change, ...]:
    return tuple(
        sorted(map(record(Change), changes), key=lambda each: (each.condition, -each.strength))
    )


def _effects(effects: Iterable[Any]) -> tuple[Effect, ...]:
    return tuple(map(record(Effect), effects))


def _design(design: Any) -> Design:
    return record(Design)(design)


@attrs.frozen(kw_only=True, repr=False)
class Result:
    """What every estimator returns: a graph, and the sections that apply to it.

    Args:
        structure: The ``Graph``.
        ordering: Column indices, causes first.
        verdict: The answer on a pair.
        stability: What fits on subsamples found.
        diagnostics: How well the graph describes the table.
        changes: A ``Change`` for each column whose own mechanism a condition changed.
        effects: The sizes of effects that were asked for.
        set_aside: The reason for each column that took no part.
        design: The ``Design`` that the fit took, declared or inferred, with its largest lag.
        notes: Sentences on what was taken for time and unit, discounted, or cut short.
        metadata: What else the method reports. It may give the verdict's fields, ``set_aside``,
            ``stability`` and ``diagnostics`` here in plain values, in place of those arguments.
        config: How to make the result again.
        table, estimator: The data and the method that was run, which are never saved or compared.
        wording: The spec of what puts it in words; see ``worded``. Nor is this saved or compared.

    >>> table = Table.from_data({"rain": [1, 2], "crop": [3, 5], "price": [9, 7]})
    >>> result = Result.of(table, [Edge(0, 1, 0.6), Edge(1, 2, 0.4, sign="-")], [0, 1, 2])
    >>> result.around("price").edges[["cause", "effect", "sign"]].values.tolist()
    [['crop', 'price', '-']]
    """

    structure: Graph
    ordering: tuple[int, ...] = attrs.field(converter=as_indices)
    verdict: Verdict | None = None
    stability: Stability | None = None
    diagnostics: Diagnostics | None = None
    ranked_changes: tuple[Change, ...] = attrs.field(default=(), converter=_ranked, alias="changes")
    effects: tuple[Effect, ...] = attrs.field(default=(), converter=_effects)
    set_aside: dict[Label, str] = attrs.field(factory=dict)
    design: Design = attrs.field(factory=Design, converter=_design)
    notes: tuple[str, ...] = attrs.field(default=(), converter=sentences)
    _metadata: dict[str, Any] = attrs.field(factory=dict, converter=plain)
    config: dict[str, Any] = attrs.field(factory=dict, converter=plain)
    table: Table | None = attrs.field(default=None, eq=False)
    estimator: Any = attrs.field(default=None, eq=False)
    wording: Any = attrs.field(default=None, eq=False)

    def __attrs_post_init__(self) -> None:
        """Moves a section that was given as metadata to its field, unless that is given too."""
        given = sections_in(self._metadata, pair=len(self.structure.labels) == 2)
        for name, keys in SECTION_KEYS.items():
            if section := getattr(self, name) or given.get(name):
                object.__setattr__(self, name, section)
                for key in keys:
                    self._metadata.pop(key, None)

    @classmethod
    def of(
        cls,
        table: Table,
        edges: Iterable[Edge],
        ordering: Iterable[int],
        metadata: dict[str, Any] | None = None,
        *,
        kind: str | None = None,
        hidden: Iterable[HiddenCause] = (),
        **sections: Any,
    ) -> Result:
        """A result over the columns of a table, as an estimator returns it.

        Args:
            table: What was fitted. Its design is the result's, unless ``design`` is given.
            edges: Each ``Edge``, between column indices.
            ordering: Column indices, causes first.
            metadata: What else the method reports.
            kind: That of the graph: ``series`` if an edge has a lag and else ``dag``, unless given.
            hidden: Each ``HiddenCause``.
            sections: Other arguments of ``Result``, such as ``notes``.

        >>> table = Table.from_data({"rain": [1, 2], "crop": [3, 5]})
        >>> Result.of(table, [Edge(0, 1, 0.6, "given", lag=1)], [0, 1]).structure.kind
        'series'
        """
        edges = list(edges)
        kind = kind or ("series" if any(edge.lag for edge in edges) else "dag")
        graph = Graph(table.labels, edges, kind, hidden)
        sections.setdefault("design", table.design)
        return cls(structure=graph, ordering=ordering, metadata=metadata or {}, **sections)

    @property
    def metadata(self) -> dict[str, Any]:
        """What else the method reports, and a view of four sections in plain values.

        Those are the verdict's fields, ``set_aside``, ``stability`` and ``diagnostics``.
        """
        sections = as_keys(self.verdict, self.set_aside, self.stability, self.diagnostics)
        return Metadata(self._metadata, plain(sections))

    @property
    def edges(self) -> pd.DataFrame:
        """A row for each edge; see ``Edge`` for the columns. A PAG's also have their ``marks``."""
        import pandas as pd

        graph, labels = self.structure, self.structure.labels
        fields = ["strength", "orientation", "confidence", "sign", "lag"]
        rows = [
            (labels[edge.cause], labels[edge.effect], *(getattr(edge, name) for name in fields))
            for edge in graph.edges
        ]
        frame = pd.DataFrame(rows, columns=["cause", "effect", *fields])
        if graph.kind == "pag":
            frame["marks"] = [EDGE_TYPES[edge.marks][1] for edge in graph.edges]
        return frame.astype({"strength": float, "confidence": float, "lag": int})

    @property
    def hidden(self) -> list[list[Label]]:
        """For each hidden cause, the columns that it drives. These links are not in ``edges``."""
        labels = self.structure.labels
        return [[labels[effect] for effect in cause.effects] for cause in self.structure.hidden]

    @property
    def changes(self) -> pd.DataFrame:
        """Each ``condition``, each ``column`` whose mechanism it changed, and the ``strength``."""
        import pandas as pd

        frame = pd.DataFrame(plain(self.ranked_changes), columns=list(attrs.fields_dict(Change)))
        return frame.astype({"strength": float})

    @property
    def questions(self) -> list[OpenQuestion]:
        """The two or three questions whose answers would settle most undecided edges."""
        return open_questions(self.structure, whole="focus" not in self.config)

    @property
    def frequencies(self) -> pd.DataFrame:
        """Every arrow seen in a subsample, with the share that have it, and in a series its lag."""
        import pandas as pd

        if self.stability is None:
            raise AttributeError(
                "This result has no frequencies. Get one that has from andrey_core.stability(data)."
            )
        arrows = self.stability.frequencies
        lagged = self.structure.kind == "series" or any(arrow.lag for arrow in arrows)
        return pd.DataFrame(
            plain(arrows), columns=["cause", "effect", "frequency"] + ["lag"] * lagged
        )

    def arrow_shares(self, lag: int = 0) -> dict[tuple[Label, Label], float] | None:
        """The frequencies at one ``lag`` by (cause, effect), or None if they were not measured.

        >>> from andrey_core.testing.samples import result
        >>> result().arrow_shares() is None
        True
        """
        if self.stability is None:
            return None
        arrows = (each for each in self.stability.frequencies if each.lag == lag)
        return {(each.cause, each.effect): each.frequency for each in arrows}

    def around(self, column: Label) -> Result:
        """The part that bears on one ``column``: its edges, and what shares a hidden cause with it.

        Around the column of conditions are the columns that they changed. Nothing is fitted again,
        so each strength is still the one found among all the columns.

        >>> from andrey_core.testing.samples import result
        >>> result().around("c").structure.labels
        ('b', 'c')
        """
        graph = self.structure
        centre = ColumnFinder(graph.labels)(column, "focus")
        if self.verdict:
            return self
        edges = [edge for edge in graph.edges if centre in (edge.cause, edge.effect)]
        hidden = [cause for cause in graph.hidden if centre in cause.effects]
        near = {end for edge in edges for end in (edge.cause, edge.effect)}
        if centre == self.design.condition:
            near |= {graph.labels.index(change.column) for change in self.ranked_changes}
        near = near.union([centre], self.design.role_columns, *(each.effects for each in hidden))
        kept, label = sorted(near), graph.labels[centre]
        names = {graph.labels[at] for at in kept}
        note = f"This is only the part around {label!r}, of {len(graph.labels):,} columns."
        return Result(
            structure=attrs.evolve(graph, edges=edges, hidden=hidden).take(kept),
            ordering=[kept.index(at) for at in self.ordering if at in near],
            stability=self.stability and self.stability.around(label, names),
            diagnostics=self.diagnostics and self.diagnostics.around(label),
            changes=[change for change in self.ranked_changes if change.column in names],
            effects=[each for each in self.effects if label in (each.cause, each.outcome)],
            set_aside={name: why for name, why in self.set_aside.items() if name in names},
            design=self.design.take(kept),
            notes=[*self.notes, note],
            metadata={key: each for key, each in self._metadata.items() if key not in SECTION_KEYS},
            config=self.config | {"focus": label},
            table=self.table and self.table.take_columns(kept),
            estimator=self.estimator,
            wording=self.wording,
        )

    def leaning(self) -> Result:
        """This result with each undecided edge ``assumed`` to run as it leans: a DAG, by choice.

        >>> from andrey_core.testing.samples import result
        >>> result().leaning().edges.orientation.tolist()
        ['assumed', 'supported']
        """
        return attrs.evolve(
            self, structure=self.structure.leaning(), config=self.config | {"leaning": True}
        )

    def part(self, kind: str) -> Any:
        """The component of that ``kind`` that found this graph; the default's, if it had none.

        What works on from a graph asks for its cleaner and its row model, to see the same rows.

        >>> from andrey_core.testing.samples import result
        >>> result().part("cleaner") == build("cleaner", "likelihood")
        True
        """
        used = part_within(self.estimator or self.config.get("estimator"), kind)
        return build(kind, used or part_within(build("estimator", DEFAULTS["discover"]), kind))

    def diagnose(self, data: Any = None, *, diagnostic: Any = DEFAULTS["diagnostic"]) -> Result:
        """This result with its ``diagnostics``: how well each column is explained.

        ``data`` is the table, which a loaded result lacks, and ``diagnostic`` is a spec.

        >>> from andrey_core.testing.samples import result
        >>> len(result().diagnose().diagnostics.summaries)
        4
        """
        table = self.table
        if data is not None:
            roles = Roles.saved_in(self.config)
            table = roles.table_of(data, self.structure.labels, self.config.get("parser"))
        if table is None:
            raise ConfigError("A saved result holds no rows. Give them: result.diagnose(data).")
        findings = plain(build("diagnostic", diagnostic).diagnose(table, self))
        diagnostics = Diagnostics(findings)
        if "focus" in self.config:  # the other columns are shown without some of their causes
            diagnostics = diagnostics.around(self.config["focus"])
        return attrs.evolve(self, diagnostics=diagnostics, table=table)

    def worded(self, wording: Any) -> Result:
        """This result, to be printed and saved as text in another ``wording``, given as a spec.

        >>> from andrey_core.testing.samples import result
        >>> result().worded("english").wording
        English()
        """
        return attrs.evolve(self, wording=build("wording", wording))

    def describe(self, *, python: bool = True) -> Description:
        """What printing shows, in its parts. With ``python``, questions show their answers as code.

        >>> from andrey_core.testing.samples import result
        >>> result().describe().edges[1]
        ('a', '-->', 'b', '0.90', 'supported')
        """
        return build("wording", self.wording or DEFAULTS["wording"]).word_result(self, python)

    def plot(self, plotter: Any = DEFAULTS["plotter"]) -> Figure:
        """A Matplotlib figure by the ``plotter``: the graph, or for a pair both fits.

        >>> from andrey_core.testing.samples import result
        >>> result().plot().savefig("graph.pdf")
        """
        return build("plotter", plotter).plot(self)

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Writes to ``path``, in the format of its extension: json, html, png, svg, csv, dot, ...

        An earlier output is replaced, and any other file only with ``overwrite``. A table or
        knowledge file that this program has read never is.

        >>> from andrey_core.testing.samples import result
        >>> result().save(path="graph.json")
        """
        write_whole(path, exporter_for(path).export(self), sources, overwrite=overwrite)

    def __str__(self) -> str:
        return build("exporter", DEFAULTS["text"]).export(self).decode().rstrip()

    def __repr__(self) -> str:
        echo = build("exporter", DEFAULTS["text"], most_edges=MOST_EDGES_ECHOED)
        return echo.export(self).decode().rstrip()

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        picture = b64encode(build("exporter", DEFAULTS["picture"]).export(self)).decode()
        # The class keeps a notebook from reading dollar signs in names as mathematics.
        return (
            f'<img alt="The result, drawn" src="data:image/svg+xml;base64,{picture}">'
            f'<pre class="tex2jax_ignore mathjax_ignore">{html.escape(repr(self))}</pre>'
        )
