"""The four sections that share a study's settings between them."""

from app.domain.study.definition import Study
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.sections.settings.form import settings_section

# What Oversight is called in a study that has nothing but stimuli.
OF_STIMULI = "How stimuli are shown"


def assistant(study: Study) -> Section:
    intro = "Who helps participants with their tasks, and what it says."
    return settings_section(study, "assistant", "Assistant", intro)


def mode(study: Study) -> Section:
    intro = "How the assistant plans and acts. To compare ways of planning, make a factor of them."
    return settings_section(study, "mode", "Mode of planning", intro)


def oversight(study: Study) -> Section:
    intro = "What participants can see and do. This holds for everyone, unless a factor changes it."
    return settings_section(study, "oversight", OF_STIMULI if study.has_only_stimuli else "Oversight", intro)


def interventions(study: Study) -> Section:
    intro = "Aids that help participants to judge the assistant, and errors for them to find."
    return settings_section(study, "interventions", "Aids and errors", intro)
