"""The linear pair methods under scmopy's class names. Each class runs a registered estimator."""

from andrey_core.scm.models import Esa2Scm, GradientNonGaussianScm, ScmSelector

__all__ = ["Esa2Scm", "GradientNonGaussianScm", "ScmSelector"]
