"""A verifier for the derivations of least-squares theory."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from olsproof.api import check as check
    from olsproof.api import export as export
    from olsproof.api import load as load
    from olsproof.api import show as show
    from olsproof.api import why as why
    from olsproof.language.derivation import Derivation as Derivation
    from olsproof.language.derivation import InputError as InputError
    from olsproof.verdicts import Report as Report
    from olsproof.verdicts import Result as Result
    from olsproof.verdicts import Verdict as Verdict

# Each name is imported on first use, so that `olsproof --help` does not wait for SymPy.
_HOMES = {
    "check": "api",
    "export": "api",
    "load": "api",
    "show": "api",
    "why": "api",
    "Derivation": "language.derivation",
    "InputError": "language.derivation",
    "Report": "verdicts",
    "Result": "verdicts",
    "Verdict": "verdicts",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'olsproof' has no attribute {name!r}")
    return getattr(import_module(f"olsproof.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(_HOMES)
