"""The module `math`."""

import math
from typing import Any

from outply.native.compiler.lib.intrinsics import dispatch, llvm, models
from outply.native.compiler.lib.numbers import by_method


def _real(value: Any) -> float:
    if isinstance(value, str):
        raise TypeError
    return float(value)


@models(math.isnan)
def _isnan(value: Any) -> Any:
    return llvm(bool, "fcmp uno double {}, 0.0", _real(value))


@models(math.isinf)
def _isinf(value: Any) -> bool:
    return abs(_real(value)) == math.inf


@models(math.isfinite)
def _isfinite(value: Any) -> bool:
    return abs(_real(value)) < math.inf


@models(math.copysign)
def _copysign(size: Any, sign: Any) -> Any:
    return llvm(
        float, "call double @llvm.copysign.f64(double {}, double {})", _real(size), _real(sign)
    )


@models(math.floor)
def _floor(value: Any) -> Any:
    return dispatch(by_method, value, "__floor__")


@models(math.ceil)
def _ceil(value: Any) -> Any:
    return dispatch(by_method, value, "__ceil__")


@models(math.sqrt)
def _sqrt(value: Any) -> Any:
    if value < 0:
        raise ValueError
    return llvm(float, "call double @llvm.sqrt.f64(double {})", _real(value))


@models(math.log)
def _log(value: Any, base: Any = None) -> Any:
    if value <= 0:
        raise ValueError
    natural = llvm(float, "call double @llvm.log.f64(double {})", _real(value))
    return natural if base is None else natural / math.log(base)


@models(math.exp)
def _exp(value: Any) -> Any:
    result = llvm(float, "call double @llvm.exp.f64(double {})", _real(value))
    if math.isinf(result) and math.isfinite(value):
        raise OverflowError
    return result
