"""Common sets of scale points. Those in German, Spanish and Chinese are model-translated."""

from typing import NamedTuple

from app.domain.languages.codes import ENGLISH


class Points(NamedTuple):
    name: str
    language: str
    labels: list[str]


_NAMES = ("Agreement", "Agreement", "Intensity", "Frequency", "Likelihood", "Difficulty")
# A set for each of those names, with | between its points.
_SETS = {
    ENGLISH: (
        "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree",
        "Strongly disagree|Disagree|Somewhat disagree|Neither agree nor disagree"
        "|Somewhat agree|Agree|Strongly agree",
        "Not at all|Slightly|Moderately|Very|Extremely",
        "Never|Rarely|Sometimes|Often|Always",
        "Very unlikely|Unlikely|Neither likely nor unlikely|Likely|Very likely",
        "Very easy|Easy|Neither easy nor difficult|Difficult|Very difficult",
    ),
    "de": (
        "Stimme gar nicht zu|Stimme eher nicht zu|Teils teils|Stimme eher zu|Stimme völlig zu",
        "Stimme gar nicht zu|Stimme nicht zu|Stimme eher nicht zu|Teils teils"
        "|Stimme eher zu|Stimme zu|Stimme völlig zu",
        "Gar nicht|Wenig|Mittelmäßig|Sehr|Äußerst",
        "Nie|Selten|Manchmal|Oft|Immer",
        "Sehr unwahrscheinlich|Unwahrscheinlich|Weder noch|Wahrscheinlich|Sehr wahrscheinlich",
        "Sehr leicht|Leicht|Weder leicht noch schwer|Schwer|Sehr schwer",
    ),
    "es": (
        "Totalmente en desacuerdo|En desacuerdo|Ni de acuerdo ni en desacuerdo"
        "|De acuerdo|Totalmente de acuerdo",
        "Totalmente en desacuerdo|En desacuerdo|Algo en desacuerdo|Ni de acuerdo ni en desacuerdo"
        "|Algo de acuerdo|De acuerdo|Totalmente de acuerdo",
        "Nada|Un poco|Moderadamente|Mucho|Muchísimo",
        "Nunca|Rara vez|A veces|A menudo|Siempre",
        "Muy improbable|Improbable|Ni probable ni improbable|Probable|Muy probable",
        "Muy fácil|Fácil|Ni fácil ni difícil|Difícil|Muy difícil",
    ),
    "zh": (
        "非常不同意|不同意|既不同意也不反对|同意|非常同意",
        "非常不同意|不同意|有点不同意|既不同意也不反对|有点同意|同意|非常同意",
        "完全不|有一点|中等|非常|极其",
        "从不|很少|有时|经常|总是",
        "非常不可能|不太可能|说不准|比较可能|非常可能",
        "非常容易|容易|不难也不容易|困难|非常困难",
    ),
}


def _key(points: Points) -> str:
    key = f"{points.name.lower()}-{len(points.labels)}"
    return key if points.language == ENGLISH else f"{key}-{points.language}"


_ALL = [
    Points(name, language, labels.split("|"))
    for language, sets in _SETS.items()
    for name, labels in zip(_NAMES, sets, strict=True)
]
# By keys such as `agreement-5` and `agreement-5-de`.
COMMON = {_key(points): points for points in _ALL}
