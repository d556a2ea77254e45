"""The tables, by subject. A change here comes with a migration."""

from app.storage.tables.authoring import studies, versions
from app.storage.tables.background import job_parts, jobs
from app.storage.tables.base import metadata, now, storable
from app.storage.tables.draft_history import draft_state_files, draft_states
from app.storage.tables.fieldwork import (
    decisions,
    earnings,
    erased_strangers,
    erased_submissions,
    kept_exits,
    listings,
    pay_choices,
    payments,
    payouts,
    recruits,
    submissions,
)
from app.storage.tables.media import media_files, media_parts, media_uses
from app.storage.tables.operations import changes, login_keys, servers, users
from app.storage.tables.participation import (
    call_parts,
    events,
    kept_replies,
    llm_calls,
    model_tallies,
    participants,
    plan_runs,
    tallies,
)
from app.storage.tables.rating import (
    plan_uses,
    plans,
    ratings,
    text_gatherings,
    text_ratings,
    text_uses,
    texts,
)

__all__ = [
    "call_parts",
    "changes",
    "decisions",
    "draft_state_files",
    "draft_states",
    "earnings",
    "erased_strangers",
    "erased_submissions",
    "events",
    "job_parts",
    "jobs",
    "kept_exits",
    "kept_replies",
    "listings",
    "llm_calls",
    "login_keys",
    "media_files",
    "media_parts",
    "media_uses",
    "metadata",
    "model_tallies",
    "now",
    "participants",
    "pay_choices",
    "payments",
    "payouts",
    "plan_runs",
    "plan_uses",
    "plans",
    "ratings",
    "recruits",
    "servers",
    "storable",
    "studies",
    "submissions",
    "tallies",
    "text_gatherings",
    "text_ratings",
    "text_uses",
    "texts",
    "users",
    "versions",
]
