"""A project's settings, from olsproof.toml or from `[tool.olsproof]` in pyproject.toml."""

from dataclasses import dataclass
from fnmatch import fnmatch
from os.path import relpath
from pathlib import Path
from typing import Any

from olsproof.language.derivation import InputError, Position, Problem
from olsproof.read import library

KEYS = ("models", "macros", "allow", "exclude")
ALLOWABLE = ("tested", "unchecked", "empty")


@dataclass(frozen=True)
class Settings:
    root: Path = Path()
    use: tuple[str, ...] = ()  # the macro files, then the models
    allow: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def excludes(self, path: str | Path) -> bool:
        """Whether a pattern matches the file or a folder above it, by name or from the root."""
        relative = Path(relpath(path, self.root))
        names = [*relative.parts, *(part.as_posix() for part in (relative, *relative.parents[:-1]))]
        return any(fnmatch(name, pattern) for pattern in self.exclude for name in names)


def find_settings(start: Path) -> Settings:
    """The settings nearest to a folder, in it or above it, but not outside its repository."""
    for folder in (start.absolute(), *start.absolute().parents):
        if (path := folder / "olsproof.toml").is_file():
            return _settings(path, _toml(path))
        if (path := folder / "pyproject.toml").is_file():
            match _toml(path):
                case {"tool": {"olsproof": table}}:
                    return _settings(path, table)
        if (folder / ".git").exists():
            break
    return Settings()


def _toml(path: Path) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise _error(path, f"cannot read the settings: {error}") from error


def _settings(path: Path, table: object) -> Settings:
    if not isinstance(table, dict):
        raise _error(path, "`tool.olsproof` must be a table")
    for key, value in table.items():
        if key not in KEYS:
            raise _error(path, f"unknown setting `{key}`; choose from {', '.join(KEYS)}")
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            raise _error(path, f'`{key}` must be a list of strings, as in {key} = ["..."]')
    models, macros, allow, exclude = (table.get(key, []) for key in KEYS)
    for verdict in allow:
        if verdict not in ALLOWABLE:
            choices = ", ".join(ALLOWABLE)
            raise _error(path, f"`{verdict}` cannot be allowed; choose from {choices}")
    use = tuple(_resolved(path, name) for name in (*macros, *models))
    patterns = tuple(pattern.removeprefix("./").rstrip("/") for pattern in exclude)
    return Settings(path.parent, use, tuple(allow), patterns)


def _resolved(path: Path, name: str) -> str:
    if (path.parent / name).is_file():
        return relpath(path.parent / name)
    if library.path_of(name) is None:
        raise _error(path, f"`{name}` is neither a file nor a model; see `olsproof list`")
    return name


def _error(path: Path, message: str) -> InputError:
    return InputError(Problem(Position(relpath(path), 0), message))
