"""Makes the data that is kept of a release, with that release's own code. From the repository's root:

    git worktree add ../released COMMIT
    PYTHONPATH=../released:. .venv/bin/python -P -m tests.release.make COMMIT

This writes tests/release/kept/COMMIT, which the tests beside it then find. What is kept is never made again.
"""

import csv
import json
import shutil
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import app
from app.config import Config
from app.domain.study.definition import Study
from app.export.selection import Selection
from app.paths import PRESETS, data_folder
from app.usecases.authoring.demos import open_demos
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study, open_study
from app.usecases.authoring.study_files import load_study
from app.usecases.installation import open_installation
from app.usecases.operations.accounts import add_user, create_first_admin
from app.usecases.operations.verify import verify_study
from app.usecases.results.export import export_study
from app.web import create_app
from tests.release.acting import Clock, Taker, model_for
from tests.release.people import DEMOS, STUDIES
from tests.support.model_server import ModelServer
from tests.support.server import PASSWORD
from tests.support.studies import from_prolific

HERE = Path(__file__).parent


class Recorded(Taker):
    """Someone for whom each request to the model is noted, with the length of their log at that time."""

    @property
    def token(self):
        return self.here.row.token

    @property
    def name(self):
        return self.here.row.pseudonym

    def does(self, what):
        """Sets their line in people.csv."""
        self.study.people[self.name] = what
        return self

    def press(self, do, *more, **typed):
        seq, requests = self.here.state.seq, self.study.model.requests
        requests.clear()
        super().press(do, *more, **typed)
        self.study.requests += [{"token": self.token, "after": seq, "body": body} for body in requests]


class Fieldwork:
    """One study, and a record of who came."""

    def __init__(self, site, slug, model, clock):
        self.installation, self.client = site.extensions["installation"], site.test_client(use_cookies=False)
        self.slug, self.model, self.clock = slug, model, clock
        self.people, self.requests = {}, []
        model.otherwise = model_for(draft_of(self.installation, slug))

    def person(self, what):
        return self._noted(Recorded.consenting(self.installation, self.client, self.slug), what)

    def recruit(self, what):
        link = from_prolific(len(self.people) + 1, self.slug)
        return self._noted(Recorded.consenting(self.installation, self.client, link), what)

    def taker(self, token, what):
        return self._noted(Recorded(self.installation, self.client, f"/p/{token}"), what)

    def one_per_cell(self, what):
        people = [self.person(what) for _ in draft_of(self.installation, self.slug).cells]
        return {person.here.row.cell: person for person in people}

    def _noted(self, person, what):
        person.study, person.clock = self, self.clock
        return person.does(what)


def run_studies(installation, model, clock, files):
    """Opens every study, and yields each once its people have been."""
    site = create_app(installation)
    create_first_admin(installation)
    add_user(installation, "admin", "rita", "rater", PASSWORD)
    create_study(installation, load_study("replication", installation.worlds), "never-opened")
    for slug in STUDIES:
        source = f"{slug}.yaml" if (files / f"{slug}.yaml").exists() else slug
        create_study(installation, load_study(source, installation.worlds, files), slug)
        open_study(installation, slug)
    open_demos(installation)
    for slug, play in (STUDIES | DEMOS).items():
        study = Fieldwork(site, slug, model, clock)
        play(study)
        assert verify_study(installation, slug).faults == []
        yield study


def make(work):
    """Fills the folder, and gives a row for each person."""
    shutil.copytree(HERE / "studies", work / "files")
    shutil.copytree(PRESETS, work / "files" / "presets")
    shutil.copytree(data_folder("tasks"), work / "files" / "tasks")
    model, people, requests = ModelServer(), [], {}
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory() as data:
        clock = Clock(patch, datetime.now(UTC) - timedelta(days=14))
        config = Config(
            planlab_data_dir=data,
            planlab_admin_password=PASSWORD,
            planlab_model="stand-in",
            openai_base_url=model.url,
            database_url=None,
        )
        with open_installation(config) as installation:
            for study in run_studies(installation, model, clock, work / "files"):
                export_study(installation, study.slug, work / "exports" / study.slug, Selection(bots=True))
                people += [(study.slug, name, what) for name, what in study.people.items()]
                requests[study.slug] = study.requests
            export_study(installation, "paid", work / "exports" / "paid-shared", Selection(share=True))
            installation.db.back_up(work / "planlab.sqlite3")
    model.stop()
    (work / "requests.json").write_text(json.dumps(requests), encoding="utf-8")
    return people


def main(name):
    print(f"Running the code in {Path(app.__file__).parent}")
    with tempfile.TemporaryDirectory() as work:
        people = make(Path(work))
        kept = HERE / "kept" / name
        kept.mkdir(parents=True)
        shutil.make_archive(kept / "data", "xztar", work)
    (kept / "study-schema.json").write_text(json.dumps(Study.model_json_schema()), encoding="utf-8")
    with (kept / "people.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([("study", "participant", "what"), *people])


if __name__ == "__main__":
    main(*sys.argv[1:])
