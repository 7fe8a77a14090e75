"""The default wording."""

import attrs

from andrey_core.description import Description
from andrey_core.effects import Effect
from andrey_core.result import Result
from andrey_report.wording import effects, results


@attrs.frozen(kw_only=True)
class English:
    """Plain English sentences, which say what was found and how far to trust it.

    >>> from andrey_core.testing.samples import result
    >>> list(English().word_result(result(), python=True).paragraphs)
    ['legend', 'notes']
    """

    def word_result(self, result: Result, python: bool) -> Description:
        paragraphs = {
            "legend": results.legend(result),
            "hidden_causes": results.hidden_causes(result),
            "changes": results.changes(result),
            "notes": results.notes(result),
        }
        for number, effect in enumerate(result.effects, 1):
            details = list(effects.details(effect))
            lines = [*effects.headlines(effect), *[""] * bool(details), *details]
            paragraphs[f"effect_{number}"] = lines
        return Description(
            headlines=[results.headline(result)],
            edges=results.edge_table(result) if results.lists_edges(result) else (),
            paragraphs=paragraphs,
            questions=results.questions(result, python),
        )

    def word_effect(self, effect: Effect) -> Description:
        return Description(
            headlines=effects.headlines(effect), paragraphs={"details": effects.details(effect)}
        )
