"""Names of the choices that both the command line and a config offer. Cheap to import."""

from enum import StrEnum


class Compat(StrEnum):
    """A version of trec_eval whose conventions replace the defaults."""

    V9 = "trec_eval-9"
    V10 = "trec_eval-10"


class Invalid(StrEnum):
    """What to do with a run that has errors."""

    FAIL = "fail"
    SKIP = "skip"
    REPAIR = "repair"


class Order(StrEnum):
    """The column that ranks a run."""

    SCORE = "score"
    RANK = "rank"


class SignificanceTest(StrEnum):
    """A test of the difference between two runs' means."""

    T = "t"
    RANDOMISATION = "randomisation"
    BOOTSTRAP = "bootstrap"
    TUKEY = "tukey"


class Correction(StrEnum):
    """How to allow for testing many pairs of runs."""

    HOLM = "holm"
    NONE = "none"


class Export(StrEnum):
    """A further form for the report's charts or tables."""

    SVG = "svg"
    PDF = "pdf"
    LATEX = "latex"
    MARKDOWN = "markdown"
