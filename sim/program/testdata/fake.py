"""A program that is no Raft. Usage: fake.py HELLO CODE. It runs CODE at each tick."""

import json
import os
import subprocess
import sys
import time

hello, code = sys.argv[1:]
STATE = '{"ev":"state","term":0,"role":"follower","vote":null,"commit":0,"log":[]}'
for line in sys.stdin:
    given = json.loads(line)
    if given["in"] == "hello":
        print(hello)
    elif given["in"] == "boot":
        print(STATE)
    if given["in"] == "tick" or given["in"] + ":" in code:
        exec(code.replace(given["in"] + ":", "", 1))
    print('{"ev":"done"}', flush=True)
