"""The accounts that may use the admin pages."""

import secrets

from werkzeug.security import check_password_hash, generate_password_hash

from app.storage import users
from app.storage.users import UserRow
from app.usecases.lab import Lab


def create_first_admin(lab: Lab) -> str | None:
    """Create `admin` if there is no account. Gives the password if one had to be made up."""
    given = lab.config.planlab_admin_password
    with lab.db.write() as db:
        if users.every(db):
            return None
        password = given.get_secret_value() if given else secrets.token_urlsafe(12)
        users.add(db, "admin", generate_password_hash(password))
    return None if given else password


def find_user(lab: Lab, name: str) -> UserRow | None:
    with lab.db.read() as db:
        return users.find(db, name.strip().lower())


def authenticate(lab: Lab, name: str, password: str) -> UserRow | None:
    user = find_user(lab, name)
    return user if user and check_password_hash(user.password_hash, password) else None
