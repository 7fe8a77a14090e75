"""The kinds of component. ``protocols`` gives the signature and the contract of each method."""

# A component may state the version it was written for in a class attribute ``protocol_version``.
PROTOCOL_VERSION = 1

# Each kind is the entry-point group ``andrey_core.<kind>``; a component has one of its methods.
KINDS: dict[str, tuple[str, ...]] = {
    "estimator": ("fit",),
    "orderer": ("order",),
    "pruner": ("prune",),
    "independence_test": ("test",),
    "regressor": ("fit_location_scale", "test_terms", "fit_family"),
    "instrument": ("instrument",),
    "effect_estimator": ("estimate",),
    "effect_analysis": ("analyse",),
    "cleaner": ("clean",),
    "row_model": ("pose",),
    "score": ("bind",),
    "search": ("search",),
    "hidden_finder": ("explain",),
    "orienter": ("log_odds",),
    "reader": ("read_table",),
    "parser": ("parse",),
    "knowledge": ("read",),
    "graph_reader": ("read_graph",),
    "wording": ("word_result",),
    "exporter": ("export",),
    "plotter": ("plot",),
    "diagnostic": ("diagnose",),
    "example": ("table",),
    "command": ("command",),
}


def methods_of(component: object, kind: str) -> list[str]:
    """Those of a kind's methods that a component, or its class, has."""
    return [name for name in KINDS[kind] if callable(getattr(component, name, None))]
