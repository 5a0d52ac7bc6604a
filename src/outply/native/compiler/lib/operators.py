"""The module `operator`."""

import operator

from outply.native.compiler.lib.intrinsics import models

for _original, _model in {
    operator.lt: lambda a, b: a < b,
    operator.le: lambda a, b: a <= b,
    operator.gt: lambda a, b: a > b,
    operator.ge: lambda a, b: a >= b,
}.items():
    models(_original)(_model)
