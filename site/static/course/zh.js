// The wording around the course, in Simplified Chinese. Lessons, claims and challenges carry their own.

/** @type {typeof import("./en.js").default} */
const chinese = {
  "course.contents": "课程目录",
  "course.path": "学习路线",
  "course.path.about": "从第一次选举讲到 Raft 的局限。每一课都是一次真实的运行，一步一步讲解，你可以在任何一步接手。",
  "course.begin": "开始：{title}",
  "course.continue": "继续：{title}",
  "course.done": "已完成",
  "course.short": "50 分钟精选",
  "course.short.about":
    "一堂课讲完 Raft 的核心，每个问题都留有让全场作答的时间。在演示视图中，用翻页笔就能从头讲到尾。",
  "course.minutes": "第 {from}–{to} 分钟",
  "course.point.first-election": "任期、投票与心跳",
  "course.point.split-vote": "超时为什么要随机",
  "course.point.replication": "追加、提交、应用、答复",
  "course.point.leader-crash": "新领导者接任，旧领导者归来",
  "course.point.partition": "两个领导者，只有一个能提交",
  "course.point.election-restriction": "任意两个多数派必然相交",
  "course.point.figure-8": "领导者为什么只数本任期的条目",
  "course.point.stale-read": "连读取也需要多数派",
  "course.claims": "判断对错",
  "course.claims.about": "这些是关于 Raft 的常见说法。先自己判断，再去看运行中能给出答案的那个时刻。",
  "course.answer.true": "对",
  "course.answer.false": "错",
  "course.answer.depends": "看情况",
  "course.see": "看看为什么",
  "course.challenges": "挑战",
  "course.challenges.about": "给你一个集群、几种允许的操作和一个目标。是否达成，由运行本身来判定。难度由易到难。",
  "course.confirm": "验证别人的解法",
  "course.confirm.which": "挑战",
  "course.confirm.link": "解法的链接",
  "course.confirm.go": "验证",
  "course.standing.solved": "✓ 已解决：{reason}",
  "course.standing.unsolved": "✗ 未解决：{reason}",
  "course.standing.refused": "✗ 不予认可：{reason}",
  "course.challenge.begin": "运行已暂停。点击节点或消息进行操作，按空格键播放。",
  "course.challenge.following": "下一个挑战",
  "course.challenge.home": "全部挑战",
  "course.clocks": "时钟",
  "course.clock": "让 {node} 的时钟以 {rate}% 的速度走",
  "course.hint": "提示",
  "course.allowed": "允许的操作：{verbs}。",
  "course.comma": "、",
  "course.solved": "挑战成功",
  "course.solution.shown": "这是一种解法",
  "course.solution.show": "播放一种解法",
  "course.solution.link": "解法的链接",
  "course.solution.about": "这个链接包含了整个运行过程。",
  "course.solution.confirm": "任何人都可以在“挑战”页面验证它，或者使用命令",
  "course.verb.put": "写入",
  "course.verb.append": "追加",
  "course.verb.get": "读取",
  "course.verb.retry": "重试",
  "course.verb.timeout": "超时",
  "course.verb.crash": "崩溃",
  "course.verb.restart": "重启",
  "course.verb.snapshot": "快照",
  "course.verb.clock": "时钟速率",
  "course.verb.partition": "分区",
  "course.verb.isolate": "隔离",
  "course.verb.cut": "切断",
  "course.verb.mend": "接通",
  "course.verb.heal": "恢复网络",
  "course.verb.hold": "扣留",
  "course.verb.release": "放行",
  "course.verb.deliver": "立即送达",
  "course.verb.drop": "丢弃",
  "course.next": "下一步",
  "course.back": "上一步",
  "course.skip": "跳过",
  "course.show": "看结果",
  "course.following": "下一课",
  "course.finish": "完成",
  "course.again": "重新开始",
  "course.return": "回到课程",
  "course.more": "更多",
  "course.home": "离开本课",
  "course.untitled": "课程",
  "course.full": "完整打开",
  "course.predict": "先做出预测，再看结果。",
  "course.right": "答对了。来看看实际的过程。",
  "course.wrong": "不太对。来看看实际发生了什么。",
  "course.written": "按原样",
  "course.contrasted": "对照",
  "course.take-over": "我来操作",
  "course.take-over.about": "从这一刻起由你来操作",
  "course.own.title": "现在由你来操作集群。",
  "course.own.about": "点击节点或消息进行操作，按空格键播放。课程会停在这一步等你。",
  "course.manual": "这里的选举计时器只能手动触发。",
  "course.timers": "启动计时器",
  "course.caption": "{zh}",
  "course.both": "并排对比两次运行",
  "course.both.title": "两次运行，同步播放。",
  "course.both.about": "它们接受的操作完全相同。按空格键播放，或在时间轴上拖动。",
  "course.present": "演示",
  "course.present.end": "结束演示",
  "course.share": "分享或嵌入本课",
  "course.share.step": "指向这一步的链接",
  "course.share.embed": "把本课嵌入幻灯片或博客的 HTML",
  "course.teach": "自编课程",
  "course.teach.about": "写一个脚本，在需要的地方加上讲解。整堂课都包含在链接里，不会上传任何内容。",
  "course.teach.from": "从范例开始…",
  "course.teach.from.example": "一个简短的例子",
  "course.teach.make": "生成链接",
  "course.teach.link": "你的课程链接",
  "course.teach.open": "打开课程",
  "course.teach.words": "讲解语句",
  "course.teach.say": "开始新的一步，并给出标题。",
  "course.teach.explain": "添加标题下方的正文。",
  "course.teach.ask": "以提问作为一步，并给出选项。",
  "course.teach.point": "画面要指向的东西。",
  "course.teach.row": "给集合里的每个节点打勾。",
  "course.teach.query": "可用于任何文字中：取自运行的数值。",
  "course.teach.expect": "必须成立，否则不会生成链接。",
  "course.teach.contrast": "第二次运行。以 normally 或 otherwise 开头的行只属于其中一次。",
  "course.teach.more": "第二段引号里的文字是中文版。想得到操作序列，可以先自己运行一遍，再导出为脚本。",
  "course.teach.example": `title "三取二"
set nodes 3

timeout S1
until leaders = 1
settle
say "S1 是任期 {leader term} 的领导者。"
point leader

crash S3
put x 1 at S1 by C1
ask "S3 宕机了。x=1 还能提交吗？"
right "能"
wrong "不能"

until C1 answer = ok
expect S1 value x = 1
say "它用 {C1 took} 就提交了。"
explain "三个节点中的两个就是多数派。"
row holders 2 1 as "存有 x=1"
point entry 2
`,
  "course.error.challenge": "没有这个挑战，请从列表中选择。",
};

export default chinese;
