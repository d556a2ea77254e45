"""The section for a study's title, consent and debriefing."""

from app.domain.study.consent import notice
from app.domain.study.definition import Study
from app.usecases.authoring.drafts import data_of
from app.web.admin.builder.forms.from_models import (
    input_for,
    paragraph_for,
)
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.values import pick


def consent(study: Study) -> Section:
    intro = f"What participants read first, and last. Below the consent text, Planlab adds: “{notice(study)}”"
    return Section(
        title="Consent and debriefing",
        intro=intro,
        members=[input_for(Study, "title"), paragraph_for(Study, "consent"), paragraph_for(Study, "debrief")],
        value=pick(data_of(study), "title", "consent", "debrief"),
        preview="consent",
    )
