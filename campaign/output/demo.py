"""The demo's config, which lies in another place in each install."""

from pathlib import Path

from campaign.config.loading import load_config

_IN_WHEEL, _IN_CHECKOUT = "campaign/demo.yaml", "configs/demo.yaml"


def demo_config() -> Path:
    root = Path(__file__).parents[2]
    return root / _IN_WHEEL if (root / _IN_WHEEL).exists() else root / _IN_CHECKOUT


def is_demo(file: Path, sha256: object, name: object) -> bool:
    """Whether the config with this place, hash and campaign name is any install's demo."""
    if not demo_config().is_file():
        return False
    own = load_config(demo_config())
    if sha256 == own.sha256:
        return True
    # Another version's demo has other bytes, and its install may have been removed since.
    installed = (file.parent.parent / "campaign" / "__init__.py").exists() or not file.exists()
    shipped = file.match(_IN_WHEEL) or file.match(_IN_CHECKOUT)
    return shipped and installed and name == own.campaign.name
