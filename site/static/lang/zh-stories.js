// Simplified Chinese (model-translated) for the steps of stories and the notes of a summary.

/**
 * A sentence that names a place comes in two forms: with an event, and with a line.
 * @param {string} id
 * @param {string} text
 */
const placed = (id, text) => ({
  [id]: text.replace("{place}", "事件 {place}"),
  [`${id}-line`]: text.replace("{place}", "行 {place}"),
});

export default {
  // The story of a violation.
  "story.won": "{node} 凭 {votes} 的票赢得任期 {term}",
  "story.won-with-log": "{node} 凭 {votes} 的票赢得任期 {term}；它的日志止于 {entry}",
  "story.led": "{node} 成为任期 {term} 的领导者",
  "story.voted": "{node} 在任期 {term} 投票给 {candidate}",
  "story.committed": "{node} 在任期 {term} 提交了 {entry}，副本在 {copies} 上",
  "story.committed-unstored": "{node} 在任期 {term} 提交了 {entry}",
  "story.applied": "{node} 应用了 {entry}",
  "story.dropped": "{node} 在任期 {term} 从日志中丢弃了 {entry}",
  "story.lost": "{node} 恢复后缺少 {entry}",
  "story.holds": "{node} 的日志在索引 {index} 处是 {entry}",
  "story.restarted": "{node} 重启",
  "story.cause": "可能的起因是第一条警告 {invariant}，在事件 {event}",
  "story.cause-line": "可能的起因是第一条警告 {invariant}，在第 {line} 行",
  "story.ordered": "领导者 {node} 收到请求：{action}",
  "story.chunks": "{node} 已回应 {count} 个分块，领导者改发另一份快照 {changes} 次",
  "story.completed-snapshot": "{node} 确认了直到索引 {index} 的快照",
  "story.compacted": "此时 {leader} 已经生成了直到索引 {index} 的快照",
  "story.still-waiting": "{client} 调用了 {op}，此后一直在重试",
  "story.heard-nobody": "从这时起没有其他节点回应 {node}，而它仍在发送消息",
  "story.heard-few": "从这时起只有 {nodes} 回应 {node}，而它仍在发送消息",
  "story.target-ready": "{leader} 已知道 {node} 拥有它的全部日志",
  "story.target-told": "{leader} 最后一次发送 TimeoutNow",
  "story.target-not-told": "{leader} 没有发送过 TimeoutNow",
  "story.target-missed": "TimeoutNow 被丢弃，但 {leader} 还来得及重发",
  "story.kept-up": "{nodes} 只用了 {time} 就确认了领导者当时的全部日志，直到索引 {index}",
  "story.trailing": "{node} 已确认到索引 {index}，领导者已提交到索引 {commit}",
  "story.joint": "{leader} 的配置是联合配置，它的提交索引是 {commit}",
  "story.config-uncommitted": "{leader} 的配置尚未提交：它的提交索引是 {commit}",
  "story.removed": "{leader} 在索引 {index} 提交了不含 {node} 的配置",
  "story.untold": "{node} 的日志止于索引 {last}，提交索引是 {commit}",
  "story.retired": "{node} 的提交索引是 {commit}，已涵盖它最新的配置",
  "story.calm": "故障最后一次发生变化",
  "story.standing": "{node} 已竞选 {count} 次，最近一次在任期 {term}",
  "story.asking": "处于任期 {term} 的 {node} 仍在请求预投票",
  "story.rejected": "{node} 已拒绝 {count} 次追加",
  "story.went-back": "{node} 回到了较早的状态；轨迹没有说明它是否重启过",
  "story.lost-vote": "{node} 重启后丢失了它在任期 {term} 投给 {candidate} 的票",
  "story.cleared-vote": "{node} 仍在任期 {term}，却不再保有投给 {candidate} 的票",
  "story.poor-vote": "{node} 在任期 {term} 投票给 {candidate}，尽管它自己止于 {own} 的日志比止于 {other} 的日志更新",
  "story.false-match": "{node} 为 {peer} 记录的 matchIndex 是 {match}，而后者的日志只匹配到索引 {matched}",
  "story.candidate-accepts": "{node} 身为任期 {term} 的候选人，却接受了一次追加",
  "story.lagging-leader":
    "此调用返回时，{node} 是任期 {term} 的领导者，提交索引为 {commit}，而索引 {committed} 已经提交",
  "story.received": "{node} 收到 {sender} 发来的 {message}",
  "story.received-stale": "已在任期 {term} 的 {node} 收到 {sender} 发来的 {message}，这是较早任期的消息",
  "story.received-forged": "{node} 收到 {message}，它是冒用 {sender} 的名义伪造的",
  "story.received-copy": "{node} 收到 {sender} 发来的 {message}，这是重复的消息",
  "story.received-late": "{node} 收到 {sender} 发来的 {message}，这条旧消息已被后发的消息超过",
  "story.took-snapshot": "{node} 生成了截至索引 {index} 的快照",
  "story.installed-snapshot": "{node} 安装了截至索引 {index} 的快照",
  "story.restored-snapshot": "{node} 从存储的截至索引 {index} 的快照启动",
  "story.handed-snapshot": "{node} 的状态机得到了截至索引 {index} 的快照",
  "story.stale-snapshot": "{node} 接受了截至索引 {index} 的快照，尽管它已经应用了索引 {applied}",
  "story.mislabelled-snapshot": "{node} 截至索引 {index} 的快照标为任期 {term}，但该处已提交条目的任期是 {committed}",
  "story.snapshot-ahead": "{node} 生成截至索引 {index} 的快照时，已经应用了索引 {applied}",

  // Notes on what a trace leaves out.
  "summary.unseen-leader": "有条目被提交，却从未见到领导者：轨迹信息太少，无法判断选举。请打印每个节点的角色。",
  "summary.no-logs": "提交索引在增长，却从未见到日志条目：轨迹信息太少，无法判断复制。请打印每个节点的日志。",
  "summary.silent": "轨迹没有显示 {nodes} 有大于 0 的任期，因此对它们所知甚少。",
  "summary.disjoint-quorums":
    "{voters} 个投票成员中，选举法定人数为 {election}，提交法定人数为 {commit}，选出新领导者的节点可能对另一位领导者或某次提交一无所知。即使这次运行是安全的，这样的人数也不安全。",
  "summary.one-node": "轨迹只显示了一个节点，而多数检查要在节点之间比较。如果每个节点各有一个文件，请把它们合并。",
  "summary.no-applies": '有条目被提交，但轨迹没有显示任何应用，因此对状态机一无所知。请为每个条目打印一行 "apply"。',
  ...placed("summary.no-data", '从{place} 起的条目都没有数据，因此只按任期比较。请为每个条目打印 "data"。'),

  // Notes on steps that a correct Raft does not take.
  ...placed(
    "summary.lost-vote",
    "在{place}，{node} 重启后丢失了它在任期 {term} 投给 {candidate} 的票，因此可能在该任期再次投票。请在回复之前存储选票，并在启动时读回。",
  ),
  ...placed(
    "summary.vanished-vote",
    "在{place}，{node} 似乎重启过，并丢失了它在任期 {term} 投给 {candidate} 的票，因此可能在该任期再次投票。轨迹在此处没有显示重启。",
  ),
  ...placed(
    "summary.false-match",
    "在{place}，{node} 为 {peer} 记录的 matchIndex 是 {match}，而后者的日志只匹配到索引 {matched}。只应在收到本任期的成功回复时，按当初发送的参数设置 matchIndex。",
  ),
  ...placed(
    "summary.fallen-match",
    "在{place}，{node} 在任期 {term} 内把 {peer} 的 matchIndex 从 {old} 降到了 {new}。迟到的回复不应使它降低。",
  ),
  ...placed(
    "summary.candidate-accepts",
    "在{place}，{node} 接受了一次追加，却仍是任期 {term} 的候选人。候选人收到本任期领导者的消息后应成为跟随者。",
  ),

  // Notes on a run that is stuck.
  "summary.never-led": "经过 {count} 次选举，从未有节点成为领导者。请检查选票如何投出和统计，以及选举超时。",
  ...placed("summary.no-leader", "{place} 之后没有节点担任领导者。"),
  ...placed(
    "summary.fruitless",
    "{place} 之后又过了 {count} 个任期，都没有领导者。请检查选举超时，以及计时器何时重置。",
  ),
  ...placed("summary.churn", "从{place} 起，有 {count} 个领导者追加过条目，却没有一个提交过。"),
  ...placed(
    "summary.no-commits",
    "从{place} 起，日志增长到索引 {last}，但从未提交任何条目，或者轨迹没有显示提交索引。",
  ),
  ...placed(
    "summary.uncommitted",
    "结束时，领导者 {node} 的日志到索引 {last}，而提交索引自{place} 起一直是 {commit}。",
  ),
  ...placed(
    "summary.old-tail",
    "{node} 自{place} 起担任领导者，却没有本任期（{term}）的条目，因此无法提交索引 {commit} 之后的条目。",
  ),
  ...placed("summary.behind", "结束时 {node} 的提交索引为 {commit}，而它的领导者在{place} 已提交了更多。"),
  ...placed("summary.unapplied", "{node} 已提交到索引 {commit}，但自{place} 起一直只应用到索引 {applied}。"),
  ...placed(
    "summary.fell-silent",
    "{node} 在{place} 之后没有任何输出，并且落后于其他节点。它可能死锁了，也可能被隔离或停止了而轨迹没有显示。",
  ),
  ...placed(
    "summary.backtracking",
    "从{place} 起，{node} 连续拒绝了 {count} 次追加。它的领导者可能每次只回退一个条目，或者根本没有回退。",
  ),
  ...placed("summary.unanswered", "自{place} 的调用起，没有任何客户端调用返回。"),

  // What a trace of etcd leaves open.
  "doubt.etcd.entries":
    "轨迹没有显示 {node} 从索引 {index} 起的条目是什么。它们可能与其他日志一致，也可能不一致。从首次启动起记录每个节点的轨迹能显示更多",
  "doubt.etcd.bootstrap":
    "{node} 和 {other} 启动时的成员变更不同。它们可能是相同的条目，也可能各节点得到的成员列表不同。使用顺序一致的同一列表即可确定",
  "doubt.etcd.reply":
    "{node} 在任期 {term} 排队的一条回复在它重启之后到达，而重启丢失了该回复所承诺的内容。可能是轨迹乱序，也可能是回复先于写盘发出。按顺序写入同一个文件即可确定",
  "doubt.etcd.second-win":
    "{node} 重启后第二次赢得任期 {term}。可能是崩溃带走了尚未存储的条目，也可能是它删除了已存储的条目。轨迹不显示写盘何时结束",
  "doubt.etcd.proposals":
    "{node} 重启后第二次赢得任期 {term}。它可能再次提议了相同的条目，也可能在相同的索引和任期下提议了别的条目。轨迹不显示条目的数据",
  "doubt.etcd.afresh":
    "{node} 从空状态启动，此后再出现的每个节点也是如此。可能是它们丢失了磁盘，也可能这是另一个集群。每个集群各用一个文件即可确定",
  "doubt.etcd.absent":
    "轨迹把 {nodes} 列为投票者或发送者，却没有来自那里的任何一行。这样的节点可能从未运行，也可能缺少相应的行。合并所有节点的轨迹即可确定",
  "passed.etcd.receipt": "{count} 条收到的消息，轨迹没有显示其发送",
  "passed.etcd.message": "{count} 条类型未知或属于其他节点的消息",
};
