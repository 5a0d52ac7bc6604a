"""The child's side: it runs each pickled call that it is sent, and answers with a line of JSON."""

import faulthandler
import json
import os
import pickle
import queue
import signal
import threading
from typing import IO

from outply.errors import OutplyError, describe_exception
from outply.runtime import cores

_LONGEST_ERROR = 2000


def main() -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1):
        os.dup2(nowhere, descriptor)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent hears Ctrl-C, and ends this process.
    cores.is_side_by_side.set(True)
    inbox = queue.SimpleQueue[tuple[float, bytes]]()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    while True:
        seconds, call = inbox.get()
        # This timer needs no lock, so it ends a stuck built-in even if the parent has been killed.
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            answer = json.dumps({"result": pickle.loads(call)()})
        except BaseException as error:
            answer = json.dumps({"error": told(error)})
        faulthandler.cancel_dump_traceback_later()
        answers.write(answer + "\n")
        answers.flush()


def told(error: BaseException) -> str:
    text = str(error) if isinstance(error, OutplyError) else describe_exception(error)
    return text[:_LONGEST_ERROR]


def _listen(requests: IO[bytes], inbox: queue.SimpleQueue[tuple[float, bytes]]) -> None:
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        os._exit(0)  # The parent has gone.


if __name__ == "__main__":
    main()
