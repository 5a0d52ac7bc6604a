"""The routes of play: games, positions and moves."""

import dataclasses
import random

from fastapi import APIRouter, Request, Response

from outply.algorithms.registry import ALGORITHMS
from outply.core import hooks
from outply.core.game import CHANCE, ENDLESS_PLIES, Game, has_secrets
from outply.engine import adjudication, descriptions
from outply.engine.options import Options
from outply.engine.result import Result
from outply.runtime import chance
from outply.web import positions
from outply.web.error_responses import ApiError
from outply.web.job_queue import Job
from outply.web.replay import is_seated, keeping_secrets
from outply.web.requests import MAX_SECONDS, Line, MoveQuestion, PositionQuestion, ReplyQuestion
from outply.web.responses import BestMove, Games, Outcome, Position, Reply
from outply.web.routes import Served, streaming

router = APIRouter(tags=["play"])


@router.get("/games", response_model=Games)
async def games(request: Request, served: Served) -> Response:
    """The games that this server has."""
    return await served.quick_jobs.answer(
        request, lambda _: Games(games=served.replayer.catalogue.listing())
    )


@router.post("/position", response_model=Position)
async def position(question: PositionQuestion, request: Request, served: Served) -> Response:
    """The position after some moves: who is to move, the legal moves and the board."""

    def work(_: Job) -> Position:
        node = served.replayer.end(question)
        with keeping_secrets(question):
            return positions.describe(node, question)

    return await served.quick_jobs.answer(request, work)


@router.post("/move", response_model=BestMove)
async def move(question: MoveQuestion, request: Request, served: Served) -> Response:
    """The best move within the limits; with none, in one second."""

    def work(job: Job) -> BestMove:
        if question.algorithm not in (names := ("auto", *ALGORITHMS)):
            raise ApiError(f"algorithm is one of: {', '.join(names)}.", "algorithm")
        state = hooks.copy(served.replayer.end(question).state)
        is_private = is_seated(question, state)
        is_counted = question.depth is not None or question.nodes is not None
        options: Options = {
            "seconds": question.seconds or (MAX_SECONDS if is_counted else None),
            "depth": question.depth,
            "nodes": question.nodes,
            "level": question.level,
            "lines": 1 if is_private else question.lines,
            "algorithm": question.algorithm,
            "variety": question.variety,
            "seed": question.seed,
        }
        with keeping_secrets(question):
            if is_private and state.turn != question.side:
                raise ApiError(
                    "In a game with secrets, ask for a move only on your own turn.", "deal"
                )
            result = job.search(state, options)
            result = dataclasses.replace(result, line=result.line[:1]) if is_private else result
            return BestMove(**descriptions.as_object(state, result))

    return await served.searches.answer(request, work)


@router.post("/reply", **streaming(Reply))
async def reply(question: ReplyQuestion, request: Request, served: Served) -> Response:
    """The next move, of chance or of the engine. With `deal`, all until the turn of `side`."""

    def choose(job: Job, state: Game) -> tuple[str, Result | None]:
        if state.turn == CHANCE:
            return hooks.move_name(state, chance.random_move(state, random.SystemRandom())), None
        moves = adjudication.fitting_moves(state, clean_up=False)
        result = job.search(state, {"level": question.level, "variety": True, "moves": moves})
        return hooks.move_name(state, result.move), result

    def work(job: Job) -> Reply:
        node = served.replayer.end(question)
        state, names = hooks.copy(node.state), list[str]()
        with keeping_secrets(question):
            if state.is_over():
                raise ApiError("The game is over.", "moves")
            if question.deal is None and has_secrets(state):
                raise ApiError("This game has secrets, so the server moves only in a deal.", "deal")
            if question.deal is None:
                name, result = choose(job, state)
                resigns = result is not None and adjudication.should_resign(state, result)
                return Reply(move_name=None if resigns else name, resigns=resigns)
            while not state.is_over() and state.turn != question.side:
                if len(names) == ENDLESS_PLIES:
                    raise ApiError(f"Your turn has not come in {ENDLESS_PLIES:,} plies.", "game")
                names.append(choose(job, state)[0])
                state = hooks.after(state, hooks.parse_move(state, names[-1]))
        served.replayer.keep(node, names)
        return Reply()

    return served.searches.stream(request, work)


@router.post("/outcome", **streaming(Outcome))
async def outcome(question: Line, request: Request, served: Served) -> Response:
    """How a finished game ended. In Go, the dead stones are judged first."""

    def work(_: Job) -> Outcome:
        state = hooks.copy(served.replayer.end(question).state)
        with keeping_secrets(question):
            if not state.is_over():
                raise ApiError("The game is not over.", "moves")
            return Outcome(outcome=adjudication.outcome(state))

    return served.searches.stream(request, work)
