"""What a document shows in a notebook. A writer that has the method makes it, so the core names no format."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from ecoref.messages import EcorefError

if TYPE_CHECKING:
    from ecoref.view.document import Document


@cache
def offered(method: str) -> Callable[[Document], Any]:
    """The static method of that name of the first installed writer that has one."""
    from ecoref.registry.registry import Registry

    for writer in Registry().all("writer").values():
        if found := getattr(writer, method, None):
            return found  # type: ignore[no-any-return]
    raise EcorefError(f"no installed writer has `{method}`. Is a plugin missing from `ecoref plugins`?")
