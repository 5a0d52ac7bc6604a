"""Translates CPython's instructions, which change with each version, into stack operations.

Bytecode is read in place of source, since it is always there and is never out of date.
"""

import dis
import sys
from typing import Any

Step = tuple[str, Any]
"""An operation's name and its argument. `codegen.evaluator` has a method for each."""

NULL = object()
"""Fills the unused one of the two stack slots below a call's arguments."""
HANDLED = "$handled"
"""The local variable that holds the exception being handled."""

_VERSION = sys.version_info[:2]
_ITERATOR_SLOTS = 2 if _VERSION >= (3, 15) else 1
_EXIT_DEPTH = 5 if _VERSION >= (3, 14) else 4
_POP, _NULL, _NONE = ("pop", None), ("const", NULL), ("const", None)
_FUNCTION_PARTS = {8: "closure", 4: "annotations", 16: "annotations", 2: "keywords", 1: "defaults"}
_CONVERSIONS = (None, "str", "repr", "ascii")


def _apply(helper: str, count: int) -> Step:
    """Replace some operands with the result of a function of `lib.syntax`."""
    return "apply", (helper, count)


def _call(count: int) -> list[Step]:
    """For a callable that has no spare slot beside it."""
    return [_NULL, ("call", (count, ()))]


_FIXED: dict[str, list[Step]] = {
    **{name: [] for name in ("CACHE", "COPY_FREE_VARS", "EXTENDED_ARG", "KW_NAMES", "NOP")},
    **{name: [] for name in ("NOT_TAKEN", "PRECALL", "RESUME")},
    "BEFORE_WITH": [
        *[("copy", 1), ("attribute", "__exit__"), ("swap", 2), ("attribute", "__enter__")],
        *_call(0),
    ],
    "BINARY_SLICE": [_NONE, _apply("build_slice", 3), ("get_item", None)],
    "BINARY_SUBSCR": [("get_item", None)],
    "CHECK_EXC_MATCH": [("match_exception", None)],
    "CLEANUP_THROW": [("unsupported", "throws into a generator")],
    "DELETE_SUBSCR": [_apply("delete_item", 2), _POP],
    "END_FOR": [_POP] * (2 if _VERSION == (3, 12) else 1),
    "END_SEND": [("swap", 2), _POP] * _ITERATOR_SLOTS,
    "FORMAT_SIMPLE": [("const", ""), _apply("format_value", 2)],
    "FORMAT_WITH_SPEC": [_apply("format_value", 2)],
    "GET_ITER": [("iterate", None), *[_NULL] * (_ITERATOR_SLOTS - 1)],
    "GET_LEN": [("copy", 1), _apply("length", 1)],
    "GET_YIELD_FROM_ITER": [("iterate", None)],
    "LIST_TO_TUPLE": [_apply("to_tuple", 1)],
    "LOAD_ASSERTION_ERROR": [("const", AssertionError)],
    "MATCH_KEYS": [("copy", 2), ("copy", 2), _apply("match_keys", 2)],
    "MATCH_MAPPING": [("copy", 1), _apply("is_mapping", 1)],
    "MATCH_SEQUENCE": [("copy", 1), _apply("is_sequence", 1)],
    "POP_EXCEPT": [("store", HANDLED)],
    "POP_ITER": [_POP] * _ITERATOR_SLOTS,
    "POP_TOP": [_POP],
    "PUSH_EXC_INFO": [("peek", HANDLED), ("swap", 2), ("copy", 1), ("store", HANDLED)],
    "PUSH_NULL": [_NULL],
    "RERAISE": [("raise", None)],
    "RETURN_GENERATOR": [_NONE],
    "RETURN_VALUE": [("return", None)],
    "STORE_SLICE": [_NONE, _apply("build_slice", 3), ("set_item", None)],
    "STORE_SUBSCR": [("set_item", None)],
    "TO_BOOL": [("unary", "bool")],
    "UNARY_INVERT": [("unary", "~")],
    "UNARY_NEGATIVE": [("unary", "-")],
    "UNARY_NOT": [("unary", "not")],
    "UNARY_POSITIVE": [("unary", "+")],
    "WITH_EXCEPT_START": [
        *[("copy", _EXIT_DEPTH), ("copy", 5) if _EXIT_DEPTH == 5 else _NULL],
        *[("copy", 3), ("copy", 1), ("copy", 1), ("call", (3, ()))],
    ],
    "YIELD_VALUE": [("yield", None)],
}
_WITH_VALUE = {
    "COPY": "copy",
    "DELETE_ATTR": "delete_attribute",
    "DELETE_FAST": "delete",
    "IMPORT_NAME": "import",
    "LOAD_CLOSURE": "peek",
    "LOAD_CONST": "const",
    "LOAD_DEREF": "load_cell",
    "LOAD_FAST": "load",
    "LOAD_FAST_BORROW": "load",
    "LOAD_FAST_CHECK": "load",
    "LOAD_SMALL_INT": "const",
    "MAKE_CELL": "make_cell",
    "MATCH_CLASS": "match_class",
    "STORE_ATTR": "set_attribute",
    "STORE_DEREF": "store_cell",
    "STORE_FAST": "store",
    "SWAP": "swap",
    "BUILD_TUPLE": "tuple",
}
_UNSUPPORTED = {
    "STORE_GLOBAL": "assigns to a global",
    "DELETE_GLOBAL": "deletes a global",
    "LOAD_BUILD_CLASS": "defines a class inside a function",
}
_BUILDERS = {"BUILD_LIST": "build_list", "BUILD_SET": "build_set", "BUILD_STRING": "build_string"}
_METHODS = {
    "DICT_UPDATE": "update",
    "LIST_APPEND": "append",
    "LIST_EXTEND": "extend",
    "SET_ADD": "add",
    "SET_UPDATE": "update",
}


