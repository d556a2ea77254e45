"""Exporting a study, from one consistent snapshot."""

from collections import Counter
from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from app.analysis.declared.history import Declared, compared_with_history
from app.domain.base import Refused
from app.domain.study.consent import consent_version
from app.domain.study.definition import Study
from app.domain.study.hypotheses.record import fixed_tests
from app.domain.tables.formatting import format_value
from app.domain.tables.manifest import Manifest
from app.export import atif, codebook, editable, files
from app.export.batch import Batch
from app.export.layout import TABLES, TABLES_OF_TASKS, Layout, layouts
from app.export.records import Record
from app.export.scripts.writing import script_files
from app.export.selection import EVERYONE, Selection
from app.export.tables import trials
from app.storage.queries import media, participants, recruits, studies, tallies
from app.storage.queries.participants import ParticipantKind
from app.storage.queries.studies import VersionRow
from app.storage.tables import now
from app.usecases.authoring.pins.travelling import with_drawn_replies
from app.usecases.authoring.yaml_writing import to_yaml
from app.usecases.installation import Installation, find_study
from app.usecases.results.declared import planned, recorded_history

ATIF_ZIP = "atif.zip"
_PEOPLE_BETWEEN_REPORTS = 10


class _ExportedVersion(NamedTuple):
    row: VersionRow
    study: Study
    file: str


def export_study(
    installation: Installation,
    slug: str,
    folder: Path,
    selection: Selection = EVERYONE,
    wanted: Collection[str] = files.CSV_FILES,
    report_progress: Callable[[int, int], None] = lambda done, total: None,
    tables_only: bool = False,
    with_media: bool = True,
    with_atif: bool = False,
    with_workbook: bool = False,
    notify: Callable[[str], None] = lambda notice: None,
) -> Counter[str]:
    """Write the wanted tables, the frozen definitions, their media, the scripts and the manifest.

    Gives each table's count of rows, and with `with_atif` that of the trials' files, under their folder.
    `report_progress` is told how many people have been read, and of how many. `notify` is told of an
    edited file that was kept, and of what did not fit into the workbook. A workbook needs all the tables.
    """
    with installation.db.read() as db:
        study_id = find_study(db, slug).id
        includes_bots = selection.bots and bool(_versions_with_bots(db, study_id))
        versions = _selected_versions(installation, db, slug, selection)
        studies_by_label = {version.row.label: version.study for version in versions}
        history = recorded_history(installation, db, study_id, studies_by_label)
        tables = layouts(studies_by_label, recruits.demographic_names(db, study_id), selection.share)
        wanted = _offered(slug, wanted, tables)
        if with_atif and not any(version.study.all_tasks for version in versions):
            raise Refused(f"Study “{slug}” has no tasks, so it has no trials to write as ATIF.")
        if with_workbook:
            # It loads openpyxl and numpy, which the server has no other use for.
            from app.export import workbook

            workbook.check_fits(tables)
        people = _count_people(db, study_id, selection)
        files.begin(folder, tables)
        trial_files: list[str] = []
        # If writing stops half way, the query must end while its connection is still open.
        with closing(
            _selected_records(installation, db, study_id, selection, wanted, report_progress)
        ) as selected:
            read: Iterator[Record] = selected
            if with_atif:
                read = files.with_trajectories_written(folder, selected, selection.share, trial_files)
            counts = files.write_tables(folder, tables, read, wanted)
        frozen = {
            version.file: with_drawn_replies(installation, db, study_id, version.study, version.row.number)
            for version in versions
        }
        media_files = []
        if with_media and not tables_only:
            for name in sorted({name for version in versions for name in version.study.media.values()}):
                media_files.append(files.write_media(folder, name, media.content(db, name)))
    editable_files = []
    if with_workbook:
        place = editable.free_place(folder, editable.WORKBOOK, notify)
        facts = _facts_for_workbook(slug, selection, versions)
        for note in workbook.write(place, tables, facts, lambda: report_progress(people, people)):
            notify(note)
        editable_files.append(place.name)
    elif (folder / editable.WORKBOOK).exists():
        notify(f"{folder / editable.WORKBOOK} has changes of your own, so it is kept, with its earlier data.")
    if tables_only:
        return counts
    # The scripts need a codebook. An earlier export's will do, since someone's own script may rest on them.
    if (folder / codebook.FILE).exists():
        scripts = script_files(tables, studies_by_label, _declared(versions[-1].study, history), wanted)
        editable_files += [editable.write_text(folder, name, text, notify) for name, text in scripts.items()]
    for file, study in frozen.items():
        written = study.without_exits() if selection.share else study
        (folder / file).write_text(to_yaml(written), encoding="utf-8")
    package = codebook.data_package(slug, versions[-1].study.title, tables, wanted)
    files.write_json(folder / files.DATA_PACKAGE, package)
    files_without_rows = dict.fromkeys(
        [
            *(version.file for version in versions),
            *media_files,
            *trial_files,
            *editable_files,
            files.DATA_PACKAGE,
        ]
    )
    about = _about_export(slug, selection, versions, includes_bots) | history
    files.finish(folder, {**counts, **files_without_rows}, about)
    if with_atif:
        counts[atif.FOLDER] = len(trial_files)
    return counts


