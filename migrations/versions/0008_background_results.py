"""What jobs work out for the admin pages."""

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    pass
