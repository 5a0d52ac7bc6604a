"""Which tables a game may use: those that its digest vouches for, and those that pass a check."""

import contextlib
import warnings
from pathlib import Path

from outply.core import cache, fields
from outply.core.game import Game, defines
from outply.core.reachability.bytecode import digest_of
from outply.errors import OutplyError, TableError, excerpt
from outply.tablebases import folders, identity, library, verification
from outply.tablebases.identity import Rules
from outply.tablebases.library import Library
from outply.tablebases.retrograde_jobs import BuildOptions
from outply.tablebases.storage import Table

_verdicts: dict[str, bool] = {}


def usual_folder(rules: Rules) -> Path:
    return folders.home() / f"{folders.stem(rules.title)}-{rules.digest[:12]}"


def open_tables(
    state: Game, rules: Rules, folder: Path | None, options: BuildOptions, *, skips_damaged: bool
) -> Library:
    """From a folder, which must hold no table of other rules; or else from the usual place."""
    own = usual_folder(rules) if folder is None else folder
    tables, damage = library.read_folder(own)
    for error in damage:
        if not skips_damaged:
            raise error
        warnings.warn(f"{error} It is set aside.", stacklevel=2)
    usable = _usable(state, rules, tables, options)
    if folder is not None and len(usable) < len(tables):
        raise _of_other_rules(next(each for each in tables if each not in usable), rules)
    # The digests of version 1 missed some code, so those tables lie under other names.
    for other in folders.named_for(rules.title) if folder is None else ():
        taken = {each.summary.path.name for each in usable}
        older = [
            each
            for each in (library.read_folder(other)[0] if other != own else ())
            if each.header["version"] == 1 and each.summary.path.name not in taken
        ]
        usable += _usable(state, rules, older, options, beside=usable)
    return Library(own, rules, usable, is_damaged=bool(damage))


def _of_other_rules(table: Table, rules: Rules) -> TableError:
    game = str(table.header.get("game"))
    owner = f"other rules or parameters of {game}" if game == rules.title else excerpt(game)
    return TableError(
        f"{table.summary.path} was built for {owner}, so this {rules.title} cannot use it. "
        "Build its tables in another folder."
    )


def _usable(
    state: Game,
    rules: Rules,
    tables: list[Table],
    options: BuildOptions,
    beside: list[Table] | None = None,
) -> list[Table]:
    named = [each for each in tables if each.header.get("game") == rules.title]
    usable = [each for each in named if _is_vouched_for(each, rules)]
    doubtful = [each for each in named if each not in usable]
    # Slices lead to each other, so they pass or fail together.
    groups = [[each] for each in doubtful if each.keys is not None]
    for group in filter(None, [*groups, [each for each in doubtful if each.keys is None]]):
        if _passes(state, rules, group, usable + (beside or []), options):
            usable += group
    return usable


def _is_vouched_for(table: Table, rules: Rules) -> bool:
    header = table.header
    return header.get("rules") == rules.digest and rules.code.is_among(header.get("code", []))


def _passes(
    state: Game, rules: Rules, group: list[Table], sound: list[Table], options: BuildOptions
) -> bool:
    """The verdict is kept in the cache, if an edit of the rules is sure to be noticed."""
    keyed = group[0].header.get("key_fields") if not defines(type(state), "table_key") else None
    unkeyed = {} if keyed is None else {x: vars(state)[x] for x in rules.code.fields - {*keyed}}
    facts = sorted(each.checksum for each in group), rules.digest, sorted(rules.code.parts)
    name = digest_of((facts, identity.key_of(state, sorted(unkeyed)) if unkeyed else None))
    if name not in _verdicts and (entry := cache.read(name)) is not None:
        _verdicts[name] = entry.facts["passes"]
    if rules.code.unknown is None and name in _verdicts:
        return _verdicts[name]
    passes = False
    with contextlib.suppress(OutplyError):
        together = Library(Path(), rules, [*sound, *group])
        checked = verification.verify(state, together, group, options, fields.clone(unkeyed, {}))
        passes = checked >= sum(each.summary.positions for each in group)
    if rules.code.unknown is None:
        _verdicts[name] = passes
        cache.write(name, cache.Entry({"passes": passes}, b""))
    return passes
