"""A Dask scheduler and one-thread workers on this machine."""

import socket
import subprocess
import sys
from contextlib import ExitStack

_LOOPBACK = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"


class Cluster(ExitStack):
    def __init__(self, workers: int) -> None:
        from distributed import Client

        super().__init__()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.address, self._workers = f"tcp://127.0.0.1:{port}", 0
        self.scheduler = self._dask("scheduler", "--port", str(port))
        self.client = self.enter_context(Client(self.address))
        for _ in range(workers):
            self.add_worker()

    def _dask(self, *words: str) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", "dask", *words, *_LOOPBACK.split()]
        process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def add_worker(self) -> None:
        self._dask("worker", self.address, "--nthreads", "1", "--no-nanny")
        self._workers += 1
        self.client.wait_for_workers(self._workers)
