"""The routes of play: games, positions and moves."""

import dataclasses
import itertools
import random
from typing import Any

from fastapi import Request, Response

from outply.algorithms.registry import ALGORITHMS
from outply.core import hooks
from outply.core.game import CHANCE, ENDLESS_PLIES, has_secrets, is_multiplayer
from outply.engine import adjudication, descriptions
from outply.runtime import chance
from outply.web import positions
from outply.web.error_responses import ApiError
from outply.web.job_queue import Job
from outply.web.replay import Replayer, is_seated, keeping_secrets, person_of, require_open
from outply.web.routes import Router, Services
from outply.web.schemas.common import MAX_SECONDS, Line
from outply.web.schemas.playing import (
    BestMove,
    Games,
    MoveQuestion,
    Outcome,
    Position,
    PositionQuestion,
    Reply,
    ReplyQuestion,
    Throws,
)

router = Router(tags=["play"])


@router.get("/games", response_model=Games)
async def games(request: Request) -> Response:
    """The games that this server has."""
    services: Services = request.app.state.services
    catalogue = services.replayer.catalogue
    return await services.quick_jobs.answer(request, lambda _: Games(games=catalogue.listing()))


@router.job("/position", "quick")
def position(question: PositionQuestion, replayer: Replayer) -> Position:
    """The position after some moves: who is to move, the legal moves and the board."""
    node = replayer.end(question)
    with keeping_secrets(question):
        return positions.describe(node, question)


@router.job("/move", "search")
def move(question: MoveQuestion, job: Job, replayer: Replayer) -> BestMove:
    """The best move within the limits; with none, in one second."""
    options: Any = question.model_dump(exclude=set(Line.model_fields))
    if options["algorithm"] not in (names := ("auto", *ALGORITHMS)):
        raise ApiError(f"algorithm is one of: {', '.join(names)}.", "algorithm")
    if options["depth"] or options["nodes"]:
        options["seconds"] = options["seconds"] or MAX_SECONDS
    state = hooks.copy(replayer.end(question).state)
    if is_private := is_seated(question, state):
        options["lines"] = 1
    with keeping_secrets(question):
        if is_private and state.turn != question.side:
            raise ApiError("In a game with secrets, ask for a move only on your own turn.", "deal")
        result = job.search(state, options)
        result = dataclasses.replace(result, line=result.line[:1]) if is_private else result
        return BestMove(**descriptions.as_object(state, result))


@router.job("/reply", "stream")
def reply(question: ReplyQuestion, job: Job, replayer: Replayer) -> Reply:
    """The next move, of chance or of the engine. With `deal`, all until the turn of `side`."""
    node = replayer.end(question)
    state, names = hooks.copy(node.state), list[str]()
    with keeping_secrets(question):
        if state.is_over():
            raise ApiError("The game is over.", "moves")
        if question.deal is None and has_secrets(state):
            raise ApiError("This game has secrets, so the server moves only in a deal.", "deal")
        throws = itertools.count(node.throws)

        def choose() -> list[str]:
            """A move's name, and then a word if the engine would rather resign."""
            if state.turn == CHANCE:
                dice = replayer.dice(question, question.dice, next(throws))
                return [hooks.move_name(state, chance.random_move(state, dice))]
            if is_multiplayer(state) and len(legal := positions.legal_moves(state)) == 1:
                return [hooks.move_name(state, legal[0])]
            moves = adjudication.fitting_moves(state, clean_up=False)
            result = job.search(state, {"level": question.level, "variety": True, "moves": moves})
            resigns = adjudication.should_resign(state, result)
            return [hooks.move_name(state, result.move), *["resigns"] * resigns]

        if question.deal is None:
            occasion = question.dice, question.level
            name, *resigns = (
                replayer.repeated(node, occasion, choose) if question.dice else choose()
            )
            return Reply(move_name=None if resigns else name, resigns=bool(resigns))
        while not state.is_over() and state.turn != question.side:
            if len(names) == ENDLESS_PLIES:
                raise ApiError(f"Your turn has not come in {ENDLESS_PLIES:,} plies.", "game")
            names.append(choose()[0])
            state = hooks.after(state, hooks.parse_move(state, names[-1]))
    replayer.keep(node, names)
    return Reply()


@router.job("/chance", "quick")
def throws(question: Line, replayer: Replayer) -> Throws:
    """Moves of chance, by their odds, until a player is to move."""
    state, names, dice = replayer.end(question).state, list[str](), random.Random()
    require_open(question, state)
    while not state.is_over() and state.turn == CHANCE and len(names) < ENDLESS_PLIES:
        names.append(hooks.move_name(state, move := chance.random_move(state, dice)))
        state = hooks.after(state, move)
    return Throws(moves=names)


@router.job("/outcome", "stream")
def outcome(question: Line, replayer: Replayer) -> Outcome:
    """How a finished game ended. In Go, the dead stones are judged first."""
    state = hooks.copy(replayer.end(question).state)
    with keeping_secrets(question):
        if not state.is_over():
            raise ApiError("The game is not over.", "moves")
        judge = adjudication.adjudicator(state)
        found = Outcome(outcome=adjudication.outcome(state, person_of(question), judge))
        if judge is not None:
            found.dead = [name for group in judge.groups("dead") for name in group]
            found.territory = [judge.territory(player) for player in (0, 1)]
        return found
