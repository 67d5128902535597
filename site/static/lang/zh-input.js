// Simplified Chinese (model-translated) for what was read and passed over, and the results of tests.
export default {
  "input.other": "{count} 行其他输出",
  "input.event-like": '{count} 行看起来像事件，但不是带有 "ev" 的 JSON 对象',
  "input.other-format": "{count} 个事件的格式与第一个事件不同",
  "input.torn": "{count} 个事件被截断",
  "input.unfinished": "{count} 个测试在输出中既没有事件也没有结果：{name}",
  "input.no-events": "{count} 个文件只有测试的输出，没有事件：{name}",

  "doubt.event-like":
    '这一行看起来像事件，但没有被读取。如果它是事件，轨迹就少了一步；如果它是其他输出，则什么也不缺。请把它打印成带有 "ev" 的 JSON 对象，或者加上 "level" 表明它是日志',
  "doubt.other-format":
    "这个事件没有被读取，因为输入混合了 JSON Lines 和 etcd 轨迹。它可能是本次运行的一步，也可能属于另一次运行：请把每种格式放在单独的文件中",
  "doubt.torn": "这一行被截断了。如果它是事件，轨迹就少了一步；如果它是其他输出，则什么也不缺。请用一次调用写出每一行",
  "doubt.parallel":
    '多个测试同时运行，因此这些事件可能来自一个集群，也可能来自多个集群。请给每个事件加上 "group"（例如所属测试的名称），或者用 go test -parallel 1 逐个运行测试',
  "doubt.cut-short": "输入中有错误，其后的内容没有被读取。那些内容可能违反这项检查，也可能不违反：请修正那一行",
  "run.inherited":
    "这次运行来自 Raft Playground 的早期版本。那个版本有缺陷：它没有遵守 {rules}。为了让运行保持原样，这里将其关闭。",
  "run.unexamined":
    "这次运行来自 Raft Playground 的早期版本，那个版本有一些缺陷。运行太长，无法判断其中是否出现了这些缺陷。",
};
