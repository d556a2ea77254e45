"""Has bots take an open study, and reads what they leave in its export."""

import tempfile
from pathlib import Path

import httpx2

from app.bots.bot import Bot
from app.export.selection import Selection
from app.usecases.authoring.drafts import draft_of
from app.usecases.participation.admission import bot_pass
from app.usecases.results.export import export_study
from app.web import create_app
from tests.support.person import rows


def finished_by_bots(installation, slug, bots=4):
    """Gives the export's tables by name. The bots are careful and trusting ones, which do not drop out."""
    study, key = draft_of(installation, slug), bot_pass(installation, slug)
    transport = httpx2.WSGITransport(app=create_app(installation))
    with httpx2.Client(transport=transport, base_url="http://localhost") as client:
        for seed in range(bots):
            bot = Bot(client, slug, key, study, seed=seed, number=seed % 2)
            assert bot.run() == "completed"
    with tempfile.TemporaryDirectory() as folder:
        export_study(installation, slug, Path(folder) / "export", Selection(bots=True))
        return {file.stem: rows(file) for file in Path(folder, "export").glob("*.csv")}


def filled(table, column):
    """The different values in a column of an exported table, without the empty one."""
    return {row[column] for row in table} - {""}
