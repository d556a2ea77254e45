"""What the line above a list says about it: that it is the plan, a part of the plan, or notes."""

import re

LONGEST_TITLE = 80


def _title_of(words: str) -> re.Pattern[str]:
    """“Key notes on fees” is a title of “notes”, and “Take notes” is not."""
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
    r"|understanding( the \w+)?|details from .{1,40}|request(?=\W*$)|hinweise?|notas?|remarques?"
)
_RECAP = _title_of("summary")
_STAGE = _title_of("analysis|prerequisites|requirements")
_PLAN = re.compile(
    r"\bplan(\W*$|:| (is|would be|will be|for|to)\b)|\bhere('s| is| are)\b.{0,100}\b(plan\b|steps\W*$)"
    r"|\b(the|these|following) steps\W*$"
    r"|^\W*((the|my|final|revised|proposed|suggested|detailed) ){0,2}"
    r"(steps( to (follow|take))?|answer|solution|approach|draft)\W*$",
    re.IGNORECASE,
)
_ABOUT_THE_PLAN = re.compile(r"\b(of|on|about|for|behind|why) (the|this|these) (plan|steps)\b", re.IGNORECASE)
_THIS_PLAN = re.compile(r"\W*(why |how )?(this plan|these steps) \w", re.IGNORECASE)
_LAST_WORD = re.compile(r"\b(final|revised|corrected|updated) (plan|answer)\b", re.IGNORECASE)
_CHOICE = re.compile(r"\W*(option|alternative|version|approach|plan (\d|[a-c])\b|or\b)", re.IGNORECASE)
_GOES_ON = re.compile(r"\W*(and )?(then|next|after|afterwards|finally|lastly)\b", re.IGNORECASE)
_COUNTED = re.compile(r"\W*\w+ \d{1,2}(:|$)")
_LEADS_IN = re.compile(r"\W*(to|here|i|we|you|let|please|this|so)\b", re.IGNORECASE)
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
_ASIDE = re.compile(r"\W*(\w+ ){0,2}(notes?|plan|summary|tips?|assumptions?|explanation)\b", re.IGNORECASE)


def names_the_plan(title: str) -> bool:
    if _ABOUT_THE_PLAN.search(title) or _NOTES.fullmatch(title) or _CHOICE.match(title):
        return False
    return bool(_PLAN.search(title)) and not (is_command(title) and len(title.split()) <= 3)


def names_the_last_plan(title: str) -> bool:
    return bool(_LAST_WORD.search(title))


def speaks_of_an_earlier_plan(title: str) -> bool:
    return bool(_THIS_PLAN.match(title))


def names_notes(title: str) -> bool:
    return bool(_NOTES.fullmatch(title)) or names_a_recap(title) or names_a_stage(title)


def names_a_recap(title: str) -> bool:
    """Mostly notes, but writing a summary can be part of the work."""
    return bool(_RECAP.fullmatch(title))


def names_a_stage(title: str) -> bool:
    """As often a stage of the work as notes."""
    return bool(_STAGE.fullmatch(title))


def is_aside(line: str) -> bool:
    return bool(_ASIDE.match(line))


def goes_on(title: str) -> bool:
    return bool(_GOES_ON.match(title))


def names_work(title: str) -> bool:
    """As “Then pay”, “Day 2” and “Book the flight” do."""
    return goes_on(title) or bool(_COUNTED.match(title)) or is_command(title)


def could_be_a_step(title: str) -> bool:
    return not (names_notes(title) or names_the_plan(title) or _CHOICE.match(title))


def is_title(line: str) -> bool:
    """Whether a plain line is a title rather than a sentence."""
    return len(line) <= LONGEST_TITLE and not line.endswith((".", "!", "?")) and not _LEADS_IN.match(line)


def is_command(text: str) -> bool:
    """Known by its second word, as in “Log in” and “Get the data”. Many commands are missed."""
    return bool(_COMMAND.match(text))


def is_instruction(item: str) -> bool:
    """Whether an item of a list tells someone to act. A title such as “Review” need not."""
    return is_command(item) or bool(_VERB.match(item))


def is_statement(text: str) -> bool:
    """As “The user wants euros” is. A question counts too."""
    return bool(_STATEMENT.match(text)) or text.endswith("?")
