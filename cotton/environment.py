"""What Cotton reads from environment variables."""

import getpass
import hashlib
from pathlib import Path

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

TASK_QUEUE = "cotton"


class Environment(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="COTTON_", env_ignore_empty=True, str_strip_whitespace=True)

    database_url: SecretStr | None = None
    temporal_address: str | None = Field(None, validation_alias="TEMPORAL_ADDRESS")
    task_queue: str = TASK_QUEUE
    home: Path = user_data_path("cotton", appauthor=False)
    cache: Path = user_cache_path("cotton", appauthor=False)
    # A folder that holds `temporal` and PostgreSQL's programs, used instead of a download.
    programs: Path | None = None
    metrics_address: str | None = None
    api_key: SecretStr | None = Field(None, validation_alias="ANTHROPIC_API_KEY")
    base_url: str = Field("https://api.anthropic.com", validation_alias="ANTHROPIC_BASE_URL")
    workspace_id: str | None = Field(None, validation_alias="ANTHROPIC_WORKSPACE_ID")

    @property
    def account(self) -> str | None:
        """A fingerprint of base URL and key, which is all that is ever stored of them."""
        if self.api_key is None:
            return None
        secret = f"{self.base_url.rstrip('/')}\n{self.api_key.get_secret_value()}"
        return hashlib.sha256(secret.encode()).hexdigest()[:16]


def actor() -> str:
    """The name under which this user's commands are recorded."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "cli"