def translate(step: dis.Instruction, keywords: tuple[str, ...]) -> list[Step]:
    """Jumps still name offsets. `keywords` are those of the last `KW_NAMES`."""
    name, value, number = step.opname, step.argval, step.arg or 0
    if name in _FIXED:
        return _FIXED[name]
    if name in _WITH_VALUE:
        return [(_WITH_VALUE[name], value)]
    if name in _BUILDERS:
        return [("tuple", number), _apply(_BUILDERS[name], 1)]
    if name in _METHODS:
        return [("copy", number + 1), ("attribute", _METHODS[name]), ("swap", 2), *_call(1), _POP]
    if "JUMP" in name:
        return _jump(name, value)
    if name.count("_FAST") == 2:
        kinds = name.split("_")[0].lower(), "store" if name.endswith("STORE_FAST") else "load"
        return list(zip(kinds, value, strict=True))
    match name:
        case "BINARY_OP":
            return [("get_item", None) if step.argrepr == "[]" else ("binary", step.argrepr)]
        case "COMPARE_OP":
            return [("binary", value), *[("unary", "bool")] * step.argrepr.startswith("bool")]
        case "CONTAINS_OP" | "IS_OP":
            return [("binary", "is" if name == "IS_OP" else "in"), *[("unary", "not")] * number]
        case "LOAD_GLOBAL":
            return [*[_NULL] * (number & 1), ("global", value)]
        case "LOAD_ATTR":
            return [("attribute", value), *[_NULL] * (number & 1 if _VERSION >= (3, 12) else 0)]
        case "IMPORT_FROM":
            return [("copy", 1), ("attribute", value)]
        case "LOAD_METHOD":
            return [("attribute", value), _NULL]
        case "LOAD_SPECIAL":
            return [("attribute", step.argrepr), _NULL]
        case "LOAD_SUPER_ATTR":
            return [*_call(2), ("attribute", value), *[_NULL] * (number & 1)]
        case "LOAD_FAST_AND_CLEAR":
            return [("peek", value), ("delete", value)]
        case "LOAD_COMMON_CONSTANT":
            return [("const", getattr(dis, "_common_constants")[number])]  # noqa: B009
        case "RETURN_CONST":
            return [("const", value), ("return", None)]
        case "CALL":
            return [("call", (number, keywords))]
        case "CALL_KW":
            return [("call", (number, None))]
        case "CALL_FUNCTION_EX":
            return [*[_NULL] * (_VERSION < (3, 14) and not number), ("call_starred", None)]
        case "CALL_INTRINSIC_1" if step.argrepr == "INTRINSIC_LIST_TO_TUPLE":
            return _FIXED["LIST_TO_TUPLE"]
        case "CALL_INTRINSIC_1" if step.argrepr == "INTRINSIC_UNARY_POSITIVE":
            return _FIXED["UNARY_POSITIVE"]
        case "CALL_INTRINSIC_1" if step.argrepr == "INTRINSIC_STOPITERATION_ERROR":
            return []
        case "FOR_ITER":
            return [("next", (value, _ITERATOR_SLOTS, _VERSION < (3, 12), _VERSION >= (3, 12)))]
        case "SEND":
            return [_POP, ("next", (value, _ITERATOR_SLOTS, _VERSION < (3, 12), True))]
        case "UNPACK_SEQUENCE":
            return [("unpack", (number, None))]
        case "UNPACK_EX":
            return [("unpack", (number & 255, number >> 8))]
        case "BUILD_MAP":
            return [("tuple", 2 * number), _apply("build_dict", 1)]
        case "BUILD_CONST_KEY_MAP":
            return [("tuple", number + 1), ("interleave", None), _apply("build_dict", 1)]
        case "MAP_ADD":
            return [("copy", number + 2), _apply("add_pair", 3), _POP]
        case "BUILD_SLICE":
            return [*[_NONE] * (3 - number), _apply("build_slice", 3)]
        case "FORMAT_VALUE":
            converted = [("swap", 2), *_convert(number & 3), ("swap", 2)]
            return [*[("const", "")] * (not number & 4), *converted, _apply("format_value", 2)]
        case "CONVERT_VALUE":
            return _convert(number)
        case "MAKE_FUNCTION":
            parts = (part for bit, part in _FUNCTION_PARTS.items() if number & bit)
            return [("function", None), *(("function_part", part) for part in parts)]
        case "SET_FUNCTION_ATTRIBUTE":
            return [("function_part", _FUNCTION_PARTS[number])]
        case "RAISE_VARARGS":
            return [*([("load", HANDLED)], [], [_POP])[number], ("raise", None)]
    return [("unsupported", _UNSUPPORTED.get(name, f"needs Python's instruction {name}"))]


