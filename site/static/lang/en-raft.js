// What a run does and why, in English. site/session chooses the key and gives the values.
export default {
  // Events.
  "event.boot": "{node} boots.",
  "event.cluster": "The cluster's members are {config}.",
  "event.term": "{node} enters term {term}.",
  "event.term.restored": "{node} finds term {term} on its disk.",
  "event.role.follower": "{node} becomes a follower.",
  "event.role.pre-candidate": "{node} becomes a pre-candidate.",
  "event.role.candidate": "{node} becomes a candidate.",
  "event.role.leader": "{node} becomes leader.",
  "event.vote": "{node} votes for {peer}.",
  "event.vote.none": "{node} now has no vote on record.",
  "event.vote.restored": "{node} finds a vote for {peer} on its disk.",
  "event.append": "{node} appends entry {index}, of term {term}.",
  "event.append.restored": "{node} finds entry {index}, of term {term}, on its disk.",
  "event.truncate": "{node} removes its entries from {index} on.",
  "event.truncate.restored": "{node} has lost its entries from {index} on: they were not on disk.",
  "event.sync": "{node}'s disk now holds term {term} and the log through {index}.",
  "event.commit": "{node}'s commit index is now {index}.",
  "event.apply": "{node} applies entry {index}.",
  "event.apply.skipped": "{node} passes over entry {index}, a repeated request.",
  "event.snapshot": "{node} replaces its log through {index} with a snapshot.",
  "event.snapshot.installed": "{node} installs a snapshot through {index}.",
  "event.snapshot.restored": "{node} loads its snapshot through {index} from disk.",
  "event.snapshot.restored.none": "{node} has lost its snapshot: it was not on disk.",
  "event.crash": "{node} crashes.",
  "event.restart": "{node} restarts.",
  "event.send": "{from} sends {type} to {to}.",
  "event.send.forged": "Somebody sends {type} to {to} in {from}'s name.",
  "event.deliver": "{to} receives {type} from {from}.",
  "event.drop": "{type} from {from} to {to} is lost.",
  "event.drop.cut": "{type} from {from} to {to} is lost: the link is cut.",
  "event.drop.down": "{type} from {from} is lost: {to} is down.",
  "event.duplicate": "The network duplicates {type} from {from} to {to}.",
  "event.hold": "{type} from {from} to {to} is held up.",
  "event.release": "{type} from {from} to {to} moves on.",
  "event.fault": "The faults change: {count} one-way {count|link is|links are} cut.",
  "event.fault.whole": "The faults change: no link is cut.",
  "event.call": "Client {client} asks: {op}.",
  "event.return": "Client {client} hears that {op} is done.",
  "event.return.get": "Client {client} reads {key} = “{value}”.",
  "event.action": "Action: {text}",
  "event.note": "{text}",
  "event.timer": "{node} restarts its election timer: {time}.",
  "event.timer.stopped": "{node} has no election timer running.",
  "event.progress": "{node} notes for {peer}: nextIndex {next}, matchIndex {index}.",
  "event.progress.ended": "{node} sends no more to {peer}.",
  "event.decision": "{node} decides: {text}.",
  "event.apply.snapshot": "{node} hands the snapshot through {index} to its state machine.",
  "event.return.failed": "Client {client} hears that {op} failed.",
  "event.wipe": "{node} is wiped: its disk is empty.",
  "event.failure": "An assertion of {node} fails. It expected: “{text}”.",
  "event.doubt": "The trace can be read in two ways here.",
  "event.result": "The test passes.",
  "event.result.skipped": "The test is skipped.",
  "event.result.failed": "The test fails.",

  // Actions.
  "did.crash": "{node} crashes.",
  "did.crash.why":
    "It keeps what it had synced to disk, and forgets the rest. Nobody is told: the others can only notice silence.",
  "did.restart": "{node} restarts from its disk.",
  "did.restart.why":
    "Its term, vote and log come back from the disk. Its commit index was only in memory, so beyond its snapshot it has to learn again what is committed.",
  "did.wipe": "{node} is switched off, and its disk is erased.",
  "did.wipe.why":
    "It forgets its term, its vote and its log, so this is only for a node whose removal is committed. A real cluster should give it a new name: Raft counts on a node never forgetting.",
  "did.pause": "{node} is paused.",
  "did.pause.why": "It takes no step, as in a long garbage collection. Its clock runs on, and messages wait for it.",
  "did.resume": "{node} resumes.",
  "did.resume.why": "It goes on where it stopped, and does not yet know what has changed.",
  "did.isolate": "{node} is cut off from the other nodes.",
  "did.isolate.why": "It keeps running and is not told. Clients can still reach it.",
  "did.timeout": "{node}'s election timer is made to fire.",
  "did.timeout.why": "It acts as if it had heard from no leader for a whole election timeout.",
  "did.heal": "Every link works again.",
  "did.heal.why":
    "What was lost stays lost. The next messages will show each node the highest term, and a leader repairs logs that differ from its own.",
  "did.partition": "The network splits: {groups}.",
  "did.partition.why":
    "Nodes reach only their own side, and are not told. Only a side with a majority of the voters can elect a leader or commit.",
  "did.cut": "Messages from {from} to {to} are now lost.",
  "did.cut.why": "The cut is one-way: it does not affect the other direction.",
  "did.delay": "Messages from {from} to {to} now take {time}.",
  "did.delay.why": "This holds for new messages, and in this direction only.",
  "did.put": "A client asks to set {key} to {value}.",
  "did.put.why":
    "Only a leader takes a write. It appends an entry, and answers once that is committed and applied. Any other node refuses, and names the leader if it knows one.",
  "did.get": "A client asks for the value of {key}.",
  "did.get.why": "Only a leader answers a read, and to be safe it must know that it has not been replaced.",

  // Decisions: a headline, and its reason. A key with ".broken" is for a run in which the rule is off.
  "reason.stale-request": "{node} refuses a request from {from}.",
  "reason.stale-request.why":
    "The request is of term {term}, and {node} is already in term {currentTerm}. A request from an earlier term is never obeyed.",
  "reason.stale-reply": "{node} ignores an old reply from {from}.",
  "reason.stale-reply.why":
    "The reply is of term {term}, and {node} is in term {currentTerm}. It answers a question that no longer stands.",
  "reason.higher-term": "{node} sees term {term}, and follows.",
  "reason.higher-term.why":
    "A message from {from} carries term {term}, above {node}'s own {currentTerm}. Whatever its role, a node that sees a higher term enters it as a follower.",
  "reason.higher-term.broken": "{node} enters term {term}.",
  "reason.higher-term.broken.why":
    "A message from {from} carries term {term}, above {node}'s own {currentTerm}. In Raft a leader would now step down. Here a leader takes the new term and goes on leading.",
  "reason.leader-found": "{node} gives way to {leader}.",
  "reason.leader-found.why":
    "{leader} has written to it as the leader of term {term}, which is {node}'s own term. So {node} becomes a follower.",
  "reason.not-a-voter": "{node} does not stand for election.",
  "reason.not-a-voter.why": "By the configuration in its own log it is not a voter.",
  "reason.promise-kept": "{node} does not stand yet.",
  "reason.promise-kept.why":
    "A leader's lease may rest on {node}'s promise to hold no election, and the promise has {left} to run.",
  "reason.election-started": "{node} stands for election in term {term}.",
  "reason.election-started.why":
    "It enters a new term, votes for itself and asks the other voters, telling them that its log ends at index {lastLogIndex}, term {lastLogTerm}. It needs a majority.",
  "reason.election-started.broken": "{node} stands for election in term {term}.",
  "reason.election-started.broken.why":
    "It votes for itself and asks the other voters. In Raft it would always enter a new term first; here a follower stands in the term that it is in, unless that is 0.",
  "reason.vote-granted": "{node} votes for {candidate}.",
  "reason.vote-granted.why":
    "It has no vote for another on record in term {term}, and {candidate}'s log (last term {lastLogTerm}, index {lastLogIndex}) is at least as up to date as its own (last term {ownTerm}, index {ownIndex}).",
  "reason.vote-granted.broken": "{node} votes for {candidate}, whose log is behind.",
  "reason.vote-granted.broken.why":
    "{candidate}'s log (last term {lastLogTerm}, index {lastLogIndex}) is behind {node}'s own (last term {ownTerm}, index {ownIndex}). Raft would refuse.",
  "reason.vote-spent": "{node} refuses {candidate} its vote.",
  "reason.vote-spent.why":
    "It has already voted for {votedFor} in term {term}. With one vote each, no two candidates can both have a majority.",
  "reason.vote-refused-log": "{node} refuses {candidate}: its log is behind.",
  "reason.vote-refused-log.why":
    "{candidate}'s log ends at term {lastLogTerm}, index {lastLogIndex}, and {node}'s at term {ownTerm}, index {ownIndex}. The later last term is more up to date; between equal terms, the longer log. This keeps a node that lacks a committed entry from winning.",
  "reason.vote-refused-learner": "{node} refuses {candidate} its vote.",
  "reason.vote-refused-learner.why":
    "By its own log it is not a voter. Raft would vote all the same, since that log may lack the entry that made it one.",
  "reason.vote-ignored": "{node} ignores {candidate}'s request for a vote.",
  "reason.vote-ignored.why":
    "It leads, or has to assume a working leader until the shortest election timeout has passed without word of one. So it neither votes nor enters term {term}.",
  "reason.election-won": "{node} wins the election for term {term}.",
  "reason.election-won.why":
    "It has the votes of {votes}: a majority. It now leads, and its heartbeats keep the others from standing.",
  "reason.election-won.broken": "{node} takes itself for the winner of term {term}.",
  "reason.election-won.broken.why":
    "It has counted votes from {votes}. With a rule of counting switched off, that need not be a true majority of this term.",
  "reason.pre-vote-started": "{node} asks whether it could win term {term}.",
  "reason.pre-vote-started.why":
    "In a pre-vote it does not raise its term and nobody spends a vote, so a node that cannot win disturbs no leader.",
  "reason.pre-vote-granted": "{node} would vote for {candidate}.",
  "reason.pre-vote-granted.why":
    "It knows of no working leader, and {candidate}'s log (last term {lastLogTerm}, index {lastLogIndex}) is at least as up to date as its own (last term {ownTerm}, index {ownIndex}). This promises nothing.",
  "reason.pre-vote-granted.broken": "{node} would vote for {candidate}, whose log is behind.",
  "reason.pre-vote-granted.broken.why":
    "{candidate}'s log (last term {lastLogTerm}, index {lastLogIndex}) is behind {node}'s own (last term {ownTerm}, index {ownIndex}). Raft would refuse.",
  "reason.pre-vote-refused-log": "{node} would not vote for {candidate}: its log is behind.",
  "reason.pre-vote-refused-log.why":
    "{candidate}'s log ends at term {lastLogTerm}, index {lastLogIndex}, and {node}'s at term {ownTerm}, index {ownIndex}.",
  "reason.pre-vote-refused-term": "{node} refuses {candidate}'s pre-vote.",
  "reason.pre-vote-refused-term.why":
    "{candidate} asks about term {term}, and {node} is already in term {currentTerm}. The refusal tells it so.",
  "reason.pre-vote-refused-leader": "{node} refuses {candidate}'s pre-vote.",
  "reason.pre-vote-refused-leader.why":
    "It leads, or has to assume a working leader until the shortest election timeout has passed without word of one. It sees no need for term {term}.",
  "reason.pre-vote-won": "{node} wins its pre-vote.",
  "reason.pre-vote-won.why":
    "{votes} would vote for it: a majority. Only now does it enter term {term} and hold a real election.",
  "reason.pre-vote-won.broken": "{node} takes its pre-vote for won.",
  "reason.pre-vote-won.broken.why":
    "It has counted grants from {votes}. With a rule of counting switched off, that need not be a true majority.",
  "reason.quorum-lost": "{node} steps down: it has lost its majority.",
  "reason.quorum-lost.why":
    "No majority has answered it for {silence}, and the election timeout is {timeout}. With check-quorum, such a leader makes way.",
  "reason.transfer-started": "{node} starts to hand over to {target}.",
  "reason.transfer-started.why":
    "It takes no more writes until {target} has its whole log. {target} is known to match through {matchIndex}, of {lastIndex}.",
  "reason.transfer-blocks": "{node} refuses a proposal.",
  "reason.transfer-blocks.why": "It is handing over to {target}, and a new entry would leave {target} behind again.",
  "reason.transfer-ready": "{node} tells {target} to stand now.",
  "reason.transfer-ready.why": "{target} has the whole log, through {matchIndex}, so {node} sends it TimeoutNow.",
  "reason.transfer-abandoned": "{node} gives up handing over to {target}.",
  "reason.transfer-abandoned.why":
    "It has seen no takeover within an election timeout ({timeout}), so it takes writes again.",
  "reason.told-to-stand": "{node} is told to stand.",
  "reason.told-to-stand.why": "TimeoutNow from {leader} starts an election at once, with no pre-vote.",
  "reason.append-accepted": "{node} accepts {entries} {entries|entry|entries} from {leader}.",
  "reason.append-accepted.why":
    "Its log agrees with {leader}'s at prevLogIndex {prevLogIndex} (term {prevLogTerm}), so what follows can be joined on.",
  "reason.append-accepted.broken": "{node} accepts {entries} {entries|entry|entries} from {leader}.",
  "reason.append-accepted.broken.why":
    "They belong after index {prevLogIndex}, term {prevLogTerm}. Raft checks that entry and skips what it already holds; in this run one of the two is switched off.",
  "reason.append-repeated": "{node} already has what {leader} sent.",
  "reason.append-repeated.why":
    "Entries {first} to {last} are in its log, which ends at {lastIndex}. There is nothing to add.",
  "reason.conflict-truncated": "{node} removes its entries from {index} on.",
  "reason.conflict-truncated.why":
    "Its entry {index} is of term {ownTerm}, and {leader}'s of term {leaderTerm}. In a conflict the leader's log wins: the entry goes, with all after it.",
  "reason.rejected-short": "{node} rejects an append: its log is too short.",
  "reason.rejected-short.why":
    "{leader}'s message continues from index {prevLogIndex}, and {node}'s log ends at {lastIndex}. A log may have no gap.",
  "reason.rejected-conflict": "{node} rejects an append: the logs differ.",
  "reason.rejected-conflict.why":
    "{leader}'s entry {prevLogIndex} is of term {prevLogTerm}, and {node}'s of term {ownTerm}. The leader has to try from further back.",
  "reason.stale-rejection": "{node} ignores an old rejection from {follower}.",
  "reason.stale-rejection.why":
    "It concerns index {probed}, which is not what {node} is trying now (nextIndex {nextIndex}). Replies can come late, or twice.",
  "reason.backtracked-one": "{node} steps back to {nextIndex} for {follower}.",
  "reason.backtracked-one.why":
    "{follower} does not match at index {probed}, so the next try starts one entry earlier.",
  "reason.backtracked-to-end": "{node} goes back to {nextIndex} for {follower}.",
  "reason.backtracked-to-end.why":
    "{follower} has no entry {probed}. Its reply says where its log ends, and the next try starts there.",
  "reason.backtracked-to-index": "{node} goes back to {nextIndex} for {follower}.",
  "reason.backtracked-to-index.why":
    "{follower}'s entry {probed} is of term {conflictTerm}, which conflicts. The next try skips back over all its entries of that term, except any known to match.",
  "reason.backtracked-past-term": "{node} goes back to {nextIndex} for {follower}.",
  "reason.backtracked-past-term.why":
    "{follower}'s entry {probed} is of term {conflictTerm}. {node} has entries of that term too, so the next try starts just after its own last one.",
  "reason.committed": "{node} commits entry {index}.",
  "reason.committed.why":
    "It counts copies on {copies}: a majority. The entry is of its own term, {term}, so it is committed, and with it every entry before it.",
  "reason.committed.broken": "{node} commits entry {index}, of an earlier term.",
  "reason.committed.broken.why":
    "It counts copies on {copies}: a majority. But the entry is of term {term}, not its own {currentTerm}. Raft would wait, since such an entry can still be overwritten (Figure 8).",
  "reason.committed.miscounted": "{node} commits entry {index}.",
  "reason.committed.miscounted.why":
    "It counts copies on {copies}. With a rule of counting switched off, that need not be a true majority of copies on disk.",
  "reason.commit-withheld": "{node} does not commit entry {index}, though a majority has it.",
  "reason.commit-withheld.why":
    "It is on {copies}, but it is of term {term}, and {node} leads term {currentTerm}. Such an entry can still be overwritten (Figure 8). It commits only beneath an entry of the leader's own term.",
  "reason.commit-learned": "{node} learns that entry {index} is committed.",
  "reason.commit-learned.why":
    "{leader} says that its commit index is {leaderCommit}, and this message shows the logs to agree through {verified}. A follower takes the lower of the two.",
  "reason.commit-learned.broken": "{node} takes entry {index} for committed.",
  "reason.commit-learned.broken.why":
    "{leader}'s commit index is {leaderCommit}, but this message shows the logs to agree only through {verified}. Raft would stop there: what follows may be left from another leader.",
  "reason.snapshot-begun": "{node} starts a snapshot through {index}.",
  "reason.snapshot-begun.why":
    "It will replace {entries} applied {entries|entry|entries}. Each node does this by itself, without asking the leader.",
  "reason.snapshot-needed": "{node} sends {follower} a snapshot.",
  "reason.snapshot-needed.why":
    "{follower} needs entry {nextIndex} next, and {node} has compacted its log through {index}.",
  "reason.log-kept": "{node} keeps entries for {follower}.",
  "reason.log-kept.why":
    "Its new snapshot reaches {index}, but {follower} is catching up from an older one and needs the entries after {after}. They stay in memory, or {follower} would need yet another snapshot.",
  "reason.snapshot-stale": "{node} has no use for {leader}'s snapshot.",
  "reason.snapshot-stale.why": "It reaches index {index}, and {node} has already committed through {commitIndex}.",
  "reason.snapshot-keeps-log": "{node} installs a snapshot and keeps what follows.",
  "reason.snapshot-keeps-log.why":
    "Its log has the snapshot's last entry (index {index}, term {term}), so any later entries continue the same history.",
  "reason.snapshot-keeps-log.broken": "{node} installs a snapshot and keeps what follows.",
  "reason.snapshot-keeps-log.broken.why":
    "Raft keeps later entries only if the log has the snapshot's last entry (index {index}, term {term}). Here they are kept in any case.",
  "reason.snapshot-replaces-log": "{node} replaces its whole log with a snapshot.",
  "reason.snapshot-replaces-log.why":
    "Its log, which ends at {lastIndex}, lacks the snapshot's last entry (index {index}, term {term}). So nothing in it can be kept.",
  "reason.snapshot-replaces-log.broken": "{node} replaces its whole log with a snapshot.",
  "reason.snapshot-replaces-log.broken.why":
    "The snapshot reaches {index}, and the log {lastIndex}. Raft would keep later entries if the log has the snapshot's last one. Here they go in any case.",
  "reason.change-in-progress": "{node} refuses to change the membership yet.",
  "reason.change-in-progress.why":
    "The change in entry {index} is not complete (its commit index is {commitIndex}). Only one may be under way.",
  "reason.change-too-early": "{node} refuses to change the membership yet.",
  "reason.change-too-early.why":
    "It has committed no entry of its term, {currentTerm}. Until then, an earlier leader's change may lie in another log and still take effect.",
  "reason.promotion-waits": "{node} waits for {learner} to catch up.",
  "reason.promotion-waits.why":
    "{learner} matches through {matchIndex}, and the commit index is {commitIndex}. A voter that lags could hold up commits, so the promotion waits.",
  "reason.promotion-ready": "{learner} is close enough to become a voter.",
  "reason.promotion-ready.why":
    "In each round it must get all that {node} had when the round began. Round {round} took {took}, less than an election timeout, so little is left. Under steady writes it might never have everything.",
  "reason.promotion-abandoned": "{node} gives up promoting {learner}.",
  "reason.promotion-abandoned.why":
    "{learner} matches through {matchIndex}, and the commit index is {commitIndex}. A leader gives up after ten slow rounds, or ten election timeouts without progress. {learner} stays a learner until somebody asks again.",
  "reason.change-direct": "{node} changes the membership in one step.",
  "reason.change-direct.why":
    "The voters will be {voters}. At most one differs, so any old majority and any new one share a node. A node goes by a configuration as soon as it is in its log.",
  "reason.change-direct.broken": "{node} changes {differing} voters in one step.",
  "reason.change-direct.broken.why":
    "The voters will be {voters}. An old majority and a new one need not share a node, so Raft would go by way of a joint configuration.",
  "reason.change-joint": "{node} enters a joint configuration.",
  "reason.change-joint.why":
    "{differing} voters differ, so an old majority and a new one need not share a node. On the way to {voters}, Raft asks for a majority of both.",
  "reason.joint-committed": "{node} moves on to the new configuration.",
  "reason.joint-committed.why":
    "The joint configuration in entry {index} is committed, so it appends the final one: {voters}.",
  "reason.leader-removed": "{node} steps down: it is no longer a voter.",
  "reason.leader-removed.why": "It led until the configuration without it, entry {index}, was committed.",
  "reason.removed-told": "{follower} now knows that it is removed.",
  "reason.removed-told.why":
    "It has entry {index}, a configuration without it, and has heard that this is committed. So it will not stand for election, and {node} sends it nothing more.",
  "reason.removed-unreachable": "{node} gives up telling {follower} that it is removed.",
  "reason.removed-unreachable.why":
    "Entry {index} removes it, but it has confirmed nothing new for ten election timeouts. If it does not know, it may stand again and again. Pre-vote or check-quorum keeps that from disturbing the cluster.",
  "reason.former-member-reply": "{node} ignores an old reply from {follower}.",
  "reason.former-member-reply.why":
    "It answers a request from before {follower} was last added. {follower} may have been wiped since, and no longer hold what it acknowledged.",
  "reason.read-awaits-commit": "A read waits at {node}.",
  "reason.read-awaits-commit.why":
    "{node} has committed no entry of its term, {currentTerm}. Until then its commit index, {commitIndex}, may be behind what is really committed.",
  "reason.read-awaits-round": "A read waits at {node} for a round of heartbeats.",
  "reason.read-awaits-round.why":
    "{node} notes its commit index, {index}. But it may have been replaced without knowing, so a majority must first answer round {round}.",
  "reason.read-awaits-next-round": "A read waits at {node} for the next round.",
  "reason.read-awaits-next-round.why":
    "The round under way left before this read arrived, and proves nothing about the time since. The read waits for round {round}, with any others that come meanwhile.",
  "reason.read-confirmed": "{node} answers a read.",
  "reason.read-confirmed.why":
    "A majority has answered round {round} or a later one, which left after the read arrived. So nobody had replaced {node} by then, and it answers from a state that includes entry {index}.",
  "reason.read-confirmed.broken": "{node} answers a read.",
  "reason.read-confirmed.broken.why":
    "A majority has replied, but here any reply counts, even to a heartbeat that left before the read arrived. The state through {index} may be stale.",
  "reason.read-unconfirmed": "{node} answers a read without asking anybody.",
  "reason.read-unconfirmed.why":
    "It uses its state through entry {index}. If another leader has committed more, the answer is stale.",
  "reason.read-leased": "{node} answers a read on its lease.",
  "reason.read-leased.why":
    "By its own clock the lease has {left} to run, during which a majority has promised to elect nobody else. That is safe only while clocks keep within the drift allowed.",
  "reason.read-leased.broken": "{node} answers a read on its lease.",
  "reason.read-leased.broken.why":
    "It believes that the lease has {left} to run. With a rule of leases switched off, another leader may exist all the same.",
  "reason.request-repeated": "{node} does not run a repeated request.",
  "reason.request-repeated.why":
    "Entry {index} is a client's request {seq}, which has already taken effect. The state machine remembers each client's latest request and its answer.",

  // Questions about the picture.
  "why.rule-off": "The rule {rule} is off in this run.",
  "why.line": "From {file}, line {line}.",
  "why.source": "Printed at {source}.",
  "why.check.doubt": "Not checked: the trace can be read in two ways",
  "why.majority.declared": "The cluster declares that it takes {need} of {count}.",
  "why.commit-index": "The trace gives the node's commit index, and not its reasons.",
  "why.return.write":
    "A leader answers a write only when it has committed the entry and applied it. Followers may not know yet.",
  "why.return.read": "The answer comes from the state machine of a node that took itself for the leader.",
  "why.truncate.broken":
    "Nothing conflicted. Raft would keep these entries, but here a follower cuts its log after every append that it accepts.",
  "why.majority": "A majority of {count} is {need}.",
  "why.majority.assumed":
    "The trace does not name the voters; if they are the {count} nodes seen so far, a majority is {need}.",
  "why.majority.joint": "It takes {oldNeed} of {old}, and also {need} of {new}.",
  "why.entry.open": "Why has {node} not committed entry {index}?",
  "why.entry.committed": "Why does {node} take entry {index} for committed?",
  "why.entry.absent": "{node} has no entry {index} at this moment.",
  "why.entry.compacted": "The entry is now part of its snapshot, which holds only what was committed.",
  "why.entry.doomed":
    "{other} has committed a different entry at index {index}, of term {term}. In correct Raft this one can only be overwritten.",
  "why.entry.down":
    "{node} is down. The commit index is kept only in memory, so after a restart it must learn it again.",
  "why.entry.unheard":
    "It is committed: {other} knows that. {node}'s own commit index is still {commit}; it will learn more from a leader's AppendEntries.",
  "why.entry.no-leader": "A node learns what is committed from a leader, and at this moment {node} has none.",
  "why.entry.orphan": "The leader, {leader}, does not have this entry, and so cannot commit it. It may be overwritten.",
  "why.entry.leader-first": "A follower waits for the leader's word.",
  "why.entry.copies": "{leader} knows of {count} {count|copy|copies} on voters' disks.",
  "why.entry.holders":
    "The trace shows it in {count} {count|voter's log|voters' logs}, but not what {leader} has heard.",
  "why.entry.unsynced": "{leader}'s own copy is not on disk yet.",
  "why.entry.old-term":
    "Besides, the entry is of term {term}, and a leader of term {currentTerm} commits it only beneath an entry of its own, however many copies there are.",
  "why.node.down": "{node} is down.",
  "why.node.down.why":
    "What it had synced to disk will come back when it restarts. Its role, commit index and state machine were in memory.",
  "why.node.unknown": "The trace names {node} in a fault, and shows nothing of its state.",
  "why.node.wiped": "{node} has been wiped.",
  "why.node.wiped.why":
    "It is down, and its disk is empty. If it is added again, it starts with no term, no vote and no log.",
  "why.node.unaware": "The cluster has removed {node}, but that entry is not in its own log.",
  "why.node.tells": "It still sends to {nodes}, only to tell of the removal. A removed node counts toward no majority.",
  "why.node.no-voter": "{node} is not a voter.",
  "why.node.no-voter.why": "The latest configuration in its own log does not count it toward any majority.",
  "why.node.leads": "{node} leads term {term}.",
  "why.node.stranded": "{node} leads term {term}, but cannot commit anything new.",
  "why.node.reach": "{count} {count|voter|voters} can take its entries.",
  "why.node.can-win": "{node} could win an election now.",
  "why.node.cannot-win": "Why could {node} not win an election now?",
  "why.node.can-win.standing": "{node} can still win term {term}.",
  "why.node.cannot-win.standing": "Why can {node} not win term {term}, as things stand?",
  "why.node.poll": "Its log ends at term {term}, index {index}, and it can get {count} {count|vote|votes}.",
  "why.node.sticky": "In this run, though, nodes that still hear a leader turn a candidate away.",
  "why.node.decisions": "Its latest decisions",
  "chip.down": "is down",
  "chip.cut": "is cut off",
  "chip.paused": "is paused",
  "chip.later-term": "is in term {term}",
  "chip.voted": "voted for {for}",
  "chip.ahead": "is ahead: term {term}, index {index}",
  "state.persistent": "Persistent",
  "state.disk": "On disk so far",
  "state.volatile": "Volatile",
  "why.message": "{type} from {from} to {to}",
  "why.message.forged": "It is forged: its supposed sender never sent it.",
  "why.message.copy": "It is a copy that the network made of an earlier message.",
  "why.message.covered":
    "{node}'s snapshot now covers some of these entries. A node may keep such entries in memory, so that a follower needs no snapshot.",
  "why.message.to-removed":
    "{node} is no longer a member by the sender's log. A leader goes on sending until a removed node knows.",
  "why.message.heartbeat":
    "A heartbeat: it has no entries, but keeps the follower from standing and tells it the commit index.",
  "why.type.RequestVote": "A candidate asks for a vote, and says where its log ends so that the voter can compare.",
  "why.type.RequestVoteReply": "A voter grants or refuses its vote, and names its own term.",
  "why.type.PreVote": "A node asks whether it would get a vote in the next term, without entering that term.",
  "why.type.PreVoteReply": "A voter says whether it would grant its vote. That promises nothing.",
  "why.type.AppendEntries": "A leader sends entries, names the one that they follow, and passes on its commit index.",
  "why.type.AppendEntriesReply": "A follower says how far its log matches the leader's, or refuses the append.",
  "why.type.InstallSnapshot":
    "A chunk of a snapshot, for a follower that needs entries which the leader has compacted.",
  "why.type.InstallSnapshotReply":
    "A follower says that it has all that the snapshot covers, asks for more of it, or refuses an old term.",
  "why.type.TimeoutNow": "A leader that is handing over tells its successor to stand at once.",
  "why.type.ClientRequest": "A client's request. A retry has the same seq, so that it can be recognised.",
  "why.type.ClientReply": "The answer to a client, or a refusal that may name the leader.",
  "why.message.then": "What became of it",
  "why.link": "The link between {a} and {b}",
  "why.link.open": "{from} → {to} works.",
  "why.link.cut": "{from} → {to} is cut.",
  "why.link.stalled": "{from} → {to} holds every message.",
  "why.client.steps": "What has become of it",
  "why.client.redirected": "{node} refuses, and points to {leader}.",
  "why.client.no-leader": "{node} refuses, and has no other leader to point to.",
  "why.check.holds": "It holds throughout this run so far.",
  "why.check.unproved": "It has not been shown to hold:",
  "why.check.later": "It holds at this moment, and fails at event {event}:",
  "why.check.story": "How it came to this",
  "why.check.entries": "Index {index}, as it was then",

  // The checks, and what each demands.
  "check.name.election-safety": "Election Safety",
  "check.name.leader-append-only": "Leader Append-Only",
  "check.name.log-matching": "Log Matching",
  "check.name.leader-completeness": "Leader Completeness",
  "check.name.state-machine-safety": "State Machine Safety",
  "check.name.linearizability": "Linearizability",
  "check.name.exactly-once": "Exactly Once",
  "check.name.single-vote": "Single Vote",
  "check.name.term-monotonic": "Monotonic Terms",
  "check.name.vote-quorum": "Vote Quorum",
  "check.name.commit-quorum": "Commit Quorum",
  "check.name.commit-kept": "Commits Kept",
  "check.name.ack-matches": "True Acknowledgement",
  "check.name.durable-reply": "Durable Reply",
  "check.name.apply-order": "Apply Order",
  "check.name.snapshot-prefix": "Snapshot Prefix",
  "check.name.config-overlap": "Quorum Overlap",
  "check.name.progress": "Progress",
  "check.name.assertion": "A Node's Assertion",
  "check.about.election-safety": "No term has two leaders.",
  "check.about.leader-append-only": "While a node leads, it never removes or changes an entry of its log.",
  "check.about.log-matching": "Two logs that have an entry with the same index and term are the same up to there.",
  "check.about.leader-completeness":
    "An entry that is committed in some term is in the log of every leader of a later term.",
  "check.about.state-machine-safety": "No two nodes apply different entries at one index.",
  "check.about.linearizability":
    "Clients see one store, in which each operation takes effect at some instant between its call and its return.",
  "check.about.exactly-once": "A request takes effect once, however often it is retried.",
  "check.about.single-vote": "A node votes for at most one candidate in a term.",
  "check.about.term-monotonic": "A node's term never falls, except that a crash loses one that was not yet on disk.",
  "check.about.vote-quorum": "A node becomes leader only with the votes of a majority.",
  "check.about.commit-quorum": "A leader commits only an entry of its own term that a majority holds.",
  "check.about.commit-kept": "A node never removes an entry that is committed.",
  "check.about.ack-matches": "A follower acknowledges only entries that agree with the leader's.",
  "check.about.durable-reply": "A vote or an acknowledgement leaves only once what it promises is on disk.",
  "check.about.apply-order": "A node applies committed entries only, in order, and skips none.",
  "check.about.snapshot-prefix": "A snapshot stands for exactly the committed entries up to its index.",
  "check.about.config-overlap": "Configurations that can be in force together have majorities that overlap.",
  "check.about.assertion":
    "A node checks its own invariants as it runs. One fails only through a bug, a disk that lost what it had synced, or a false message.",
  "check.about.progress": "Once a majority can talk for long enough, a leader is elected and requests are answered.",

  // The rules, by name.
  "rule.name.count-vote-once": "Count each vote once",
  "rule.name.ignore-old-term-reply": "Ignore replies of old terms",
  "rule.name.new-term-per-election": "A new term for each election",
  "rule.name.step-down-on-higher-term": "Step down on a higher term",
  "rule.name.one-vote-per-term": "One vote in a term",
  "rule.name.persist-vote": "Keep the vote on disk",
  "rule.name.election-restriction": "Vote only for an up-to-date log",
  "rule.name.reset-timer-on-grant-only": "Restart the timer only on a grant",
  "rule.name.check-previous-entry": "Check the previous entry",
  "rule.name.commit-own-term": "Commit only in your own term",
  "rule.name.truncate-on-conflict-only": "Truncate only on a conflict",
  "rule.name.commit-verified-only": "Commit only what is verified",
  "rule.name.ack-verified-only": "Acknowledge only what is verified",
  "rule.name.append-idempotent": "Skip entries already held",
  "rule.name.two-phase-reconfig": "Change several voters in two phases",
  "rule.name.commit-before-reconfig": "Commit before changing members",
  "rule.name.one-reconfig-at-a-time": "One change of members at a time",
  "rule.name.joint-quorum": "Two majorities while joint",
  "rule.name.learner-votes": "Vote even as a learner",
  "rule.name.confirm-leadership": "Confirm leadership before a read",
  "rule.name.read-after-noop": "Read only after the no-op",
  "rule.name.fresh-read-round": "Confirm a read with a fresh round",
  "rule.name.lease-ends-on-transfer": "A transfer ends the lease",
  "rule.name.lease-survives-restart": "A promise survives a restart",
  "rule.name.lease-from-send": "Count a lease from the send",
  "rule.name.dedup-client-request": "Run each request once",
  "rule.name.sync-before-ack": "Sync before acknowledging",
  "rule.name.restart-as-follower": "Restart as a follower",
  "rule.name.ignore-stale-snapshot": "Ignore a stale snapshot",
  "rule.name.snapshot-drops-conflict": "A snapshot drops a conflicting log",
  "rule.name.review-during-reads": "Check the quorum during reads too",
  "rule.name.finish-snapshot": "Finish sending a snapshot",
  "rule.name.keep-log-for-follower": "Keep the log behind a snapshot that is sent",
  "rule.name.tell-removed-node": "Tell a node that it is removed",
  "rule.name.catch-up-in-rounds": "Let a learner catch up in rounds",
  "rule.name.ignore-former-member-reply": "Ignore replies from before a removal",
};
