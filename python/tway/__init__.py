"""Combinatorial testing: generate, order and measure suites, and locate what makes them fail."""

from tway import _core
from tway._bench import Benchmark, bench
from tway._coverage import Coverage, Faults, Share, coverage
from tway._data import ModelRows
from tway._generate import Generated, generate
from tway._job import Progress
from tway._locate import Candidate, Cause, Diagnosis, locate
from tway._model import Model
from tway._prioritize import Ordering, prioritize
from tway._scorer import Scorer
from tway._simulate import Study, simulate
from tway.errors import Error, InputError, ResourceError, TwayWarning

__all__ = [
    "Benchmark",
    "Candidate",
    "Cause",
    "Coverage",
    "Diagnosis",
    "Error",
    "Faults",
    "Generated",
    "InputError",
    "Model",
    "ModelRows",
    "Ordering",
    "Progress",
    "ResourceError",
    "Scorer",
    "Share",
    "Study",
    "TwayWarning",
    "backends",
    "bench",
    "coverage",
    "generate",
    "locate",
    "prioritize",
    "simulate",
]
__version__: str = _core.version()


def backends() -> list[str]:
    """Every value of `backend=` that can run on this machine, but for "auto" and "cpu"."""
    return _core.backends()