def translate_starred(step: dis.Instruction, keywords: tuple[str, ...]) -> list[Step]:
    """For the instructions that gather the arguments of `f(a, *b, c=d)`, whose types must last."""
    match step.opname:
        case "BUILD_LIST":
            return [("tuple", step.arg)]
        case "LIST_APPEND" | "LIST_EXTEND":
            return [*[("tuple", 1)] * (step.opname == "LIST_APPEND"), ("concatenate", None)]
        case "LIST_TO_TUPLE" | "CALL_INTRINSIC_1":
            return []
        case "BUILD_MAP" | "BUILD_CONST_KEY_MAP":
            return [*translate(step, keywords)[:-1], ("keywords", None)]
        case "DICT_MERGE":
            return [("concatenate", None)]
    return translate(step, keywords)


def _convert(number: int) -> list[Step]:
    return [_apply(f"to_{_CONVERSIONS[number]}", 1)] if number else []


def _jump(name: str, target: int) -> list[Step]:
    if "_IF_" not in name:
        return [("jump", target)]
    if name.endswith("_OR_POP"):
        return [("copy", 1), ("branch", (target, "TRUE" in name)), _POP]
    if name.endswith("_NONE"):
        return [_NONE, ("binary", "is"), ("branch", (target, "NOT" not in name))]
    return [("branch", (target, name.endswith("TRUE")))]
