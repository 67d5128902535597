// Simplified Chinese (model-translated) for client histories.
export default {
  "check.linearizability": "客户端 {client} 从键 {key} 读到了 {value}，该键上的操作无论怎样排序都无法解释这个结果",
  "check.linearizability.budget": "为键 {key} 上的操作寻找顺序时，搜索步数已用尽",
  "story.wrote": "客户端 {client} 发起 {op}，在事件 {event} 完成",
  "story.wrote-line": "客户端 {client} 发起 {op}，在第 {line} 行完成",
  "story.writing": "客户端 {client} 发起 {op}，它可能生效了，也可能没有",
  "story.read": "客户端 {client} 开始读取 {key}，在事件 {event} 得到 {value}",
  "story.read-line": "客户端 {client} 开始读取 {key}，在第 {line} 行得到 {value}",
  "story.answered": "{node} 在任期 {term} 作答，当时它应用到索引 {applied}，而索引 {committed} 已经提交",
  "story.repeated": "该值中 {text} 出现了 {count} 次，多于写入的次数：某次重试可能被执行了两遍",
};
