"""A table moves to fresh pages while it is written to, and is whole wherever that is cut short."""

import sqlite3
import threading
from contextlib import closing, nullcontext
from itertools import count
from random import Random

import pytest

from app.storage.maintenance import rewriting
from app.storage.maintenance.pacing import Pacer, Stopped

TABLES = ("people", "notes", "totals")
SCHEMA = """
PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF; PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON;
CREATE TABLE "people" (id INTEGER PRIMARY KEY AUTOINCREMENT, state TEXT NOT NULL, token TEXT UNIQUE);
CREATE UNIQUE INDEX "by_state" ON "people" (state, id);
CREATE TABLE "notes" (person INT REFERENCES people (id), seq INT, text TEXT, PRIMARY KEY (person, seq));
CREATE TABLE "totals" (kind TEXT, person INTEGER, total BLOB, PRIMARY KEY (person, kind)) WITHOUT ROWID;
CREATE TABLE events (data TEXT);
CREATE TRIGGER theirs AFTER DELETE ON "people" BEGIN DELETE FROM totals WHERE person = OLD.id; END;
"""


class Crowd:
    """Makes the same seeded changes to a file and to a database in memory, which nothing rewrites."""

    def __init__(self, file, changes):
        self.db = sqlite3.connect(file, isolation_level=None)
        self.expected = sqlite3.connect(":memory:", isolation_level=None)
        self.rng, self.numbers, self.people = Random(1), count(), []
        for db in (self.db, self.expected):
            db.executescript(SCHEMA)
        for _ in range(changes):
            self.change()

    def run(self, sql, *values):
        rows = self.db.execute(sql, values).fetchall()
        assert rows == self.expected.execute(sql, values).fetchall()
        return rows

    def change(self):
        number, luck = next(self.numbers), self.rng.random()
        if luck < 0.1 or len(self.people) < 5:
            self.people += self.run("INSERT INTO people VALUES (NULL, '', ?) RETURNING id", f"t{number}")[0]
        elif luck < 0.14:
            self.erase(self.rng.choice([self.people[-1], self.rng.choice(self.people)]))
        else:
            person = self.rng.choice(self.people)
            text = f"MARK{person}X " * self.rng.choice([1, 5, 40, 120, 600])
            self.run("UPDATE people SET state = ? WHERE id = ?", text[:700], person)
            self.run("INSERT INTO notes VALUES (?, ?, ?)", person, number, text if luck < 0.9 else None)
            upsert = "INSERT INTO totals VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET total = excluded.total"
            self.run(upsert, self.rng.choice("ab"), person, text[:300].encode())

    def erase(self, person):
        self.people.remove(person)
        self.run("DELETE FROM notes WHERE person = ?", person)
        self.run("DELETE FROM people WHERE id = ?", person)

    def check_rows(self):
        for table in TABLES:
            assert self.run(f"SELECT * FROM {table}")
        self.run("SELECT seq FROM sqlite_sequence WHERE name = 'people'")

    def check_all(self):
        self.check_rows()
        self.run("SELECT type, name, tbl_name, sql FROM sqlite_master ORDER BY name")
        assert self.run("PRAGMA integrity_check") == [("ok",)]
        assert self.run("PRAGMA foreign_key_check") == []

    def close(self):
        self.db.close()
        self.expected.close()


def pacer_for(file, after_step=lambda: None):
    pacer = Pacer(file, nullcontext(), threading.Event(), lambda _: None)
    pacer.db.execute("PRAGMA synchronous=OFF")
    pacer.after_step = after_step
    return closing(pacer)


def rewrite_all(file, after_step):
    with pacer_for(file, after_step) as pacer:
        for table in TABLES:
            rewriting.rewrite(pacer, table)
        assert pacer.empty_log()


@pytest.fixture(autouse=True)
def short_steps(monkeypatch):
    monkeypatch.setattr("app.storage.maintenance.rewriting.STEP_BYTES", 20_000)
    monkeypatch.setattr("app.storage.maintenance.pacing.REST", 0)


def test_stray_copies_go_and_every_write_made_meanwhile_stays(tmp_path):
    file = tmp_path / "file"
    with closing(Crowd(file, 1500)) as crowd:
        for person in crowd.people[::2]:
            crowd.erase(person)
        erased = set(range(max(crowd.people))) - set(crowd.people)

        def traces():
            stored = file.read_bytes() + file.with_name("file-wal").read_bytes()
            return {person for person in erased if f"MARK{person}X".encode() in stored}

        crowd.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        assert traces()
        rewrite_all(file, crowd.change)
        assert traces() == set()
        crowd.check_all()


def test_the_id_of_a_deleted_last_row_is_not_given_out_again(tmp_path):
    with closing(Crowd(tmp_path / "file", 20)) as crowd:
        last = crowd.people[-1]
        crowd.erase(last)
        rewrite_all(tmp_path / "file", lambda: None)
        assert crowd.run("INSERT INTO people (state) VALUES ('') RETURNING id")[0][0] > last


@pytest.mark.slow
@pytest.mark.parametrize("tidy", ["step by step", "at once"])
def test_a_rewrite_can_be_cut_short_after_any_step(tmp_path, tidy):
    for last_step in count(1):
        file, steps = tmp_path / str(last_step), count(1)

        def stop_there(steps=steps, last_step=last_step):
            if next(steps) == last_step:
                raise Stopped

        with closing(Crowd(file, 30)) as crowd:
            try:
                rewrite_all(file, stop_there)
                break
            except Stopped:
                crowd.erase(crowd.people[0])
                crowd.change()
                crowd.check_rows()
            if tidy == "at once":
                rewriting.drop_leftovers(crowd.db)
            else:
                with pacer_for(file, crowd.change) as pacer:
                    rewriting.drain_leftovers(pacer)
                rewrite_all(file, crowd.change)
            crowd.check_all()
    assert last_step > 20


@pytest.mark.parametrize("damage", ["DELETE FROM scrub_twin", "UPDATE scrub_twin SET text = 'other'"])
def test_a_copy_that_differs_never_takes_the_tables_place(tmp_path, damage):
    file = tmp_path / "file"
    with closing(Crowd(file, 30)) as crowd, pacer_for(file, lambda: crowd.db.execute(damage)) as pacer:
        with pytest.raises(rewriting.CopyDiffers):
            rewriting.rewrite(pacer, "notes")
        crowd.check_rows()
