"""The pages of a fresh installation, and then those of the blank study."""

from app.usecases.authoring.studies import create_study
from app.web.admin.builder.pages.kinds import KINDS
from tests.support.studies import preset
from tests.tour.stop import SECTION_PAGES, STUDY_TABS, Stop, stops_in

FRESH = [
    Stop("login", "/login", account=None),
    Stop("studies", ""),
    Stop("gallery", "/new"),
    Stop("new-from-preset", "/new?source=preset:blank"),
    *(Stop(f"new-from-{source}", f"/new?source={source}") for source in ("file", "stimuli", "service")),
    Stop("accounts", "/accounts"),
    Stop("password", "/password"),
    Stop("changes", "/changes"),
    Stop("not-found", "/studies/nothing", status=404),
]
BLANK = [
    *stops_in("blank", "design", *SECTION_PAGES, "design/stimuli", "design/stimuli/new-question"),
    *stops_in("blank", "design/services", "design/bank", "design/media", "design/language", "pins"),
    *stops_in("blank", "design/questionnaires", "design/questionnaire/closing", "design/new-questionnaire"),
    *stops_in("blank", "design/task/catch-up", "design/new-task", "design/task-file", "design/file"),
    *stops_in("blank", "design/sample-size", "design/power", "design/page/1", "design/new-page/2"),
    *stops_in("blank", *(f"design/new-page/2/{kind}" for kind in KINDS if kind != "questionnaire")),
    *stops_in("blank", "history", "preview/pane", *STUDY_TABS, "rate", "materials", "evaluation", "delete"),
]


def set_up_fresh(studio, model):
    """Nothing has happened yet."""


def set_up_blank(studio, model):
    create_study(studio.installation, preset("blank"), "blank")
