#!/usr/bin/env python3
"""Chromium as on an overloaded machine: protocol messages come late, though in order, and its processes stall.

Name this file in TABWRIGHT_BROWSER, and a race between the host and the page shows within a few runs.
"""

import os
import random
import shutil
import signal
import sys
import threading
import time
from contextlib import suppress

import psutil

NAMES = ["chromium", "google-chrome", "google-chrome-stable", "chromium-browser"]
COMMANDS, ANSWERS = 3, 4
CHANCE_OF_DELAY = 0.2
MEAN_DELAY = 0.008
LONGEST_STALL = 0.05


def relay(source: int, sink: int, ended: threading.Event) -> None:
    with suppress(BrokenPipeError), open(sink, "wb") as output:
        while chunk := os.read(source, 1 << 16):
            *whole, rest = chunk.split(b"\0")
            for message in [*(each + b"\0" for each in whole), rest]:
                if message and random.random() < CHANCE_OF_DELAY:
                    time.sleep(random.expovariate(1 / MEAN_DELAY))
                output.write(message)
                output.flush()
    ended.set()


def stall(browser: psutil.Process, ended: threading.Event) -> None:
    """Holds up one of the browser's processes after another, which reorders what they tell each other."""
    while not ended.wait(LONGEST_STALL):
        with suppress(psutil.NoSuchProcess, IndexError):
            family = [each for each in (browser, *browser.children(recursive=True)) if each.pid != os.getpid()]
            for process in random.choices(family, k=10):
                process.send_signal(signal.SIGSTOP)
                time.sleep(random.uniform(0, LONGEST_STALL))
                process.send_signal(signal.SIGCONT)


def put_relay_between() -> None:
    """Swaps this process's two pipes for ones that lead through a child."""
    (commands, to_browser), (from_browser, answers) = os.pipe(), os.pipe()
    browser = psutil.Process()
    if os.fork() == 0:
        os.close(commands)
        os.close(answers)
        ended = threading.Event()
        for pipes in ((COMMANDS, to_browser), (from_browser, ANSWERS)):
            threading.Thread(target=relay, args=(*pipes, ended)).start()
        stall(browser, ended)
        os._exit(0)
    os.dup2(commands, COMMANDS)
    os.dup2(answers, ANSWERS)


if "--remote-debugging-pipe" in sys.argv:
    put_relay_between()
program = next(filter(None, map(shutil.which, NAMES)))
os.execv(program, [program, *sys.argv[1:]])
