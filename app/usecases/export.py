"""Exporting a study, from one consistent snapshot."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path

from app.domain.base import Refused
from app.export import files
from app.export.cells import cell
from app.export.records import Record
from app.storage import participants, studies
from app.storage.tables import now
from app.usecases.documents import to_yaml
from app.usecases.lab import Lab, find_study


def export_study(
    lab: Lab, slug: str, folder: Path, wanted: Collection[str] = files.CSV_FILES
) -> Counter[str]:
    """Write the wanted tables, the frozen definitions and the manifest. Gives each table's count of rows."""
    with lab.db.read() as db:
        study_id = find_study(db, slug).id
        released = studies.released(db, study_id)
        if not released:
            raise Refused(f"Study “{slug}” has never been open, so it has no data.")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / files.MANIFEST).unlink(missing_ok=True)
        numbers = {version.id: version.number for version in released}
        versions = {version.number: lab.version(db, version.id) for version in released}
        records = (
            Record(db, row, versions[numbers[row.version_id]], numbers[row.version_id])
            for row in participants.enrolled(db, study_id)
        )
        counts = files.write_tables(folder, versions, records, wanted)
    names = {number: f"study-version-{number}.yaml" for number in versions} | {max(versions): "study.yaml"}
    for number, name in names.items():
        (folder / name).write_text(to_yaml(versions[number]), encoding="utf-8")
    about = {
        "study": slug,
        "exported_at": cell(now()),
        "versions": [{"number": v.number, "digest": v.digest, "file": names[v.number]} for v in released],
    }
    files.write_manifest(folder, {**counts, **dict.fromkeys(names.values())}, about)
    return counts