def files_with_answers(installation: Installation, slug: str) -> dict[str, str]:
    """The files in which an analyst finds what the study measured, each with what that is."""
    versions = _versions_with_data(installation, slug)
    found = {"participants.csv": "Each person's condition, exclusion, questionnaire answers and mean scores"}
    if any(version.block_factors for version in versions):
        found["blocks.csv"] = "The answers and scores of each person's blocks"
    if any(version.tasks for version in versions):
        found["trials.csv"] = "What each person did in each task, with its scores and ratings"
    if any(version.stimulus_pools for version in versions):
        found["judgements.csv"] = "Each person's answer to each stimulus, with its score and time"
    if any(version.questions_page for version in versions):
        found["attempts.csv"] = "How each person did on each question"
    if any(page.kind in ("questions", "comparisons") for version in versions for page in version.all_pages):
        found["comparisons.csv"] = "Which of two plans each person preferred"
    return found


def _versions_with_data(installation: Installation, slug: str) -> list[Study]:
    with installation.db.read() as db:
        study_id = find_study(db, slug).id
        rows = [*_versions_with_bots(db, study_id), *studies.released(db, study_id)]
        return [installation.version(db, row.id) for row in rows]


def files_on_offer(installation: Installation, slug: str) -> dict[str, str]:
    """The single files that can be downloaded of the study, each with what it holds."""
    versions = _versions_with_data(installation, slug)
    lacking = {table.file for table in TABLES if not any(map(table.is_for, versions))}
    if versions and all(version.has_only_stimuli for version in versions):
        lacking |= {table.file for table in TABLES_OF_TASKS}
    offered = {name: about for name, about in files.CSV_FILES.items() if name not in lacking}
    if any(version.all_tasks for version in versions):
        offered[ATIF_ZIP] = "A file per trial in ATIF, which another study can show as recorded runs"
    return offered


def _offered(slug: str, wanted: Collection[str], tables: list[Layout]) -> list[str]:
    """The wanted files, without the tables that are only for other kinds of study."""
    present = {codebook.FILE, *(layout.table.file for layout in tables)}
    offered = [name for name in wanted if name in present]
    if wanted and not offered:
        raise Refused(f"Study “{slug}” has nothing that goes into {', '.join(wanted)}.")
    return offered


def check_selection(installation: Installation, slug: str, selection: Selection) -> None:
    """Refuses now what the export would refuse."""
    with installation.db.read() as db:
        _selected_versions(installation, db, slug, selection)


