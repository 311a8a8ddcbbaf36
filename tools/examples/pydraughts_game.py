#!/usr/bin/env python3
"""Whilter plays a game against itself through pydraughts, which checks every move."""

import shutil

import draughts
from draughts.engine import HubEngine, Limit

engine = HubEngine([shutil.which("whilter") or "whilter", "hub"])
engine.init()
board = draughts.Board("english")
while not board.is_over():
    board.push(engine.play(board, Limit(nodes=2000), ponder=False).move)
print(f"finished after {len(board.move_stack)} plies: {board.fen}")
engine.p.communicate("quit\n")  # Unlike engine.quit(), this waits for the program to end.
