"""The builder's pages, filled by the presets and by a service, media, pins and a history."""

import io

from app.usecases.authoring.media.intake import taking_in
from app.usecases.authoring.media.loading import preset_with_media
from app.usecases.authoring.studies import create_study
from tests.support import media, stimulus_uploads, table_services
from tests.support.admin import Admin
from tests.support.fickle import Fickle, pinned_study, record_and_pin
from tests.support.rubrics import DEPTH, TOPICS, reasons
from tests.support.studies import preset
from tests.tour.stop import SECTION_PAGES, Stop, action, stops_in

PRESETS = {
    "blocks": "oversight-blocks",
    "sittings": "longitudinal",
    "advice": "hedged-advice",
    "runs": "spot-the-error",
    "bank": "plan-helpfulness",
    "chat": "plan-or-chat",
}
_DESK = "/studies/desk/design/services/supplies"
_READ = "button[value=read]"
_RUNS = stimulus_uploads.tau_file(1, 0, 1)

DESIGN = [
    *stops_in("full", "design", *SECTION_PAGES, "design/questionnaires", "design/questionnaire/expertise"),
    *stops_in("full", "design/questionnaire/expertise/wording", "design/task/currency", "design/page/2"),
    *stops_in("full", "design/page/2/remove", "design/new-task/alarm", "design/language", "preview/pane"),
    Stop("full-phrase", "/studies/full/design/language", ("a[href*='/phrase?']",), "admin.language.phrase"),
    Stop("full-sample-size", "/studies/full/design/sample-size", (action("work-out"),)),
    Stop("full-refusal", "/studies/full/design/new-task", ("button[value=save]:visible",)),
]
MATERIAL = [
    *stops_in("blocks", "design", "design/factors", "design/oversight"),
    *stops_in("sittings", "design"),
    *stops_in("advice", "design", "design/stimuli", "design/oversight"),
    Stop(
        "advice-question",
        "/studies/advice/design/stimuli",
        ("a[href*='/stimuli/question/']",),
        "admin.stimuli.question.page",
    ),
    *stops_in("runs", "design/stimuli"),
    Stop("runs-run", "/studies/runs/design/stimuli", ("a[href*='/stimuli/run/']",), "admin.stimuli.run.page"),
    Stop("runs-upload", "/studies/runs/design/stimuli", (_READ,), "admin.stimuli.upload.review", _RUNS),
    Stop(
        "runs-uploaded-run",
        "/studies/runs/design/stimuli",
        (_READ, "[data-stimulus] a"),
        "admin.stimuli.upload.run",
        _RUNS,
    ),
    *stops_in("bank", "design/bank"),
    *stops_in("survey", "design/rubrics"),
    *stops_in("desk", "design/services"),
    Stop("desk-service", _DESK),
    Stop("desk-table", f"{_DESK}/tables/products"),
    Stop("desk-new-table", f"{_DESK}/new-table"),
    Stop("desk-action", _DESK, ("a[href*='/actions/']",), "admin.services.action"),
    *stops_in("pinned", "pins", "pins/tasks/alarm", "design/assistant"),
    Stop("pinned-reply", "/studies/pinned/pins/tasks/alarm", ("a[href*='/alarm/']",), "admin.pins.edit"),
    *stops_in("edited", "design/media", "history"),
    Stop("edited-change", "/studies/edited/history", ("[data-state] a",), "admin.history.change"),
    Stop("edited-confirm", "/studies/edited/history", (action("clear-history"),)),
    Stop("chat-power", "/studies/chat/design/power?hypothesis=H2"),
]


def set_up_design(studio, model):
    create_study(studio.installation, preset(), "full")


def set_up_material(studio, model):
    installation, admin = studio.installation, Admin(studio.app)
    for slug, name in PRESETS.items():
        with taking_in(installation) as intake:
            create_study(installation, preset_with_media(intake, name), slug)
    admin.visit("/admin/studies/chat/design/power?hypothesis=H2")
    admin.press("simulate", difference="0.1", people="32, 64", runs="50")
    create_study(installation, reasons(DEPTH, TOPICS), "survey")
    create_study(installation, table_services.example(), "desk")

    model.otherwise = Fickle()
    create_study(installation, pinned_study(model, plan_source="live"), "pinned")
    record_and_pin(installation, "pinned")
    _edit_a_study(installation, admin)


def _edit_a_study(installation, admin):
    create_study(installation, preset("blank"), "edited")
    admin.visit("/admin/studies/edited/design/consent").save({"consent": "![A chart](chart.png) Agreed?"})
    files = {
        "chart.png": media.picture("steelblue", size=(640, 400)),
        "logo.png": media.picture("darkorange", size=(300, 100)),
        "rain.wav": media.sound(1),
    }
    chosen = [(io.BytesIO(content), name) for name, content in files.items()]
    admin.visit("/admin/studies/edited/design/media").press("upload", {"file": chosen})
    admin.press("remove:logo.png")
