package course

// Answer is the verdict on a claim.
type Answer string

// The answers.
const (
	True    Answer = "true"
	False   Answer = "false"
	Depends Answer = "depends"
)

// Claim is something that people say of Raft, and the moment that settles it:
// the step of a lesson that has a label.
type Claim struct {
	ID            string
	Answer        Answer
	Lesson, Label string
	Says, Because Text
	// Refused is a script that tries to start from what the claim describes, and
	// that the parser turns down.
	Refused string
}

// Claims is the true-or-false list, in the order of the path.
var Claims = []Claim{
	{ID: "voter-becomes-candidate", Answer: False, Lesson: "first-election", Label: "voters",
		Says:    text("Granting a vote makes a follower a candidate.", "跟随者投出一票后就成了候选人。"),
		Because: text("It stays a follower, and resets its timer.", "它仍是跟随者，只是重置了计时器。")},
	{ID: "several-winners", Answer: False, Lesson: "split-vote", Label: "split",
		Says:    text("In a split vote, several candidates win.", "选票瓜分时，会有多个候选人当选。"),
		Because: text("No candidate wins. The term has no leader.", "一个也不会当选，这个任期没有领导者。")},
	{ID: "when-to-send", Answer: False, Lesson: "replication", Label: "send",
		Says:    text("The leader sends entries when the follower's last index reaches nextIndex.", "当跟随者的最后索引达到 nextIndex 时，领导者就发送条目。"),
		Because: text("It sends when its own last index reaches nextIndex. Then it has an entry that the follower may not have.", "条件是领导者自己的最后索引达到 nextIndex：这时它才有跟随者可能缺少的条目。")},
	{ID: "commit-index-forgotten", Answer: True, Lesson: "follower-crash", Label: "forgets",
		Says:    text("A node may forget its commit index when it restarts.", "节点重启时可以忘掉自己的提交索引。"),
		Because: text("Only the term, the vote and the log must be persisted. The entries stay committed, and the node learns the commit index again.", "必须写入磁盘的只有任期、投票和日志。条目仍是已提交的，节点会重新得知这一点。")},
	{ID: "minority-elects", Answer: False, Lesson: "partition", Label: "minority",
		Says:    text("The minority side of a partition elects its own leader.", "分区中的少数派会选出自己的领导者。"),
		Because: text("It can never get a majority of the votes. It only increases its term.", "它永远凑不齐多数票，只会不断抬高任期。")},
	{ID: "term-begins-twice", Answer: False, Lesson: "figure-7", Label: "matching",
		Says:    text("Term 4 can end at index 6 in one log and begin at index 8 in another.", "任期 4 可以在一份日志里止于索引 6，在另一份里却从索引 8 开始。"),
		Because: text("Log Matching forbids it: a term begins at the same index in every log. A script that starts from such logs is refused.", "日志匹配性质不允许这样：一个任期在所有日志里都从同一个索引开始。以这样的日志开头的脚本会被拒绝。"),
		Refused: "start S1 log 1 1 1 4 4 4\nstart S2 log 1 1 1 2 2 3 3 4\n"},
	{ID: "majority-is-committed", Answer: False, Lesson: "figure-8", Label: "overwritten",
		Says:    text("An entry that is on a majority is committed.", "存到多数派上的条目就是已提交的。"),
		Because: text("Not if it is from an older term than the leader's. It can still be overwritten.", "如果条目来自比领导者更早的任期，就不一定，它仍可能被覆盖。")},
	{ID: "cut-after-append", Answer: False, Lesson: "stale-append", Label: "kept",
		Says:    text("A follower should truncate its log after the entries of every AppendEntries that it accepts.", "跟随者每接受一次追加，都应该把其后的日志截掉。"),
		Because: text("It truncates only at a conflict. Otherwise a late message would erase entries that it has acknowledged.", "它只在冲突处截断。否则一条迟到的消息就会抹掉它已确认的条目。")},
	{ID: "commit-to-last-entry", Answer: False, Lesson: "stale-append", Label: "commit",
		Says:    text("A follower commits up to the leader's commit index, or the end of its own log if that comes first.", "跟随者提交到领导者的提交索引；如果自己的日志更短，就提交到日志末尾。"),
		Because: text("The limit is the last entry that this message verified. Later entries may come from another leader.", "上限是这条消息核对过的最后一个条目，再往后的可能是别的领导者留下的。")},
	{ID: "acknowledge-last-entry", Answer: False, Lesson: "stale-append", Label: "acknowledge",
		Says:    text("A follower's reply to AppendEntries acknowledges its whole log.", "跟随者对追加的回复，确认的是它的整份日志。"),
		Because: text("It acknowledges only the entries up to prevLogIndex, and the entries in the message.", "它只确认到消息指明的前一个条目，加上消息带来的那些，仅此而已。")},
	{ID: "every-rejection-counts", Answer: False, Lesson: "backtracking", Label: "stale",
		Says:    text("Every rejection should lower nextIndex.", "每收到一次拒绝，都应该调低 nextIndex。"),
		Because: text("The leader ignores a rejection of an older request, and nextIndex always stays above matchIndex.", "回答早先尝试的拒绝要忽略，而且 nextIndex 始终大于 matchIndex。")},
	{ID: "hash-finds-repeats", Answer: False, Lesson: "client-retry", Label: "deliberate",
		Says:    text("A hash of the command is enough to recognise a retry.", "用命令的哈希值就足以识别重试。"),
		Because: text("It would skip a command that a client repeats on purpose. A retry is identified by its client and request number.", "那会吞掉有意重复的命令。识别重试要靠客户端和序号。")},
	{ID: "leader-unaware", Answer: True, Lesson: "noop", Label: "unaware",
		Says:    text("A new leader has every committed entry, but may not know that it is committed.", "新领导者拥有所有已提交的条目，但未必知道它们已提交。"),
		Because: text("It finds out by committing an entry of its own term.", "它要提交一个自己任期的条目，才能确知这一点。")},
	{ID: "read-after-noop", Answer: False, Lesson: "stale-read", Label: "stale",
		Says:    text("Once its no-op has committed, a leader may answer reads by itself.", "no-op 提交之后，领导者就可以自行回答读请求。"),
		Because: text("Another leader may have replaced it since then. Each read needs a round of heartbeats, or a lease.", "它可能已经被取代了。每个读请求都需要一轮心跳，或者一份租约。")},
	{ID: "join-a-round", Answer: False, Lesson: "read-batching", Label: "waits",
		Says:    text("A read can share a round of heartbeats that was already sent.", "读请求可以搭上已经发出的那轮心跳。"),
		Because: text("The replies may have been sent before the read arrived, and before a new leader was elected. The read waits for the next round.", "那些回复可能早于读请求，也早于新领导者的产生。它必须等下一轮。")},
	{ID: "short-lease", Answer: Depends, Lesson: "lease", Label: "from-send",
		Says:    text("A lease that is shorter than the election timeout is safe.", "只要租约比选举超时短，就是安全的。"),
		Because: text("Only if it starts when the heartbeat was sent, and clock drift stays within a known bound.", "前提是从心跳发出时算起，并且时钟漂移不超过已知的上限。")},
	{ID: "restart-keeps-promise", Answer: True, Lesson: "lease", Label: "restart",
		Says:    text("With leases, a node that restarts must not vote for a while.", "启用租约后，刚重启的节点在一段时间内不能投票。"),
		Because: text("It has forgotten when it last heard from the leader, and a lease may still depend on its promise not to vote.", "它忘了上次收到领导者消息的时间，而某份租约可能还依赖着那个承诺。")},
	{ID: "transfer-ends-lease", Answer: True, Lesson: "lease", Label: "transfer",
		Says:    text("A leader that has sent TimeoutNow can no longer use its lease.", "发出 TimeoutNow 的领导者不能再使用租约。"),
		Because: text("The followers' promises do not apply to the election that it asked for, and that election may start at any time.", "它要求的那场选举不受跟随者承诺的约束，而且随时可能发生。")},
	{ID: "election-grants-lease", Answer: False, Lesson: "lease-late-vote", Label: "stale",
		Says:    text("Winning an election starts the leader's lease.", "赢得选举时，领导者的租约就开始了。"),
		Because: text("The deciding vote may be so old that the voter is about to start an election itself.", "决定性的那张选票可能已经很旧，投票者自己马上就要参选了。")},
	{ID: "readindex-needs-no-clock", Answer: True, Lesson: "lease-clock-drift", Label: "waits",
		Says:    text("A bad clock can make a lease read stale, but never a ReadIndex read.", "不准的时钟能让租约读过期，却绝不会让 ReadIndex 读过期。"),
		Because: text("ReadIndex relies on replies from a majority, not on how much time has passed.", "ReadIndex 依靠的是多数派的回复，而不是过去了多少时间。")},
	{ID: "pre-vote-per-term", Answer: False, Lesson: "pre-vote", Label: "passes",
		Says:    text("A node refuses a pre-vote if it has heard from a leader in this term.", "节点只要在本任期收到过领导者的消息，就会拒绝预投票。"),
		Because: text("Then a dead leader could never be replaced. It refuses only if it heard from a leader within the shortest election timeout.", "那样的话，死掉的领导者就永远换不掉了。判断的依据是最短选举超时之内有没有收到过。")},
	{ID: "configuration-on-commit", Answer: False, Lesson: "single-server-change", Label: "appended",
		Says:    text("A new configuration takes effect when it commits.", "新配置在提交时生效。"),
		Because: text("Each node uses the latest configuration in its log, as soon as it appends it.", "每个节点都以自己日志中最新的配置为准，追加的那一刻就生效。")},
	{ID: "configuration-undone", Answer: True, Lesson: "single-server-change", Label: "undone",
		Says:    text("A node may have to go back to an earlier configuration.", "节点有可能退回到较早的配置。"),
		Because: text("If the new configuration's entry is overwritten before it commits, the node uses the previous configuration again.", "如果新配置的条目在提交前被覆盖，之前的配置就重新生效。")},
	{ID: "learner-refuses", Answer: False, Lesson: "learner", Label: "votes",
		Says:    text("A node that is not a voter in its own configuration should refuse to vote.", "在自己的配置里没有投票权的节点，应该拒绝投票。"),
		Because: text("Its configuration may be out of date. It answers both RequestVote and AppendEntries, and the sender decides whether the reply counts.", "它的配置可能已经过时。投票请求和追加请求它都照常回应，算不算数由发送方决定。")},
}
