import json
import subprocess
import sys

import numpy as np
import pytest

import andrey_core
from andrey_core import ConfigError, build, registry
from andrey_core.config import spec_of

NESTED = {"use": "order_and_prune", "pruner": {"use": "cam", "alpha": 0.01}}


def test_a_name_a_table_and_an_instance_build_the_same():
    cam = build("pruner", "cam", alpha=0.01)
    assert cam == build("pruner", {"use": "andrey-kit:cam", "alpha": np.float64(0.01)})
    assert cam == build("pruner", build("pruner", "cam"), alpha=0.01)
    assert build("estimator", NESTED).pruner == cam


@pytest.mark.parametrize("provider", registry.scan().providers, ids=lambda each: each.target)
def test_a_filled_in_spec_survives_json_and_builds_an_equal_component(provider):
    component = build(provider.kind, provider.qualified_name)
    assert build(provider.kind, json.loads(json.dumps(spec_of(component)))) == component


@pytest.mark.parametrize(
    ("pruner", "error", "message"),
    [
        ("camm", ValueError, r"^pruner: .*Did you mean 'cam'"),
        ({"alpha": 0.1}, ValueError, r"^pruner\.use: "),
        ({"use": "cam", "alfa": 0.1}, ValueError, r"^pruner\.alfa: .*Did you mean 'alpha'"),
        ({"use": "cam", "alpha": 1}, ValueError, r"^pruner\.alpha: cam accepts .* below 1 .*got 1"),
        ({"use": "cam", "alpha": float("nan")}, ValueError, "got nan"),
        ({"use": "cam", "alpha": "0.1"}, TypeError, r"^pruner\.alpha: .*got '0.1'"),
        ({"use": "cam", "alpha": True}, TypeError, "got True"),
        ({"use": "cam", "regressor": "bspline_location_scale"}, ValueError, "test_terms"),
        ("andrey_cam.pruner:Cam", ValueError, "no pruner named"),
        (3, TypeError, "method prune; got 3"),
    ],
)
def test_errors_give_the_path_and_the_cure(pruner, error, message):
    with pytest.raises(error, match=message):
        build("estimator", "order_and_prune", pruner=pruner)


def test_a_second_provider_clashes_by_name_but_leaves_the_defaults_alone(monkeypatch):
    rival = registry.Provider("pruner", "cam", "rival", "1", "missing_module:Cam")
    scan = registry.Scan((*registry.scan().providers, rival), {})
    monkeypatch.setattr(registry, "scan", lambda: scan)
    with pytest.raises(ConfigError, match="'andrey-kit:cam' or 'rival:cam'"):
        build("pruner", "cam")
    with pytest.raises(andrey_core.PluginError, match="Reinstall or remove rival"):
        build("pruner", "rival:cam")
    assert build("estimator", "order_and_prune").pruner == build("pruner", "andrey-kit:cam")


def test_importing_the_package_loads_nothing_heavy():
    code = "import andrey_core, sys; print({'numpy', 'pandas', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
