"""What an installation takes from its environment."""

from pathlib import Path

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Config(BaseSettings):
    model_config = SettingsConfigDict(env_ignore_empty=True)

    planlab_data_dir: Path = Path("planlab-data")
    planlab_admin_password: SecretStr | None = None
    planlab_model: str | None = None
    planlab_max_model_calls: int = Field(400, ge=1, le=500)
    planlab_services: str = ""
    openai_base_url: str | None = None
    openai_api_key: SecretStr | None = None
    database_url: SecretStr | None = None
