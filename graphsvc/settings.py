"""The service's settings: `GRAPHSVC_*` variables, or a `.env` file in the working folder."""

from pathlib import Path
from typing import Literal

import platformdirs
from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    # Clients' variables (GRAPHSVC_URL, GRAPHSVC_KEY) share the prefix, so extras are ignored.
    model_config = SettingsConfigDict(
        env_prefix="GRAPHSVC_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
    )

    data_dir: Path = platformdirs.user_data_path("graphsvc")
    cache_dir: Path = platformdirs.user_cache_path("graphsvc")
    admin_key: SecretStr | None = None

    neo4j_uri: str | None = None
    neo4j_user: str = "neo4j"
    neo4j_password: SecretStr | None = None
    neo4j_database: str = "neo4j"
    maven_mirror: str | None = None
    java: Path | None = None

    embedding_model: str = "Xenova/all-MiniLM-L6-v2"
    parser_model: Path | None = None

    extractor: Literal["local", "llm"] = "local"
    llm_provider: Literal["openai", "anthropic"] = "openai"
    llm_base_url: str | None = None
    llm_model: str | None = None
    llm_api_key: SecretStr | None = None
    llm_concurrency: int = Field(4, ge=1)
    llm_timeout: float = Field(120, gt=0)
    llm_attempts: int = Field(5, ge=1)

    cypher_timeout: float = Field(10, gt=0)
    concurrent_requests: int = Field(16, ge=1)

    oidc_issuer: str | None = None
    oidc_audience: str | None = None
    oidc_jwks_url: str | None = None
