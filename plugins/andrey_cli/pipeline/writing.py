"""A pipeline's outputs: checked before any work, and written each apart from the others."""

import logging
from collections.abc import Iterable
from pathlib import Path

from andrey_cli.pipeline.comparison import SIGNATURE, Comparison
from andrey_cli.pipeline.plan import Pipeline
from andrey_core.config import under
from andrey_core.errors import ConfigError, DataError, UsageError
from andrey_core.files import PathLike
from andrey_core.files.outputs import check_outputs, exporter_for, write_whole
from andrey_core.formats.spreadsheet import to_csv
from andrey_core.hooks import stage

PLACEHOLDER = "{estimator}"


class Outputs:
    """Making this checks every path."""

    def __init__(self, pipeline: Pipeline, other_inputs: Iterable[PathLike]) -> None:
        self.inputs, self.overwrite = [*pipeline.inputs, *other_inputs], pipeline.overwrite
        with under("outputs"):
            self.planned = _planned(pipeline)
            paths = (path for path, _ in self.planned)
            check_outputs(paths, self.inputs, overwrite=self.overwrite, signature=SIGNATURE)

    def write(self, comparison: Comparison) -> list[Exception]:
        """Writes what can be written of the finished results, and returns what went wrong."""
        failures: list[Exception] = []
        for path, owner in self.planned:
            if owner is None or owner in comparison.results:
                try:
                    self._write(path, owner, comparison)
                except (UsageError, DataError) as error:
                    failures.append(error)
                except Exception as error:  # an exporter is anyone's code, and may fail in any way
                    failures.append(ConfigError(f"Cannot write {path!r}: {error!r}."))
                    failures[-1].__cause__ = error
        return failures

    def _write(self, path: str, owner: str | None, comparison: Comparison) -> None:
        with stage(f"writing {Path(path).name}"):
            if owner is None:
                content = to_csv(comparison.agreement)
            else:
                content = exporter_for(path).export(comparison.results[owner])
            write_whole(path, content, self.inputs, overwrite=self.overwrite, signature=SIGNATURE)
        logging.getLogger(__name__).info("Wrote %s", path)


def _planned(pipeline: Pipeline) -> list[tuple[str, str | None]]:
    """Each file, and the estimator whose result it holds; None stands for the agreement table."""
    planned: list[tuple[str, str | None]] = []
    for path in pipeline.outputs:
        if PLACEHOLDER in path or not pipeline.estimators:
            exporter_for(path)
            planned += [(path.replace(PLACEHOLDER, name), name) for name in pipeline.methods()]
        elif Path(path).suffix.lower() == ".csv":
            planned.append((path, None))
        else:
            raise ConfigError(
                f"With several estimators, {path!r} must be a .csv file, for the agreement table, "
                f"or have {PLACEHOLDER} in its name, for each one's result."
            )
    # Should a picture fail, the result that can be loaded again is already safe.
    return sorted(planned, key=lambda output: not output[0].lower().endswith(".json"))
