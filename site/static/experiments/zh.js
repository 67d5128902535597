// The tab's own words, in Simplified Chinese (model-translated).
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
};
