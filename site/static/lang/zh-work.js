// The page's words about the reader's own work, in Simplified Chinese. They are model-translated.
export default {
  "share.page": "这个链接会打开你现在看到的页面。",
  "notice.found": "搜索找到了一次失败。",
  "notice.found.show": "播放",
};
