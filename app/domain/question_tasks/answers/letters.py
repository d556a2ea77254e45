"""Takes out of a text the differences that depend on someone's keyboard, and leaves those that make words."""

import unicodedata

import regex

_LOOKALIKES = str.maketrans(
    {
        **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"),
        **dict.fromkeys("\u2018\u2019\u02bb\u02bc\u2032`", "'"),
        **{"\u2044": "/", "\u066b": ".", "\u066c": ",", "\u266f": "#"},
        # Latin letters whose accent Unicode does not take apart.
        **{"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th"},
    }
)
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"})
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Variation_Selector}\u0640®™]")
_LATIN_ACCENTS = regex.compile(r"(?<=\p{Latin})\p{M}+")
_OTHER_DIGIT = regex.compile(r"(?![0-9])\d")
# Marks that writers of these scripts often leave out: Greek accents, Russian stress and the dots of ё,
# Hebrew and Arabic vowel points, and the hamza on an alef.
_OPTIONAL_MARKS = [
    regex.compile(pattern)
    for pattern in (
        r"(?<=\p{Greek})\p{M}+",
        r"(?<=[\u0430\u0435\u0438\u043e\u0443\u044b\u044d\u044e\u044f])\u0301",
        r"(?<=\u0435)\u0308",
        r"(?<=\p{Hebrew})\p{M}+",
        r"[\u064b-\u0652\u0670]",
        r"(?<=\u0627\p{M}*)[\u0653-\u0655]",
    )
]


def folded(text: str) -> str:
    """The text in lower case, without Latin accents, and with every script's digits as 0 to 9."""
    text = _INVISIBLE.sub("", text).replace("\u00b4", "'")
    text = unicodedata.normalize("NFKD", text).casefold()
    text = _LATIN_ACCENTS.sub("", text.translate(_LOOKALIKES))
    text = _OTHER_DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0], 0)), text)
    return unicodedata.normalize("NFC", text)


def without_umlauts(text: str) -> str:
    """The text with “ue” for “ü” and so on."""
    return unicodedata.normalize("NFC", text).translate(_UMLAUTS)


def without_optional_marks(text: str) -> str:
    return _without(_OPTIONAL_MARKS, text)


def with_shared_marks(one: str, other: str) -> tuple[str, str]:
    """Both texts without the optional marks that either does without. Marks that both have must agree."""
    decomposed = [unicodedata.normalize("NFD", text) for text in (one, other)]
    unshared = [marks for marks in _OPTIONAL_MARKS if not all(map(marks.search, decomposed))]
    return _without(unshared, one), _without(unshared, other)


def _without(patterns: list[regex.Pattern[str]], text: str) -> str:
    text = unicodedata.normalize("NFD", text)
    for pattern in patterns:
        text = pattern.sub("", text)
    return unicodedata.normalize("NFC", text)
