from helpers import SMALL, column, table

import campaign
from campaign.output.report.figures import track_figures


def test_figures_hold_the_numbers_of_the_tables_under_the_names_of_their_files(tmp_path):
    result = campaign.study(**SMALL, measures="map", studies=["depth", "reduction"])
    result.save(tmp_path, exports="svg")
    figures = track_figures(result.track(), 0)
    assert set(figures) == {file.stem for file in (tmp_path / "main/charts").iterdir()}

    points = figures["tau-by-depth"].to_dict()
    levels = table(tmp_path / "main/levels.csv", study="depth")
    assert set(points["series"]) == {"map"}
    for axis, name in {"x": "level", "y": "tau_fullest", "low": "tau_low"}.items():
        assert points[axis] == column(levels, name)

    _, cells = figures["runs-by-topics"].records()
    scores = table(tmp_path / "main/topic-scores.csv")
    assert set(cells) == {(row["run"], row["topic"], float(row["value"])) for row in scores}