def records(
    installation: Installation,
    db: Connection,
    study_id: int,
    kind: ParticipantKind = "participant",
    replays_all: bool = False,
) -> Iterator[Record]:
    """The records of a study's participants, or of its bots. Only one batch is in memory at a time."""
    labels: dict[int, str] = {}
    for rows in participants.batches(db, study_id, kind):
        batch = Batch(db, [row.id for row in rows], replays_all)
        for row in rows:
            if row.version_id not in labels:
                labels[row.version_id] = studies.version(db, row.version_id).label
            yield Record(batch, row, installation.version(db, row.version_id), labels[row.version_id])


def _versions_with_bots(db: Connection, study_id: int) -> list[VersionRow]:
    """The versions that bots have taken, the oldest first. Among them may be drafts, which have no number."""
    version_ids = {tally.version_id for tally in tallies.people(db, study_id, "bot")}
    return [studies.version(db, version_id) for version_id in sorted(version_ids)]


def _selected_versions(
    installation: Installation, db: Connection, slug: str, selection: Selection
) -> list[_ExportedVersion]:
    """The versions that the filters keep. It refuses a filter on a cell or a version that none has."""
    study_id = find_study(db, slug).id
    rehearsed = _versions_with_bots(db, study_id) if selection.bots else []
    rows = [row for row in rehearsed if not row.number] + studies.released(db, study_id)
    if not rows:
        raise Refused(f"Study “{slug}” has never been open, so it has no data.")
    cells = dict.fromkeys(cell for row in rows for cell in installation.version(db, row.id).grid)
    selection.check(cells, [row.label for row in rows])
    if selection.versions:
        rows = [row for row in rows if row.label in selection.versions]
    versions = []
    for row in rows:
        file = "study.yaml" if row.label == rows[-1].label else f"study-version-{row.label}.yaml"
        versions.append(_ExportedVersion(row, installation.version(db, row.id), file))
    return versions


def _selected_records(
    installation: Installation,
    db: Connection,
    study_id: int,
    selection: Selection,
    wanted: Collection[str],
    report_progress: Callable[[int, int], None],
) -> Generator[Record, None, None]:
    total = _count_people(db, study_id, selection)
    done = 0
    for kind in _kinds(selection):
        for record in records(installation, db, study_id, kind, replays_all=trials.TABLE.file in wanted):
            if done % _PEOPLE_BETWEEN_REPORTS == 0:
                report_progress(done, total)
            if selection.admits(record):
                yield record
            done += 1
    report_progress(total, total)


def _kinds(selection: Selection) -> list[ParticipantKind]:
    return ["participant", "bot"] if selection.bots else ["participant"]


def _count_people(db: Connection, study_id: int, selection: Selection) -> int:
    """How many the export reads, before its filters."""
    return sum(sum(tallies.people(db, study_id, kind).values()) for kind in _kinds(selection))


def _declared(study: Study, history: dict[str, object]) -> Declared:
    """The hypotheses as a report on this export has them. `history` is their entry in the manifest."""
    plans, uncomputable = planned(study)
    fixed = Manifest.model_validate(history).hypotheses
    return compared_with_history(plans, uncomputable, fixed_tests(study, plans), fixed)


def _facts_for_workbook(slug: str, selection: Selection, versions: list[_ExportedVersion]) -> dict[str, str]:
    facts = {
        "Study": f"{versions[-1].study.title} ({slug})",
        "Versions": ", ".join(version.row.label for version in versions),
        "Exported": f"{now():%Y-%m-%d %H:%M} UTC",
        "Selection": "; ".join(selection.in_words) or "everyone",
    }
    if selection.share:
        facts["For sharing"] = "Free text, times, demographics and completion codes are left out."
    return facts


def _about_export(
    slug: str, selection: Selection, versions: list[_ExportedVersion], includes_bots: bool
) -> dict[str, object]:
    """What the manifest says beside its list of files."""
    return {
        "study": slug,
        "exported_at": format_value(now()),
        "includes_bots": includes_bots,
        "for_sharing": selection.share,
        "filters": selection.filters,
        "versions": [
            {
                "number": version.row.number,
                "digest": version.row.digest,
                "consent_version": consent_version(version.study),
                "file": version.file,
            }
            for version in versions
        ],
    }
