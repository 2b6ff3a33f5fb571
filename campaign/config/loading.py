"""A config file: its settings, where each was written, and the files that it names."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from pydantic import TypeAdapter, ValidationError

from campaign.config.document import MAX_CONFIG_MIB, Document, Location, parse_document
from campaign.config.judging import Judging
from campaign.config.mistakes import explain
from campaign.config.models import Campaign, Relevance, Seed, Track
from campaign.config.pool import PoolSettings
from campaign.core.problems import InputError, quoted, refusal, suggestion
from campaign.core.qrels import Qrels
from campaign.core.runs import RunSet
from campaign.core.topics import Topic
from campaign.formats.source import missing_file_advice, read_source

# Only the product's own variables, so that a config from elsewhere cannot read a secret.
_VARIABLE = re.compile(r"\$\{(CAMPAIGN_\w+)(?::-([^}]*))?\}")
RUN_KEYWORDS = ("synthetic", "baselines", "invalid", "order", "max_documents", "id_pattern")


@dataclass(frozen=True)
class Given:
    """What a program hands over in place of a track's files."""

    MARK: ClassVar[str] = "(in memory)"

    runs: RunSet | None = None
    labels: Qrels | None = None
    topics: list[Topic] | None = None


@dataclass(frozen=True)
class Config:
    """A campaign's checked settings, and where they were written."""

    campaign: Campaign
    document: Document
    file: Path
    sha256: str
    given: Given = field(default_factory=Given)

    @property
    def folder(self) -> Path:
        return self.file.parent

    @property
    def is_written_out(self) -> bool:
        """Its settings say everything: no data in memory and no function stands in for a name."""
        in_memory = any(each is not None for each in vars(self.given).values())
        return bool(self.sha256) or (not in_memory and _is_plain(self.document.data))

    def with_seed(self, seed: int | None) -> Config:
        if seed is None:
            return self
        try:
            seed = TypeAdapter(Seed).validate_python(seed)
        except ValidationError:
            cause = f"`seed` cannot be {quoted(repr(seed))}"
            raise refusal("setting", cause, "Give a whole number from 0.") from None
        sweep = self.campaign.sweep and self.campaign.sweep.model_copy(update={"seeds": [seed]})
        return replace(
            self, campaign=self.campaign.model_copy(update={"seed": seed, "sweep": sweep})
        )

    def expand(self, written: str) -> str:
        """A path with its variables and `~` filled in, and `/` between folders."""
        filled = _VARIABLE.sub(lambda m: os.environ.get(m[1]) or m[2] or m[0], written)
        return os.path.expanduser(filled.replace("\\", "/").replace("\0", ""))  # noqa: PTH111

    def existing(self, written: str, location: Location) -> Path:
        path = self.folder / self.expand(written)
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on an overlong name)
            cause = f"there is no file {quoted(path)}"
            raise self.document.refusal(location, cause, missing_file_advice(path))
        return path


def load_config(path: Path) -> Config:
    source = read_source(path, hashed=True, max_mib=MAX_CONFIG_MIB)
    document = parse_document(source)
    if not isinstance(document.data, dict):
        remedy = "A config has a `tracks:` list; `campaign init` writes one."
        raise source.refusal("config", "this is not a campaign config", remedy, 1)
    return config_of(document, path, source.sha256)


def config_of(document: Document, path: Path, sha256: str) -> Config:
    assert isinstance(document.data, dict)
    campaign = _validated({"name": path.stem, **document.data}, document)
    return Config(campaign, document, path, sha256)


def config_from_dict(settings: Mapping[str, Any]) -> Config:
    """Its paths are relative to the working folder."""
    return config_of(Document("config", _plain(settings)), Path("campaign"), "")


def config_in_hand(settings: Mapping[str, Any], given: Given, seed: int) -> Config:
    """One track from keywords, each put in the part of the track that has it."""
    homes = {
        **dict.fromkeys(PoolSettings.model_fields, "pool"),
        **dict.fromkeys(Judging.model_fields, "judging"),
        **dict.fromkeys(Relevance.model_fields, "relevance"),
        **dict.fromkeys(RUN_KEYWORDS, "runs"),
    }
    track = {key: value for key, value in settings.items() if key not in homes}
    for key in sorted(track.keys() - Track.model_fields.keys()):
        remedy = suggestion(key, [*Track.model_fields, *homes])
        raise refusal("config", f"unknown key {quoted(key)}", remedy, "settings")
    for key in settings.keys() & homes.keys():
        home = homes[key]
        if not isinstance(part := track.get(home) or {}, Mapping):
            cause = f"{quoted(key)} belongs in {quoted(home)}, which is not given as a dict"
            raise refusal("setting", cause, f"Give {quoted(home)} as a dict with both settings.")
        if key in part and part[key] != settings[key]:
            cause = f"{quoted(key)} is given twice, once in {quoted(home)}"
            raise refusal("setting", cause, "Remove one of them.")
        track[home] = {**part, key: settings[key]}
    if given.runs:
        track["runs"] = {**track.get("runs", {}), "files": Given.MARK}
    document = Document("settings", {"seed": seed, "tracks": [_plain(track)]})
    return Config(_validated(document.data, document), document, Path(document.name), "", given)


def _plain(value: object) -> object:
    """A copy in the types that YAML gives. Anything else is left for the models to judge."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _is_plain(value: object) -> bool:
    if isinstance(value, dict | list):
        return all(map(_is_plain, value.values() if isinstance(value, dict) else value))
    return value is None or isinstance(value, str | int | float)


def _validated(data: object, document: Document) -> Campaign:
    try:
        return Campaign.model_validate(data)
    except ValidationError as error:
        raise InputError(*explain(error, Campaign, document)) from None
