"""Every setting, read from QUOTH_* environment variables."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from core.errors import InvalidInputError

DEFAULT_COLLECTION = "default"
SHIPPED_WEIGHTS = Path(__file__).parent / "weights"
THRESHOLDS = {"eager": 0.3, "balanced": 0.55, "careful": 0.75}

Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
CommaSeparated = Annotated[
    tuple[str, ...],
    NoDecode,
    BeforeValidator(lambda text: text.replace(",", " ").split() if isinstance(text, str) else text),
]


class Retrieval(StrEnum):
    FUSED = "fused"
    DENSE = "dense"
    BM25 = "bm25"
    TFIDF = "tfidf"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="QUOTH_", env_ignore_empty=True, frozen=True)

    home: Folder = Field(user_data_path("quoth"), description="The folder for all state.")
    database_url: str | None = Field(
        None, description="A `postgresql://` or `sqlite:///` URL. Unset: SQLite in the home."
    )
    broker_url: str | None = Field(
        None, description="A `redis://` or `rediss://` URL. Unset: a file broker in the home."
    )
    allowed_hosts: CommaSeparated = Field(
        (), description="Names besides loopback that the server answers to, with commas between."
    )
    threshold: float = Field(
        THRESHOLDS["balanced"],
        ge=0,
        le=1,
        description="The least confidence for an answer: `eager`, `balanced`, `careful` or 0 to 1.",
    )
    retriever: Retrieval = Field(
        Retrieval.FUSED, description="How passages are found: `fused`, `dense`, `bm25` or `tfidf`."
    )
    rerank: bool = Field(True, description="Whether the judge weighs the best sentences found.")
    embedder: str = Field(
        "sentence-transformers/all-mpnet-base-v2",
        description="The sentence embedding model: a Hugging Face name or a folder.",
    )
    reader: str = Field(
        "deepset/tinyroberta-squad2",
        description="The extractive question answering model: a Hugging Face name or a folder.",
    )
    judge: str = Field(
        "google/flan-t5-base",
        description="A T5 model, or a PEFT adapter of one: a Hugging Face name or a folder.",
    )
    confidence: Path | None = Field(
        None, description="A file of confidence weights, in place of the shipped ones."
    )
    model_cache: Folder = Field(
        user_cache_path("quoth") / "models", description="The folder for converted models."
    )
    device: Literal["auto", "cpu", "cuda"] = Field(
        "auto", description="Where models run: `cpu`, `cuda`, or `auto` for a GPU if there is one."
    )
    threads: int = Field(0, ge=0, description="Threads for a worker's models; 0 is one a core.")
    lease_seconds: float = Field(
        20, ge=1, le=50, description="How long after a worker's death its job is queued again."
    )
    max_file_mb: int = Field(200, ge=1, le=900, description="The largest file accepted.")
    parse_seconds: float = Field(3600, gt=0, description="How long reading one file may take.")
    parse_memory_mb: int = Field(
        4096, ge=512, description="How much memory reading one file may take, on Linux."
    )

    @field_validator("threshold", mode="before")
    @classmethod
    def _named_level(cls, value: object) -> object:
        return THRESHOLDS.get(str(value).lower(), value)

    @field_validator("database_url")
    @classmethod
    def _known_database(cls, url: str | None) -> str | None:
        return _require_scheme(url, "postgresql", "postgres", "postgresql+psycopg", "sqlite")

    @field_validator("broker_url")
    @classmethod
    def _known_broker(cls, url: str | None) -> str | None:
        return _require_scheme(url, "redis", "rediss")

    def folder(self, name: str = "") -> Path:
        """A folder in the home, made if missing. A new home is closed to other accounts."""
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self.home / name).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InvalidInputError(
                f"The home {self.home} can't be used ({error.strerror}); "
                "set QUOTH_HOME to a folder that you can write to."
            ) from error
        return self.home / name


def _require_scheme(url: str | None, *schemes: str) -> str | None:
    if url and url.partition("://")[0] not in schemes:
        raise ValueError(f"it should start with {schemes[0]}://")
    return url


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        # The value is left out, since a URL may hold a password.
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        cause = problem["msg"].removeprefix("Value error, ").replace("Input", "it")
        if name == "threshold":
            cause = f"it should be {', '.join(THRESHOLDS)} or a number from 0 to 1"
        raise InvalidInputError(
            f"QUOTH_{name.upper()} is wrong: {cause}; correct it or unset it."
        ) from error
