// The tab's own words, then those of sim/experiment. Model-translated.
export default {
  "experiments.notice": "看什么",
  "experiments.hint": "点击任意一点即可打开那次运行，也可以用方向键和回车键。",
  "experiments.plot": "{title}。用方向键选择一次试验，按回车键打开。",
  "experiments.table": "{title}，表格",
  "experiments.trials": "{count} 次试验",
  "experiments.progress": "进度",
  "experiments.stop": "停止",
  "experiments.resume": "继续",
  "experiments.level": "{axis}：{level}",
  "experiments.seed": "种子 {seed}",
  "experiments.back": "返回图表",
  "experiments.began": "测量从 {time} 开始。可以从那里播放，也可以单步查看。",
  "experiments.unknown": "没有名为“{id}”的实验。",

  "experiment.least": "最小",
  "experiment.median": "中位数",
  "experiment.mean": "平均",
  "experiment.worst": "最差",
  "experiment.beside-paper": "与论文图 16 对照（ms）",
  "experiment.paper": "论文",
  "experiment.here": "本实验",
  "experiment.how-to-read": "每个点是一次试验，按从小到大排列；空心标记是中位数。",
  "experiment.logarithmic": "对数刻度",

  "experiment.election-timeout.title": "选举超时",
  "experiment.election-timeout.setup":
    "五个节点的领导者崩溃后，集群有多久没有领导者；超时范围取自论文图 16。与论文 9.3 节一样：一次往返连同写盘约 15 ms；各节点日志长度不同，因此有些候选人不可能当选；心跳间隔是最短超时的一半，领导者在间隔内的随机时刻崩溃。每次试验最多等 10 秒，前两个范围的试验次数是其余的十分之一。",
  "experiment.election-timeout.notice":
    "没有随机性，选票会一次又一次被瓜分。稍加随机，最终总有节点当选；范围远大于消息延迟时，通常一轮就能选出。缩短超时有帮助，直到它接近往返时间。这里的数字与论文不同：论文测的是真实机器，既没有给出日志长度，也没有说明 15 ms 中网络和磁盘各占多少。",
  "experiment.election-timeout.axis": "选举超时（ms）",
  "experiment.election-timeout.series": "本模拟器",
  "experiment.election-timeout.downtime": "没有领导者的时间（ms）",

  "experiment.backtracking.title": "日志回溯",
  "experiment.backtracking.setup":
    "新领导者修复一个跟随者：它的日志末尾是一些从未提交的条目，分属一到三个任期。两份日志在某个任期的中间分叉。每次追加最多携带 64 个条目，不发送心跳。",
  "experiment.backtracking.notice":
    "每次只退一个条目，每个条目都要花一次往返。两种提示在每个任期上最多只需一次往返，无论任期多长。退到该任期的首个索引会退过头，把跟随者已有的条目再发一遍。",
  "experiment.backtracking.axis": "冲突的条目数",
  "experiment.backtracking.step": "每次退一个条目",
  "experiment.backtracking.index": "退到任期的首个索引",
  "experiment.backtracking.term": "跳过任期中相同的部分",
  "experiment.backtracking.rejections": "被拒绝的次数",
  "experiment.backtracking.entries": "发给跟随者的条目数",

  "experiment.reads.title": "读请求",
  "experiment.reads.setup":
    "在五个节点上提供线性一致读的四种方式，没有写入，也没有故障。节点间的一条消息需要 10 到 15 ms，客户端一来一回共 10 ms。消息数包括节点之间的全部消息，心跳也算在内。",
  "experiment.reads.notice":
    "ReadIndex 省去了写盘，但省不掉往返。批处理让许多读请求共用一轮心跳，代价是要等这一轮开始；流水线占满后，日志也会成批发送。租约一轮也不需要，但只有在时钟漂移有界时才安全。",
  "experiment.reads.axis": "每秒读请求数",
  "experiment.reads.log": "经过日志",
  "experiment.reads.index": "ReadIndex",
  "experiment.reads.batched": "批量 ReadIndex",
  "experiment.reads.lease": "租约",
  "experiment.reads.latency": "读请求的平均延迟（ms）",
  "experiment.reads.messages": "每个读请求的消息数",

  "experiment.pre-vote.title": "预投票",
  "experiment.pre-vote.setup":
    "五个节点中的一个跟随者被隔离五次，其间每次恢复约一秒，客户端持续写入。选举超时为 150 到 300 ms。领导者和它的多数派始终正常。",
  "experiment.pre-vote.notice":
    "没有预投票时，独自超时的跟随者会提高任期，它一回来，这个任期就迫使领导者下台。有了预投票，它在试探中得不到多数支持，任期不变，于是什么也不会发生。",
  "experiment.pre-vote.axis": "每次隔离的时长（ms）",
  "experiment.pre-vote.off": "没有预投票",
  "experiment.pre-vote.on": "有预投票",
  "experiment.pre-vote.elections": "选出领导者的次数",
  "experiment.pre-vote.downtime": "没有领导者的时间（ms）",

  "experiment.snapshot-threshold.title": "快照阈值",
  "experiment.snapshot-threshold.setup":
    "三个节点每秒接受 100 次写入，各自每积累一定数量的条目就做一次快照。写快照无论大小都需要 80 ms，要么在后台进行，要么阻塞节点。快照覆盖的条目一律不保留，除非正在给某个跟随者发送快照。一个跟随者宕机 0.3 秒。重放日志不占用模拟时间，所以重启的代价按条目数计。",
  "experiment.snapshot-threshold.notice":
    "阈值低，日志就短，需要重放的也少；但只离开片刻的跟随者更常需要整份快照。频繁的快照只有在阻塞时才会拖慢写入。写时复制在内存和磁盘流量上的开销没有模拟。",
  "experiment.snapshot-threshold.axis": "两次快照之间的条目数",
  "experiment.snapshot-threshold.background": "写时复制",
  "experiment.snapshot-threshold.blocking": "阻塞",
  "experiment.snapshot-threshold.log": "日志的最大长度（条目）",
  "experiment.snapshot-threshold.replay": "重启时要重放的条目数",
  "experiment.snapshot-threshold.bytes": "跟随者追上之前发给它的字节数",
  "experiment.snapshot-threshold.latency": "写入的平均延迟（ms）",

  "experiment.reconfiguration.title": "替换节点",
  "experiment.reconfiguration.setup":
    "领导者 S1 与 S2、S3 分处三个可用区。学习者 S4 将替换 S3，两者在同一个可用区。每一步都在上一步提交后立即开始，整个变更约需 50 ms。在这段时间的某个随机时刻，一个可用区故障 2 秒。预投票已开启。",
  "experiment.reconfiguration.notice":
    "逐个变更会经过一个失去某个可用区就会停摆的配置：四个投票者中有两个同区，或者只剩两个投票者。联合共识无论哪个可用区故障，两个多数派都还在，代价至多是重新选举。三种方式都是安全的。",
  "experiment.reconfiguration.axis": "发生故障的可用区",
  "experiment.reconfiguration.add-first": "先加后删",
  "experiment.reconfiguration.remove-first": "先删后加",
  "experiment.reconfiguration.joint": "联合共识",
  "experiment.reconfiguration.stall": "没有提交的最长时间（ms）",

  "experiment.leader-load.title": "领导者的负载",
  "experiment.leader-load.setup":
    "客户端每秒发起 100 次小写入时，领导者和一个跟随者各收发多少。大小按模拟器的约定计算：每条消息 48 字节，每个条目除命令外 16 字节。链路没有带宽限制，所以这里测的是负载，不是吞吐量。",
  "experiment.leader-load.notice":
    "跟随者的负载与集群大小无关，领导者的负载却随每个跟随者增加。节点越多，能容忍的故障越多，却不能承受更多写入；所以大型系统会运行许多个 Raft 组，并把各组的领导者分散开。",
  "experiment.leader-load.axis": "节点数",
  "experiment.leader-load.leader": "领导者",
  "experiment.leader-load.follower": "一个跟随者",
  "experiment.leader-load.bytes": "每次写入的字节数",
  "experiment.leader-load.messages": "每次写入的消息数",
};
