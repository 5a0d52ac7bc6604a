"""A real `outply serve`, and requests to it."""

import base64
import http.client
import json
import subprocess
import sys
from contextlib import closing

PAWNS = '''
import outply


class Pawns(outply.Game):
    """Step forwards. The first to cross wins."""

    always_interpret = True
    board: list[list[str]] = [["O", "O"], [".", "."], [".", "."], ["X", "X"]]

    def moves(self):
        mark, way = "XO"[self.turn], 2 * self.turn - 1
        own = [(r, c) for r in range(4) for c in range(2) if self.board[r][c] == mark]
        return [(r, c, r + way) for r, c in own]

    def play(self, move):
        row, column, target = move
        self.board[target][column], self.board[row][column] = self.board[row][column], "."
        self.turn = 1 - self.turn

    def is_over(self):
        return "X" in self.board[0] or "O" in self.board[3] or not self.moves()

    def utility(self):
        return 1 if self.turn == 1 else -1

    def grid(self):
        return self.board
'''
OPEN_CARDS = """
import outply


class Cards(outply.Game):
    always_interpret = True
    hands: list[str] = ["", "Ace"]
    plies: int = 0
    turn: int = outply.CHANCE

    def moves(self):
        return [["Jack", "Queen"], ["check", "bet"], [f"show {self.hands[1]}"]][self.plies]

    def play(self, move):
        self.hands[0] = self.hands[0] or move
        self.turn, self.plies = self.plies % 2, self.plies + 1

    def is_over(self):
        return self.plies == 3

    def utility(self):
        return -1
"""
CARDS = f"""{OPEN_CARDS}
    def view(self, player):
        return self.hands[player], self.plies
"""
"""MIN's ace is a secret from the start, and its one move would name it."""
JSON = {"Content-Type": "application/json"}


class Server:
    def __init__(self, *words, program=(sys.executable, "-m", "outply")):
        command = [*program, "serve", *map(str, words), "--port", "0", "--no-browser"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().split()[-1]
        self.port = int(self.url.rstrip("/").rpartition(":")[2])

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.communicate()

    def open(self, route, body=None, headers=JSON):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)
        data = body if isinstance(body, bytes | None) else json.dumps(body)
        connection.request("GET" if body is None else "POST", route, data, headers)
        return connection

    def send(self, route, body=None, headers=JSON):
        """The status, and the last line of JSON."""
        with closing(self.open(route, body, headers)) as connection:
            response = connection.getresponse()
            return response.status, json.loads(response.read().splitlines()[-1])

    def ask(self, route, **body):
        status, answer = self.send(f"/api/{route}", body or None)
        assert status == 200 and "error" not in answer, answer
        return answer["result"] if "status" in answer else answer

    def refusal(self, route, **body):
        answer = self.send(f"/api/{route}", body)[1]
        return answer["field"], answer["error"]

    def read(self, data, **body):
        data = data.encode() if isinstance(data, str) else data
        return self.send("/api/records/read", {"data": base64.b64encode(data).decode(), **body})[1]
