"""Times kernel start and a cell's round trip, for warpbook beside ipykernel.

Usage: python latency.py WARPBOOK

It speaks ZeroMQ itself, because jupyter_client polls and waits for fixed times
that are longer than what is measured. The two kernels take turns.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

import psutil
import zmq
from jupyter_client.connect import write_connection_file
from jupyter_client.session import Session

STARTS, CELLS = 7, 100


def measure(command, folder):
    path, ports = write_connection_file(os.path.join(folder, "kernel.json"), ip="127.0.0.1", key=b"key")
    session, context = Session(key=b"key"), zmq.Context()
    context.setsockopt(zmq.RECONNECT_IVL, 1)
    context.setsockopt(zmq.RCVTIMEO, 60_000)
    shell, iopub = context.socket(zmq.DEALER), context.socket(zmq.SUB)
    iopub.subscribe(b"")

    def run(code):
        began = time.perf_counter()
        sent = session.send(shell, "execute_request", {"code": code, "silent": False})
        shell.recv_multipart()
        while not (b'"idle"' in (frames := iopub.recv_multipart())[-1] and sent["msg_id"].encode() in frames[-3]):
            pass
        return 1000 * (time.perf_counter() - began)

    began = time.perf_counter()
    kernel = subprocess.Popen([*command, path], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        shell.connect(f"tcp://127.0.0.1:{ports['shell_port']}")
        iopub.connect(f"tcp://127.0.0.1:{ports['iopub_port']}")
        session.send(shell, "kernel_info_request", {})
        shell.recv_multipart()
        figures = {"start, ms": 1000 * (time.perf_counter() - began)}
        process = psutil.Process(kernel.pid)
        figures["start, ms of CPU"] = 1000 * sum(process.cpu_times()[:2])
        figures["resident at start, MiB"] = process.memory_info().rss / 2**20
        time.sleep(0.5)  # for the subscription to arrive
        for code in "", "6*7":
            figures[f"cell {code!r}, ms"] = statistics.median(run(code) for _ in range(CELLS))
        return figures
    finally:
        kernel.kill()
        kernel.wait()
        context.destroy(linger=0)


def main():
    commands = [sys.argv[1], "kernel"], [sys.executable, "-m", "ipykernel_launcher", "-f"]
    with tempfile.TemporaryDirectory() as folder:
        rounds = [[measure(command, folder) for command in commands] for _ in range(STARTS)]
    print(f"{'median':24}{'warpbook':>10}{'ipykernel':>11}{'ratio':>7}")
    for name in rounds[0][0]:
        ours, theirs = (statistics.median(pair[i][name] for pair in rounds) for i in (0, 1))
        print(f"{name:24}{ours:10.2f}{theirs:11.2f}{theirs / max(ours, 1e-9):7.1f}")


if __name__ == "__main__":
    main()
