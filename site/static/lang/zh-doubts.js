// Simplified Chinese (model-translated) for the doubts of the readers and the checks.
export default {
  "doubt.later": "较新的版本无法确定此处该如何解读（{reason}）",
  "check.skipped": "已按要求跳过",
};
