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
  "check.linearizability.cas":
    "客户端 {client} 的 cas 成功了，说明它在键 {key} 中看到了 {value}，该键上的操作无论怎样排序都无法解释这个结果",
  "check.linearizability.failed":
    "客户端 {client} 被告知 {op} 失败了，但没有这次写入，键 {key} 上的操作无论怎样排序都无法解释读到的值",
  "check.linearizability.write":
    "客户端 {client} 在下一次写入之前就完成了 {op}，这样一来，键 {key} 上的操作无论怎样排序都无法解释读到的值",
  "story.wrote-file": "客户端 {client} 发起 {op}，在 {place} 完成",
  "story.read-file": "客户端 {client} 开始读取 {key}，在 {place} 得到 {value}",
  "story.failed": "客户端 {client} 发起 {op}，在事件 {event} 被报告为失败",
  "story.failed-line": "客户端 {client} 发起 {op}，在第 {line} 行被报告为失败",
  "story.failed-file": "客户端 {client} 发起 {op}，在 {place} 被报告为失败",
  "story.unwritten": "到那时为止，没有人向键 {key} 写入过 {value}",
  "story.clocks":
    "这次违例的前提是各文件的时钟一致：{return} 的返回只比 {call} 的调用早 {gap}，如果时钟相差这么多，就可能存在合法的顺序",
  "story.maybe-clocks": "这些操作来自多个文件，搜索无法确定这次违例是否依赖于这些文件的时钟一致",
  "jepsen.key": "{count} 个操作带有未知的键 {name}",
  "jepsen.info": "{count} 个 :info 类型的操作没有对应的 :invoke",
  "doubt.jepsen.cut-short":
    "历史被截断了：从这一行开始的内容没有结束。缺少的操作可能满足线性一致性，也可能不满足：请提供完整的文件",
  "doubt.jepsen.empty":
    '历史中同时有 nil 和 "" 这两种值，它们被当作同一个值。如果存储区分二者，错误的读取可能被掩盖：请只用其中一种',
  "doubt.jepsen.types":
    '有些值是字符串，有些不是，它们都按文本比较。如果存储区分 "1" 和 1，错误的读取可能被掩盖：请让所有值的类型一致',
};
