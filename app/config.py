"""What an installation takes from its environment."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

LogLevel = Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)]


class Config(BaseSettings):
    """The environment variables, each under its name in lower case. `docs/running.md` explains them."""

    model_config = SettingsConfigDict(env_ignore_empty=True)

    planlab_data_dir: Path = Path("planlab-data")
    planlab_admin_password: SecretStr | None = None
    planlab_model: str | None = None
    planlab_max_model_calls: int = Field(400, ge=1)
    # `serve` sets this for its workers, to the number that it has settled on.
    planlab_workers: int = Field(1, ge=1)
    planlab_services: str = ""
    planlab_public_url: str | None = None
    planlab_proxies: int | None = Field(None, ge=0)
    planlab_enrolment_limit: int = Field(500, ge=1)
    planlab_log_level: LogLevel = "info"
    planlab_prolific_keys_url: str = "https://api.prolific.com/.well-known/study/jwks.json"
    openai_base_url: str | None = None
    openai_api_key: SecretStr | None = None
    database_url: SecretStr | None = None

    @field_validator("planlab_public_url")
    @classmethod
    def _check_public_url(cls, url: str | None) -> str | None:
        if not url:
            return url
        if not re.fullmatch(r"https?://[^/\s?#@]+/?", url):
            raise ValueError("give an address with no path, like https://studies.example.org")
        return url.rstrip("/")

    def evaluation_folder(self, slug: str) -> Path:
        """Where the admin pages' evaluations of a study keep their runs, for the next to go on from."""
        return self.planlab_data_dir / "evaluations" / slug
