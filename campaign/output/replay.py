"""Running a campaign again from its manifest, and comparing. Nothing is written."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from campaign.config.document import Document
from campaign.config.loading import Config, config_of
from campaign.core.choices import Export
from campaign.core.paths import portable, relative_path
from campaign.core.plugins import Plugin
from campaign.core.problems import InputError, Problem, refusal
from campaign.core.signals import stopping_cleanly
from campaign.core.tabular import Row, Tabular
from campaign.core.workers import Workers
from campaign.formats.source import read_source
from campaign.output.files import output_files
from campaign.output.generated import generate_files
from campaign.output.manifest import (
    FORMAT,
    MANIFEST,
    Content,
    content_sha256,
    file_sha256,
    kind_of,
)
from campaign.runtime.plugins import plugin_changes
from campaign.track.campaign import run_campaign
lazy from campaign.output.cell_cache import NoCellCache, sweep_files
lazy from campaign.track.sweep import run_sweep

_Files = Mapping[str, Content]
_SHAPE = {"version": str, "seed": int, "config_file": str, "config_sha256": str}
_SHAPE_OF_MAPS = ("config", "inputs", "outputs")


@dataclass(frozen=True)
class Replay(Tabular):
    """How a campaign that was run again compares with its folder."""

    version: str
    """That wrote the folder."""
    outputs: int
    different: list[str]
    """The files that came out otherwise, or only on one side."""
    changed_inputs: dict[str, str]
    """By name: `changed`, `is missing` or `is new`."""
    config_edited: bool
    edited_outputs: list[str]
    """The files in the folder that are no longer as they were written."""
    changed_plugins: dict[str, str]
    """By kind and name: `differs`, `is missing` or `is new`."""

    @property
    def identical(self) -> bool:
        return not self.different

    def records(self) -> tuple[Sequence[str], Iterable[Row]]:
        """A row for each input, plugin and output that is not as it was."""
        return ("role", "file", "state"), [
            *(("input", *change) for change in self.changed_inputs.items()),
            *(("plugin", *change) for change in self.changed_plugins.items()),
            *(("output", name, "differs") for name in self.different),
        ]


@dataclass(frozen=True, eq=False)
class Finished:
    """An output folder, with the config that wrote it as that was then."""

    folder: Path
    manifest: dict[str, Any]
    config: Config

    @classmethod
    def read(cls, folder: Path, config_file: Path | None = None) -> Self:
        """`config_file` says where the inputs are, if the folder has moved away from them."""
        manifest = _manifest(folder)
        if not (manifest["config_sha256"] or manifest.get("config_as_written")):
            cause = "a program made this from what it held in memory, which the folder lacks"
            raise refusal("manifest", cause, "Run that program again.", str(folder))
        file = config_file or Path(os.path.normpath(folder.resolve() / manifest["config_file"]))
        # The resolved config states what was chosen, and a report says who chose it.
        data = manifest.get("config_as_written") or manifest["config"]
        document = Document(
            str(folder / MANIFEST), {**data, "name": manifest["config"].get("name")}
        )
        try:
            config = config_of(document, file, manifest["config_sha256"])
        except InputError as error:  # it may name a plugin's measure or strategy
            raise InputError(*_plugin_problems(manifest), *error.problems) from None
        settings: dict[str, object] = {"seed": manifest["seed"]}
        if sweep := config.campaign.sweep:
            seeds = (manifest["config"].get("sweep") or {}).get("seeds", sweep.seeds)
            settings["sweep"] = sweep.model_copy(update={"seeds": seeds})
        campaign = config.campaign.model_copy(update=settings)
        return cls(folder, manifest, replace(config, campaign=campaign))

    @property
    def is_sweep(self) -> bool:
        return kind_of(self.manifest["outputs"]) == "sweep"

    def changed_plugins(self) -> dict[str, str]:
        return plugin_changes(_plugins(self.manifest))

    @property
    def _keeps_names(self) -> bool:
        """Older versions wrote names that Windows reserves, and their folders still replay."""
        return any(portable(name) != name for name in self.manifest["outputs"])

    def replay(self, workers: Workers) -> Replay:
        try:
            files, hashes = self._run(workers)
        except InputError as error:
            raise self.explained(error) from None
        digests = workers.map("Comparing files", content_sha256, list(files.values()))
        made = dict(zip(files if self._keeps_names else map(portable, files), digests, strict=True))
        outputs, present = self.manifest["outputs"], file_sha256(self.config.file)
        return Replay(
            self.manifest["version"],
            len(outputs),
            [name for name in outputs | made if _differs(name, outputs, made)],
            self.changed_inputs(hashes),
            bool(self.config.sha256) and present != self.config.sha256,
            [name for name, sha in outputs.items() if file_sha256(self.folder / name) != sha],
            self.changed_plugins(),
        )

    def changed_inputs(self, hashes: Mapping[Path, str] | None = None) -> dict[str, str]:
        """`hashes` are of what a replay read. Without them, the listed files are looked at."""
        then, start = self.manifest["inputs"], self.config.folder
        if hashes is None:
            hashes = {start / name: sha for name in then if (sha := file_sha256(start / name))}
        now = {relative_path(path, start): sha for path, sha in hashes.items()}
        # A file outside the project has another relative path once the project has moved.
        gone, new = (
            {a[name] for name in a.keys() - b.keys()} for a, b in ((then, now), (now, then))
        )
        changes = {}
        for name, sha in (now | then).items():
            if name in then and name in now:
                if now[name] != sha:
                    changes[name] = "changed"
            elif sha not in gone & new:
                changes[name] = "is new" if name in now else "is missing"
        return changes

    def explained(self, error: InputError) -> InputError:
        """With the changed inputs in front, as they are the likely cause."""
        remedies = {
            "changed": "Restore it.",
            "is missing": "Restore it, or say where the config now lies with `--config`.",
        }
        changes = (
            Problem("changed-input", f"this input {how}", remedies[how], name)
            for name, how in self.changed_inputs().items()
        )
        return InputError(*_plugin_problems(self.manifest), *changes, *error.problems)

    def _run(self, workers: Workers) -> tuple[_Files, dict[Path, str]]:
        # The report names the manifest's plugins, so that it differs only if its results do.
        config, plugins = self.config, _plugins(self.manifest)
        if self.is_sweep and config.campaign.sweep:
            return _swept(config, plugins, workers)
        if kind_of(self.manifest["outputs"]) == "generate":
            generated = generate_files(config, workers, str if self._keeps_names else portable)
            return generated.files, generated.input_hashes
        result = run_campaign(config, workers).with_plugins(plugins)
        exports = [kind for kind in Export if kind in self.manifest.get("exports", ())]
        return output_files(result, exports), result.input_hashes


def _differs(name: str, then: Mapping[str, str], now: Mapping[str, str]) -> bool:
    # The PDF library never writes the same bytes twice. The report holds the same charts.
    if name.endswith(".pdf"):
        return (name in then) != (name in now)
    return then.get(name) != now.get(name)


def _swept(
    config: Config, plugins: list[Plugin], workers: Workers
) -> tuple[_Files, dict[Path, str]]:
    with stopping_cleanly():
        result = run_sweep(config, NoCellCache(), workers)
    return sweep_files(replace(result, plugins=plugins)), result.input_hashes


def _plugins(manifest: Mapping[str, Any]) -> list[Plugin]:
    listed = manifest.get("plugins", ())
    return [Plugin(str(each["kind"]), str(each["name"]), str(each["sha256"])) for each in listed]


def _plugin_problems(manifest: Mapping[str, Any]) -> list[Problem]:
    remedy = "Load the one that the campaign ran with: `campaign --plugin FILE replay DIR`."
    return [
        Problem("changed-plugin", f"the plugin {name} {how}", remedy)
        for name, how in plugin_changes(_plugins(manifest)).items()
        if how != "is new"
    ]


def _manifest(folder: Path) -> dict[str, Any]:
    remedy = "Name a folder that `campaign run` wrote."
    if not (folder / MANIFEST).is_file():
        raise refusal("no-file", f"there is no {MANIFEST} here", remedy, str(folder))
    source = read_source(folder / MANIFEST)
    try:
        manifest = dict(json.loads(source.data))
        if manifest["tool"] == "campaign" and manifest["format"] > FORMAT:
            cause = (
                f"the folder has format {manifest['format']}, newer than this version's {FORMAT}"
            )
            raise source.refusal("manifest", cause, "Upgrade campaign.")
        shape = _SHAPE | dict.fromkeys(_SHAPE_OF_MAPS, dict)
        if all(isinstance(manifest[key], kind) for key, kind in shape.items()) and isinstance(
            manifest.get("config_as_written", {}), dict
        ):
            _plugins(manifest)  # raises if they are not whole
            return manifest
    except ValueError, KeyError, TypeError, RecursionError:
        pass
    raise source.refusal("manifest", "this is not a whole manifest of a campaign", remedy)
