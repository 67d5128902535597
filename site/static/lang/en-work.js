// The page's words about the reader's own work, in English: the shelf, scripts, files and links.
export default {
  "share.page": "This link opens the page that you see.",
  "notice.found": "The search has found a failure.",
  "notice.found.show": "Play it",
};
