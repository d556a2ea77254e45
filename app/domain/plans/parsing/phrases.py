"""Tells from its words what a list's title or item is: the plan, a part of the work, or notes.

Of German, Spanish and Chinese it knows only the usual titles of a plan and of notes.
"""

import re

_LONGEST_TITLE = 80


def _title_of(words: str) -> re.Pattern[str]:
    """A pattern for titles about one of the words. “Key notes on fees” is one, and “Take notes” is not."""
    return re.compile(
        r"\W*((a few|some|my|please|key|important|additional|general|final|available|required|expected"
        r"|possible|potential|in|the|user|user's|task|other|safety|security) ){0,3}"
        rf"({words})( (on|about|for|of|from|and|to|used|needed)\b.*|\W*)",
        re.IGNORECASE,
    )


_NOTES = _title_of(
    r"notes?|tips?|assumptions?|explanation|thoughts?|thought process|thinking|reasoning|rationale|overview"
    r"|considerations|risks|tools|goals?|objectives?|outcomes?|alternatively|caveats?|warnings?|reminders?"
    r"|limitations|context|background|information|given( \w+)?|(things|points) to \w+( \w+){0,2}|keep in mind"
    r"|remember|good to know|what (i|we) know( so far)?|questions|please confirm|examples?|example plan"
    r"|advice|precautions|watch out"
    r"|understanding( the \w+)?|details from .{1,40}|request(?=\W*$)|remarques?"
    r"|(wichtiger? )?(hinweise?|anmerkung(en)?|annahmen?|tipps?|begründung|erklärung|überlegungen|ziele?)"
    r"|(notas?|consejos?|supuestos|consideraciones|observaciones|explicación|objetivos?)( importantes?)?"
    r"|(重要|温馨|补充)?(注|注意|注意事项|备注|说明|提示|假设|思路|目标)"
)
_SUMMARY = _title_of("summary|zusammenfassung|resumen|总结")
_PREPARATION = _title_of(
    "analysis|prerequisites|requirements|voraussetzungen|análisis|requisitos|分析|前提条件"
)
# As in “Proposed plan:”, “Here are the steps” and “Final answer”.
_PLAN = re.compile(
    r"\bplan(\W*$|:| (is|would be|will be|for|to)\b)|\bhere('s| is| are)\b.{0,100}\b(plan\b|steps\W*$)"
    r"|\b(the|these|following) steps\W*$"
    r"|^\W*((the|my|final|revised|proposed|suggested|detailed) ){0,2}"
    r"(steps( to (follow|take))?|answer|solution|approach|draft)\W*$"
    r"|^\W*(schritte|vorgehen|pasos( a seguir)?|plan propuesto|(执行|操作|具体)?(步骤|方案))\W*$"
    r"|计划(如下)?\W*$",
    re.IGNORECASE,
)
_ABOUT_THE_PLAN = re.compile(r"\b(of|on|about|for|behind|why) (the|this|these) (plan|steps)\b", re.IGNORECASE)
_THIS_PLAN = re.compile(r"\W*(why |how )?(this plan|these steps) \w", re.IGNORECASE)
_FINAL_PLAN = re.compile(r"\b(final|revised|corrected|updated) (plan|answer)\b", re.IGNORECASE)
_ALTERNATIVE = re.compile(r"\W*(option|alternative|version|approach|plan (\d|[a-c])\b|or\b)", re.IGNORECASE)
_SEQUEL = re.compile(r"\W*(and )?(then|next|after|afterwards|finally|lastly)\b", re.IGNORECASE)
# As in “Day 2”.
_COUNTED = re.compile(r"\W*\w+ \d{1,2}(:|$)")
_SENTENCE_OPENING = re.compile(r"\W*(to|here|i|we|you|let|please|this|so)\b", re.IGNORECASE)
# A word that could be a verb, and then an article, a pronoun or a particle.
_COMMAND = re.compile(
    r"\W*(?!(for|in|on|at|to|of|with|from|about|if|as|here|why|how|what|once|when|before)\b)"
    r"[a-z]+(?<!ing)(?<!ed)(?<![^s]s) (the|an?|it|them|your|in|out|up)\b(?! following)",
    re.IGNORECASE,
)
# Verbs that often open a step, and seldom a noun phrase.
_VERB = re.compile(
    r"\W*(add|analy[sz]e|ask|buy|calculate|cancel|check|choose|collect|compare|compute|confirm|create|define"
    r"|delete|determine|download|enter|evaluate|find|gather|get|identify|install|list(?! of)|obtain|open|pay"
    r"|prepare|read|retrieve|review|run|search|select|sell|send|set|summari[sz]e|verify|write)( |$)",
    re.IGNORECASE,
)
_STATEMENT = re.compile(
    r"(the|an?|they|this|it|there|user|your?(?! (will|should|must|need)))\b", re.IGNORECASE
)
_ASIDE = re.compile(
    r"\W*(\w+ ){0,2}(notes?|plan|summary|tips?|assumptions?|explanation|hinweise?|notas?|注意?|备注|说明)\b",
    re.IGNORECASE,
)


def names_the_plan(title: str) -> bool:
    if _ABOUT_THE_PLAN.search(title) or _NOTES.fullmatch(title) or _ALTERNATIVE.match(title):
        return False
    # “Write the plan” is a step.
    if is_command(title) and len(title.split()) <= 3:
        return False
    return bool(_PLAN.search(title))


def names_the_final_plan(title: str) -> bool:
    return bool(_FINAL_PLAN.search(title))


def comments_on_the_plan(title: str) -> bool:
    """Whether it speaks of a plan that came before, as “Why this plan works” does."""
    return bool(_THIS_PLAN.match(title))


def names_notes(title: str) -> bool:
    return bool(_NOTES.fullmatch(title)) or names_a_summary(title) or names_preparation(title)


def names_a_summary(title: str) -> bool:
    """Whether it is like “Summary”. That mostly heads notes, but writing one can be part of the work."""
    return bool(_SUMMARY.fullmatch(title))


def names_preparation(title: str) -> bool:
    """Whether it is like “Analysis” or “Prerequisites”, which head a part of the work as often as notes."""
    return bool(_PREPARATION.fullmatch(title))


def names_work(title: str) -> bool:
    """Whether it names a part of the work, as “Then pay”, “Day 2” and “Book the flight” do."""
    return bool(_SEQUEL.match(title) or _COUNTED.match(title)) or is_command(title)


def could_be_a_step(title: str) -> bool:
    return not (names_notes(title) or names_the_plan(title) or _ALTERNATIVE.match(title))


def is_aside(line: str) -> bool:
    """Whether a line of prose opens like “Note:” or “This plan assumes”, and so is no part of a step."""
    return bool(_ASIDE.match(line))


def is_title(line: str) -> bool:
    """Whether a line of prose is a title rather than a sentence."""
    if len(line) > _LONGEST_TITLE or line.endswith((".", "!", "?", "。", "\uff01", "\uff1f")):
        return False
    return not _SENTENCE_OPENING.match(line)


def is_command(text: str) -> bool:
    """Whether its second word shows it to be a command, as in “Log in”. Many commands are missed."""
    return bool(_COMMAND.match(text))


def is_instruction(item: str) -> bool:
    """Whether an item of a list tells someone to act. A title such as “Review” need not."""
    return is_command(item) or bool(_VERB.match(item))


def is_statement(item: str) -> bool:
    """Whether an item only states something, as “The user wants euros” does. A question counts too."""
    return bool(_STATEMENT.match(item)) or item.endswith("?")
