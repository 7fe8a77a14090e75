"""The one place where the core names a plugin. No other package can shadow these names."""

from types import MappingProxyType

from andrey_core.registry import builtin

DEFAULTS = MappingProxyType(
    {
        # The estimator behind each function of that name.
        "discover": builtin("likelihood"),
        "direction": builtin("pair_likelihood"),
        "stability": builtin("stability"),
        "score_matching": builtin("score_matching"),
        "loci": builtin("loci"),
        # The component of each kind that serves unless the user names another.
        "effect_analysis": builtin("back_door"),
        "diagnostic": builtin("residuals"),
        "reader": builtin("any"),
        "parser": builtin("auto"),
        "graph_reader": builtin("any"),
        "knowledge": builtin("tetrad"),
        "wording": builtin("english"),
        "plotter": builtin("layered"),
        # The exporters by which a result is printed, and drawn in a notebook.
        "text": builtin("txt"),
        "picture": builtin("svg"),
        # What None stands for, in a kind of part that can be switched off.
        "off": builtin("none"),
    }
)
