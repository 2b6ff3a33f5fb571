"""The report in each of its forms, and the groups' sheets."""

import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from campaign.core.choices import Export
from campaign.core.problems import missing_extra
from campaign.output.report.layout import illustrated, report, track_report
from campaign.output.report.sheets import Sheets
from campaign.render.blocks import Heading, Table
from campaign.render.figures import Figure
from campaign.render.latex import to_latex
from campaign.render.markdown import to_markdown
from campaign.render.page import to_html
from campaign.render.svg import to_svg
from campaign.track.result import CampaignResult, TrackResult

Files = dict[str, str | bytes]


def report_files(result: CampaignResult, exports: Collection[Export] = ()) -> Files:
    name = result.config.campaign.name
    files: Files = {
        "report.html": to_html(name, illustrated(result)),
        "report.md": to_markdown(report(result)),
    }
    for track in result.tracks:
        sheets = Sheets(name, track)
        for group, stem in file_stems(sheets.groups).items():
            files[f"{track.name}/sheets/{stem}.html"] = to_html(
                f"{name}: {group}", sheets.of(group)
            )
        if exports:
            files |= _exported(track, result.config.campaign.seed, exports)
    return files


def file_stems(names: Iterable[str]) -> dict[str, str]:
    """Of characters that any file system takes, and distinct even where case is ignored."""
    stems = {name: re.sub(r"[^\w.-]|^[.-]|\.$", "_", name)[:50] for name in names}
    uses = Counter(stem.casefold() for stem in stems.values())
    return {
        name: stem
        if uses[stem.casefold()] == 1
        else f"{stem}-{zlib.crc32(ascii(name).encode()):08x}"
        for name, stem in stems.items()
    }


def check_exports(exports: Collection[Export]) -> None:
    if Export.PDF in exports:
        with missing_extra("PDF export", "charts"):
            import vl_convert  # noqa: F401


def figure_file(figure: Figure, kind: Export) -> str | bytes:
    if kind is Export.SVG:
        return to_svg(figure)
    check_exports([kind])
    import vl_convert

    return vl_convert.svg_to_pdf(to_svg(figure))


def _exported(
    track: TrackResult, seed: int, exports: Collection[Export]
) -> Iterator[tuple[str, str | bytes]]:
    section, seen = "", Counter[str]()
    for block in track_report(track, seed, brief=False):
        if isinstance(block, Heading) and block.level == 3:
            section = re.sub(r"\W+", "-", block.text.lower())
        elif isinstance(block, Figure):
            for kind in sorted({Export.SVG, Export.PDF} & set(exports)):
                yield f"{track.name}/charts/{block.name}.{kind}", figure_file(block, kind)
        elif isinstance(block, Table):
            seen[section] += 1
            stem = f"{track.name}/tables/{section}-{seen[section]}"
            if Export.LATEX in exports:
                yield f"{stem}.tex", to_latex(block)
            if Export.MARKDOWN in exports:
                yield f"{stem}.md", to_markdown([block])
