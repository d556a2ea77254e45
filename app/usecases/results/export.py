"""Exporting a study, from one consistent snapshot."""

from collections import Counter
from collections.abc import Collection, Generator, Iterator
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection

from app.domain.base import Refused
from app.domain.study.consent import consent_version
from app.domain.study.definition import Study
from app.domain.tables.formatting import cell
from app.export import files
from app.export.batch import Batch
from app.export.codebook import data_package
from app.export.layout import layouts
from app.export.records import Record
from app.export.selection import EVERYONE, Selection
from app.storage.queries import participants, recruits, studies, tallies
from app.storage.queries.participants import Kind
from app.storage.tables import now
from app.usecases.authoring.documents import to_yaml
from app.usecases.installation import Installation, find_study


def export_study(
    installation: Installation,
    slug: str,
    folder: Path,
    selection: Selection = EVERYONE,
    wanted: Collection[str] = files.CSV_FILES,
) -> Counter[str]:
    """Write the wanted tables, the frozen definitions and the manifest. Gives each table's count of rows."""
    with installation.db.read() as db:
        study_id = find_study(db, slug).id
        rehearsed = {at.version_id for at in tallies.people(db, study_id, "bot")} if selection.bots else set()
        drafts = [row for each in sorted(rehearsed) if not (row := studies.version(db, each)).number]
        taken = drafts + studies.released(db, study_id)
        if not taken:
            raise Refused(f"Study “{slug}” has never been open, so it has no data.")
        cells = dict.fromkeys(cell for each in taken for cell in installation.version(db, each.id).grid)
        selection.check(cells, [each.label for each in taken])
        taken = [each for each in taken if each.label in selection.versions] or taken
        versions = {version.label: installation.version(db, version.id) for version in taken}
        tables = layouts(versions, recruits.demographic_names(db, study_id), selection.share)
        files.begin(folder)
        # If writing stops half way, the query must end while its connection is still open.
        with closing(_selected(installation, db, study_id, selection)) as people:
            counts = files.write_tables(folder, tables, people, wanted)
    names = {label: f"study-version-{label}.yaml" for label in versions} | {taken[-1].label: "study.yaml"}
    for label, name in names.items():
        study = _for_sharing(versions[label]) if selection.share else versions[label]
        (folder / name).write_text(to_yaml(study), encoding="utf-8")
    package = data_package(slug, versions[taken[-1].label].title, tables, wanted)
    files.write_json(folder / files.DATA_PACKAGE, package)
    about = {
        "study": slug,
        "exported_at": cell(now()),
        "includes_bots": bool(rehearsed),
        "for_sharing": selection.share,
        "filters": selection.filters,
        "versions": [
            {
                "number": v.number,
                "digest": v.digest,
                "consent_version": consent_version(versions[v.label]),
                "file": names[v.label],
            }
            for v in taken
        ],
    }
    files.finish(folder, {**counts, **dict.fromkeys([*names.values(), files.DATA_PACKAGE])}, about)
    return counts


def _for_sharing(study: Study) -> Study:
    """Anyone who read a completion code could claim the pay."""
    pages = tuple(page.but(code=None, url=None) if page.kind == "break" else page for page in study.pages)
    return study.but(endings=study.endings.without_exits(), pages=pages)


def _selected(
    installation: Installation, db: Connection, study_id: int, selection: Selection
) -> Generator[Record, None, None]:
    kinds: list[Kind] = ["participant", "bot"] if selection.bots else ["participant"]
    for kind in kinds:
        yield from filter(selection.admits, records(installation, db, study_id, kind))


def records(
    installation: Installation, db: Connection, study_id: int, kind: Kind = "participant"
) -> Iterator[Record]:
    labels: dict[int, str] = {}
    for rows in participants.batches(db, study_id, kind):
        batch = Batch(db, [row.id for row in rows])
        for row in rows:
            if row.version_id not in labels:
                labels[row.version_id] = studies.version(db, row.version_id).label
            yield Record(batch, row, installation.version(db, row.version_id), labels[row.version_id])
