"""The derivations and models that come with olsproof."""

import re
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel holds the documents inside the package; a checkout keeps them where readers look first.
FOLDER = _PACKAGE / "derivations"
if not FOLDER.is_dir():
    FOLDER = _PACKAGE.parent / "derivations"


def _documents() -> dict[str, Path]:
    paths = sorted(FOLDER.glob("*.md"), key=lambda path: path.stem)
    return {path.stem: path for path in paths if path.stem != "README"}


def names() -> tuple[str, ...]:
    """The derivations, which make claims."""
    return tuple(name for name in _documents() if not name.endswith("-model"))


def models() -> tuple[str, ...]:
    """The models, which only hold statements for other documents to use."""
    return tuple(name for name in _documents() if name.endswith("-model"))


def path_of(name: str) -> Path | None:
    """The file of a derivation or a model, if there is one of that name."""
    return _documents().get(name)


def summary(name: str) -> str:
    """The title of a derivation or a model, as a message."""
    title = re.search(r"^# +(.+)", _documents()[name].read_text(encoding="utf-8"), re.MULTILINE)
    return title[1].strip() if title else name


def holds(path: str) -> bool:
    return Path(path).parent == FOLDER
