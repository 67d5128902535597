"""Raft, as in Figure 2 of the paper, for raft-replay --program. See docs/program.md.

With --bug, a follower drops all its entries after those of each append.
"""

import json
import random
import sys

BUG = "--bug" in sys.argv

answer: list[str] = []


def emit(ev: str, **fields: object) -> None:
    answer.append(json.dumps({"ev": ev, **fields}) + "\n")


class Node:
    def __init__(self, boot: dict) -> None:
        self.id, self.now = boot["node"], boot["t"]
        self.peers = [n for n in boot["voters"] if n != self.id]
        self.random = random.Random(boot["seed"])
        self.timeout, self.heartbeat = boot["timeout"], boot["heartbeat"]
        self.max_entries = boot["settings"]["max-entries"]

        start = boot.get("start", {"term": 0, "log": []})
        empty = {"term": start["term"], "vote": None, "log": [{"term": t, "data": "given"} for t in start["log"]]}
        disk = {**empty, **boot["disk"]}
        self.term, self.vote, self.log = disk["term"], disk["vote"], disk["log"]

        self.role, self.commit, self.applied = "follower", 0, 0
        self.votes: set[int] = set()
        self.next: dict[int, int] = {}
        self.match: dict[int, int] = {}
        self.shown: dict = {}
        self.restart_timer()

    def restart_timer(self) -> None:
        self.wake = self.now + self.random.randint(*self.timeout)

    def term_at(self, index: int) -> int:
        return self.log[index - 1]["term"] if index > 0 else 0

    def is_majority(self, count: int) -> bool:
        return 2 * count > len(self.peers) + 1

    def send(self, to: int, kind: str, **fields: object) -> None:
        emit("send", to=to, type=kind, term=self.term, **fields)

    # Elections (§5.2)

    def tick(self) -> None:
        if self.role == "leader":
            self.broadcast()
            return
        self.term, self.role, self.vote, self.votes = self.term + 1, "candidate", self.id, set()
        self.restart_timer()
        for peer in self.peers:
            self.send(peer, "RequestVote", lastLogIndex=len(self.log), lastLogTerm=self.term_at(len(self.log)))
        self.count_vote(self.id)

    def on_request_vote(self, sender: int, m: dict) -> None:
        up_to_date = (m["lastLogTerm"], m["lastLogIndex"]) >= (self.term_at(len(self.log)), len(self.log))
        granted = m["term"] == self.term and self.vote in (None, sender) and up_to_date
        if granted:
            self.vote = sender
            self.restart_timer()
        self.send(sender, "RequestVoteReply", voteGranted=granted)

    def count_vote(self, voter: int) -> None:
        self.votes.add(voter)
        if self.is_majority(len(self.votes)):
            self.role = "leader"
            self.next = {peer: len(self.log) + 1 for peer in self.peers}
            self.match = {peer: 0 for peer in self.peers}
            self.propose(None)  # a no-op, under which the entries of earlier terms commit

    # Replication (§5.3)

    def propose(self, data: str | None) -> None:
        self.log = self.log + [{"term": self.term, "data": data}]
        self.advance_commit()
        self.broadcast()

    def broadcast(self) -> None:
        self.wake = self.now + self.heartbeat
        for peer in self.peers:
            self.replicate(peer)

    def replicate(self, peer: int) -> None:
        prev = self.next[peer] - 1
        entries = self.log[prev : prev + self.max_entries]
        self.send(peer, "AppendEntries", prevLogIndex=prev, prevLogTerm=self.term_at(prev), entries=entries, leaderCommit=self.commit)

    def on_append(self, sender: int, m: dict) -> None:
        prev = m["prevLogIndex"]
        if m["term"] == self.term:
            self.role = "follower"
            self.restart_timer()
        if m["term"] < self.term or prev > len(self.log) or self.term_at(prev) != m["prevLogTerm"]:
            self.send(sender, "AppendEntriesReply", success=False, index=prev, last=len(self.log))
            return
        end = prev + len(m["entries"])
        if BUG or [e["term"] for e in self.log[prev:end]] != [e["term"] for e in m["entries"]]:
            self.log = self.log[:prev] + m["entries"]
        self.commit = max(self.commit, min(m["leaderCommit"], end))
        self.send(sender, "AppendEntriesReply", success=True, index=end)

    def on_append_reply(self, sender: int, m: dict) -> None:
        if m["success"] and m["index"] > self.match[sender]:
            self.match[sender], self.next[sender] = m["index"], m["index"] + 1
            self.advance_commit()
            if m["index"] < len(self.log):
                self.replicate(sender)
        elif not m["success"] and m["index"] == self.next[sender] - 1 > self.match[sender]:
            self.next[sender] = max(min(m["index"], m["last"] + 1), self.match[sender] + 1)
            self.replicate(sender)

    def advance_commit(self) -> None:
        held = sorted([len(self.log), *self.match.values()], reverse=True)
        index = held[len(held) // 2]
        if index > self.commit and self.term_at(index) == self.term:  # §5.4.2
            self.commit = index

    def receive(self, sender: int, m: dict) -> None:
        if m["term"] > self.term:
            if self.role == "leader":
                self.restart_timer()
            self.term, self.role, self.vote = m["term"], "follower", None
        if m["type"] == "RequestVote":
            self.on_request_vote(sender, m)
        elif m["type"] == "AppendEntries":
            self.on_append(sender, m)
        elif m["term"] < self.term:
            pass  # a reply from an earlier term
        elif m["type"] == "RequestVoteReply" and self.role == "candidate" and m["voteGranted"]:
            self.count_vote(sender)
        elif m["type"] == "AppendEntriesReply" and self.role == "leader":
            self.on_append_reply(sender, m)

    def finish(self) -> None:
        """Persists and prints what has changed, applies, and ends the answer."""
        state = {"term": self.term, "role": self.role, "vote": self.vote, "commit": self.commit, "log": self.log}
        if self.role == "leader":
            state |= {"next": dict(self.next), "match": dict(self.match)}
        changed = {key: value for key, value in state.items() if key not in self.shown or self.shown[key] != value}
        self.shown = state
        for key in ("term", "vote", "log"):
            if key in changed:
                emit("write", key=key, value=state[key])
        if changed:
            emit("state", **{"term": self.term, "role": self.role, "vote": self.vote, **changed})
        while self.applied < min(self.commit, len(self.log)):
            self.applied += 1
            emit("apply", index=self.applied, data=self.log[self.applied - 1]["data"])
        emit("done", wake=self.wake, election=None if self.role == "leader" else self.wake)


def main() -> None:
    nodes: dict[int, Node] = {}
    for line in sys.stdin:
        given = json.loads(line)
        if given["in"] == "hello":
            emit("hello", can=["start", "max-entries"])
            emit("done")
        else:
            if given["in"] == "boot":
                nodes[given["node"]] = Node(given)
            node = nodes[given["node"]]
            node.now = given["t"]
            if given["in"] == "tick":
                node.tick()
            elif given["in"] == "recv":
                node.receive(given["from"], given["msg"])
            elif given["in"] == "propose":
                node.propose(given["data"])
            node.finish()
        sys.stdout.write("".join(answer))
        sys.stdout.flush()
        answer.clear()


if __name__ == "__main__":
    main()
