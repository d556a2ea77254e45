"""The language of a study, and the phrases of Planlab's that it replaces."""

LanguageCode = str
# By a phrase of Planlab's, the study's own words for it.
OwnPhrases = dict[str, str]
