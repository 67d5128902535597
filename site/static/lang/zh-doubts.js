// Simplified Chinese (model-translated) for the doubts of the readers and the checks.
export default {
  "check.skipped": "已按要求跳过",
  "doubt.later": "较新的版本无法确定此处该如何解读（{reason}）",

  // Restarts.
  "doubt.dead-leader":
    "{node} 在被跳过的一行中成为任期 {term} 的领导者；跳过是因为该节点的那个实例已经终止。可能它当时已与其他节点隔绝，也可能它确实当了领导者。让已被终止的节点不再打印即可确定",
  "doubt.instance-back":
    '从这里起，{node} 只用它以前用过的 "instance" 打印，这些行被跳过了。可能是已被终止的实例还在打印，也可能是新实例用了旧的值。使用永不重复的值即可确定',
  "doubt.recovered":
    '{node} 重启后的第一行 "state" 没有 "{field}"。可能它恢复了原有的值，也可能它丢失了该值而空值被省略了。在该行打印 "{field}" 即可确定',
  "doubt.restart-apart":
    '{node} 回到了较早的状态，而重启与节点的状态打印在不同的文件里。可能它在此重启了而各文件的时钟不一致，也可能它没有重启就回退了。在节点自己的文件里打印 "restart" 行，或打印 "instance"，即可确定',
  "doubt.commit-fell":
    '{node} 的提交索引从 {old} 降到了 {new}。可能是它重启了，也可能是它调低了提交索引。打印 "restart" 行或 "instance" 即可确定',
  "doubt.term-fell":
    '{node} 的任期从 {old} 降到了 {new}。可能是它在持久化该任期之前重启了，也可能是它调低了任期。打印 "restart" 行或 "instance" 即可确定',
  "doubt.applied-again":
    '{node} 在索引 {last} 之后又应用了索引 {index}。可能是它重启了，也可能是它在重复应用条目。打印 "restart" 行或 "instance" 即可确定',
  "doubt.term-lost":
    '{node} 曾处于任期 {old}，重启后却处于任期 {new}。可能是它在持久化或发出该任期之前崩溃了，也可能是它忘记了该任期。打印 "sync" 行和 "send" 行即可确定',
  "doubt.vote-lost":
    '{node} 在任期 {term} 先投给了 {first}，又投给了 {second}。可能是第一张票在持久化或发出之前因崩溃而丢失，也可能是两张票都生效了。打印 "sync"、"send" 和 "restart" 行即可确定',
  "doubt.lost-unsynced":
    '{node} 恢复后缺少已提交的条目 {entry}。可能是它在持久化之前崩溃了，也可能是它丢失了已持久化的内容。打印 "sync" 行即可确定',
  "doubt.lost-unseen":
    '{node} 不再持有已提交的条目 {entry}，而它尚未同步过该条目。可能是它重启了，也可能是它丢弃了该条目。打印 "restart" 行即可确定',

  // The order of lines.
  "doubt.copies":
    '{node} 提交 {entry} 时，投票成员 {voters} 中只有 {count} 个显示过它，不构成多数派。可能是其他副本打印得晚或没有打印，也可能是它提交得太早。跟随者在回复之前打印 "log"、"append" 或 "sync"，或在 "cluster" 行中给出 "ordered":true，即可确定',
  "doubt.votes":
    '{node} 成为任期 {term} 的领导者时，轨迹只显示了 {votes} 的票，不构成 {voters} 的多数派。可能是其他票打印得晚或没有打印，也可能是它未获多数就当选了。投票者在回复之前打印 "vote"，或在 "cluster" 行中给出 "ordered":true，即可确定',
  "doubt.grants":
    '{node} 成为任期 {term} 的领导者时，只收到了 {votes} 的票。可能是其他回复打印得晚或没有打印，也可能是它数错了票。在它当选之前打印这些回复的 "recv" 行即可确定',
  "doubt.dropped-early":
    "{node} 在此处丢弃了条目 {entry}，而后面的一行提交了它。可能各行的顺序就是真实顺序，也可能是提交在先。在持有锁时打印即可确定",
  "doubt.rival-commit": "索引 {index} 处提交了两个不同的条目，该检查采用先打印的那个。实际上也可能是另一个在先",
  "doubt.step-down":
    '{node} 失去了条目，而它最后打印的角色是领导者。可能是它已经退位，也可能是它在任期间改动了日志。在此行之前打印带有新 "role" 的 "state" 即可确定',
  "doubt.apply-ahead":
    '{node} 应用了索引 {index}，而它最后显示的提交索引是 {commit}。可能是缺少更新的提交索引，也可能是该条目尚未提交。在应用之前打印带有 "commit" 的一行即可确定',
  "doubt.snapshot-early":
    '{node} 有直到索引 {index} 的快照，而没有节点显示过这个提交索引。可能是它打印得晚，也可能是快照含有未提交的条目。在快照之前打印 "commit" 即可确定',
  "doubt.call-order":
    '调用之间的时间出现倒退，而这次调用没有 "t"。真实顺序可能是各行的顺序，也可能是时间的顺序。给每个调用和返回加上 "t" 即可确定',

  // What is left out.
  "doubt.alone":
    "{node} 从未出现，只有 {other} 出现。可能是其他节点什么也没做，也可能是它们的行在别处。如果每个节点各打印一个文件，请不要把文件拼接起来：用 --merge 合并各个文件即可确定",
  "doubt.subtest":
    '在这个子测试中，每个节点打印的状态都可能属于一个新集群。可能这里开始了新的运行，也可能上一个子测试的集群还在继续。为每个新集群打印一行 "cluster" 即可确定',
  "doubt.null-apply":
    '在索引 {index} 处应用的条目，其数据在某一行是 null，在另一行却有内容。可能是那里省略了数据，也可能是条目不同。在这些行上打印相同的 "data" 即可确定',
  "doubt.apply-term":
    '{node} 应用索引 {index} 时给出的任期是 {term}，而另一行给出该条目的任期是 {other}。可能 apply 行的 "term" 并非条目的任期，也可能是条目不同。打印条目的任期，或不打印 "term"，即可确定',
  "doubt.from-zero":
    '这次运行使用索引 0，就像那里有一个条目。可能它的索引从 0 开始，也可能从 1 开始而 0 表示没有条目。让索引从 1 开始、"commit" 从 0 开始即可确定',
  "doubt.other-call":
    '客户端 {client} 的返回带有与其最近一次调用不同的 "key" 或 "op"。可能它回应的是更早的调用，也可能这两行中有一行有误。让每个进行中的调用各用一个 "client" 即可确定',
  "doubt.silent":
    '{node} 从未出现。可能是它什么也没做，也可能是缺少它的行（例如每个节点各有一个文件）。该节点的一行 "state" 即可确定',
  "doubt.one-node":
    '只出现了 {node}。可能它就是整个集群，也可能是缺少其他节点的行（例如每个节点各有一个文件）。打印 "cluster" 行即可确定',
  "doubt.field":
    '{node} 从未打印 "{field}"，而其他节点打印了。可能是它从未变化，也可能是被省略了。在它的第一个 "state" 中给出 "{field}" 即可确定',
  "doubt.log-left-out":
    '{node} 没有打印 "log"，而其他节点打印了。可能是它的日志为空，也可能是被省略了。在它的第一个 "state" 中给出 "log" 即可确定',
  "doubt.role-left-out":
    '领导者 {node} 改变了任期，而这一行没有 "role"。可能是它退位了，也可能是它仍在领导。在每个改变 "term" 的行中给出 "role" 即可确定',
  "doubt.vote-left-out":
    '{node} 进入任期 {term}，而这一行没有 "vote"。它可能投了票，也可能没有。在每个改变 "term" 的行中给出 "vote" 即可确定',
  "doubt.vote-carried":
    '{node} 在任期 {term} 投票给 {second}，而它进入该任期的那一行没有 "vote"。可能它当时没有投票，也可能它仍投给 {first}。在每个改变 "term" 的行中给出 "vote" 即可确定',
  "doubt.commit-without-log":
    '{node} 的提交索引是 {commit}，而轨迹还没有显示过任何日志条目。可能是日志被省略了，也可能是该索引越过了日志末尾。打印 "log" 即可确定',
  "doubt.apply-gap":
    '{node} 应用了索引 {index}，却没有应用索引 {skipped}。后者可能是空操作或位于快照中，也可能是被跳过了。为它打印一行 "apply" 即可确定',
  "doubt.null-data":
    '条目 {index}:{term} 的数据在一行中是 null，在另一行中却有值。可能是数据被省略了，也可能是条目不同。每个节点都打印相同的 "data" 即可确定',
  "doubt.get-value":
    '客户端 {client} 的 get 返回了，而这一行没有 "value"。可能是它读到了空值，也可能是读到的值被省略了。打印 "value" 即可确定',
  "doubt.outcome":
    '客户端 {client} 的返回带有 "{key}"，却没有 "ok"。调用可能成功了，可能失败了，也可能超时了。打印 "ok" 即可确定',

  // Names.
  "doubt.key":
    '这一行带有未知的键 "{key}"，却没有 "{field}"。该键可能另有含义，也可能就是换了名字的这个字段。打印 "{field}" 即可确定',
  "doubt.key-group":
    '未知的键 "{key}" 在同一个节点的各行中有多个取值。可能所有行都属于同一个 Raft 组，也可能该键用来区分各组。打印 "group" 即可确定',
  "doubt.no-group":
    '关于 {node} 的这一行没有 "group"，而关于它的其他行有。它可能属于本组，也可能属于别的组。打印 "group" 即可确定',
  "doubt.strange-vote":
    '这张票投给了 "{name}"，而集群中没有这个节点。它可能表示未投票，也可能是某个节点的别名。在 "vote" 中给出投票成员的名字或 null 即可确定',
  "doubt.stranger":
    '{node} 不在已声明的集群中，或角色与声明不符。可能是它没有投票权，也可能是投票成员变了。打印 "membership" 行，或在 "cluster" 行中给出 "learners" 即可确定',
  "doubt.cluster-again":
    '在这个 "cluster" 行之后，{node} 从原来的状态继续。可能是新的运行从这里开始，也可能是某个节点重启了，之前的运行仍在继续。打印 "restart" 行，或给集群一个新的 "name" 即可确定',

  // Logs and snapshots.
  "doubt.first":
    '{node} 的 "log" 没有附带 "first"。它可能重新从索引 1 开始，也可能仍从索引 {first} 开始。打印 "first" 即可确定',
  "doubt.compacted":
    "条目 {index}:{term} 位于该节点已安装的快照之内，而另一个节点在该处有不同的条目。它可能只是残留，也可能是该节点丢失了快照。只打印快照之后的条目即可确定",
  "doubt.term-zero":
    '日志以任期为 0 的条目开头，而某个提交索引把它算在内。它可能是索引 1 处的真实条目，也可能是占位条目，而该提交索引越过了末尾。在条目中给出 "index" 即可确定',
  "doubt.index-zero":
    '{node} 的日志在索引 0 处有一个任期为 {term} 的条目，它不参与比较。它可能是占位条目，也可能日志是从 0 开始计数的。从 1 开始计数并给出 "first":1 即可确定',
  "doubt.unseen-entries":
    '{node} 直到索引 {index} 的快照所代表的条目，没有任何节点显示为已提交。它们可能正确，也可能不正确。生成该快照的节点打印 "log" 或 "append" 行即可确定',
  "doubt.snapshot-of-whom":
    '{node} 的日志现在从索引 {index} 之后开始，而它在此之前持有的条目与已提交的不同。可能是它安装了领导者的快照，也可能是它对自己的错误条目做了快照。打印带有 "term" 的 "snapshot" 行即可确定',
  "doubt.snapshot-of-which":
    '各节点提交了不同的条目，而此处的快照没有任期，它可能代表其中任何一个。打印带有 "term" 的 "snapshot" 行即可确定',
  "doubt.snapshot-state":
    '无从得知 {node} 的快照保存的是索引 {index} 处的状态还是别的状态。在快照和该索引的 apply 中给出 "digest" 即可确定',

  // What JSON Lines passes over.
  "omitted.key": '{count} × 键 "{name}"，这类行中没有这个键',
  "omitted.down": '{count} × 节点在 "crash" 之后、"restart" 之前打印的行',
  "omitted.stale": "{count} × 已被终止的实例打印的行",
  "omitted.receipt": '{count} × 之前没有对应 "send" 的 "recv" 或 "drop"',
  "omitted.peers": '{count} × 数组形式的 "next" 或 "match"，而这次运行没有节点 0：请打印以节点为键的对象',
  "omitted.apply-zero": "{count} × 对索引 0 的应用：条目从 1 开始计数",
  "omitted.append": "{count} × 在索引 0 或已被快照取代的索引处的条目",
};
