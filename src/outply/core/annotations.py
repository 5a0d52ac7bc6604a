"""Reads annotations, which from Python 3.14 may name things that are not defined yet, or ever."""

import inspect
import sys
from typing import Any

if sys.version_info >= (3, 14):
    from annotationlib import Format

    def annotations_of(owner: Any) -> dict[str, Any]:
        return inspect.get_annotations(owner, format=Format.FORWARDREF)

    def signature_of(function: Any, **options: Any) -> inspect.Signature:
        return inspect.signature(function, annotation_format=Format.FORWARDREF, **options)

else:
    annotations_of, signature_of = inspect.get_annotations, inspect.signature
