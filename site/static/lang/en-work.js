// The page's words about the reader's own work, in English: the shelf, scripts, files and links.
export default {
  shelf: "My work",
  "shelf.about.short": "Your earlier runs, files and drafts",
  "shelf.about":
    "Every run that you change, every file that you open and every script that you write is saved here, in this browser only. Clearing the browser's data deletes them, so download what you want to keep.",
  "shelf.empty": "Nothing is here yet.",
  "shelf.kept": "Your last run is saved in My work.",
  "shelf.back": "Go back to it",
  "shelf.not-saved":
    "The browser's storage is full or switched off, so your work is kept only until you close this page.",
  "shelf.unsaved": "Not stored: download it before you close this page.",
  "shelf.needs-program": "A run of your program. It opens under raft-replay serve --program.",
  "shelf.open": "Open",
  "shelf.download": "Download",
  "shelf.remove": "Remove",
  "shelf.put-back": "Restore",
  "shelf.branches": "{count} branches",
  "shelf.lines": "{count} {count|line|lines}",
  "shelf.kind.run": "Run",
  "shelf.kind.script": "Run of your script",
  "shelf.kind.file": "File",
  "shelf.kind.lesson": "Your run in a lesson",
  "shelf.kind.attempt": "Attempt at a challenge",
  "shelf.kind.script-draft": "Draft of a script",
  "shelf.kind.lesson-draft": "Draft of a lesson",

  "draft.replaced": "Your earlier text is saved in My work.",
  "draft.back": "Bring it back",
  "script.problem": "Line {line}: {problem}",
  "script.watch": "Watch the run anyway",
  "script.skipped": "These lines of your script are not part of this run:",
  "script.added": "Done in the playground:",
  "export.unseen": "The run in the Play tab",

  "share.page": "This link opens the page that you see.",
  "share.both":
    "This link opens both runs side by side, at this moment. They are in the link itself: nothing is uploaded.",
  "share.one-of-two": "The link has only the upper run. Swap the runs to share the other.",

  lines: "The lines of your file",
  "lines.show": "Show this line in the file",
  "lines.about": "Events are grey. Your other output is bold.",
  "lines.earlier": "Earlier lines",
  "lines.later": "Later lines",
  "lines.moment": "Show this step in the picture",
  "error.http": "The site does not have {path}, or refuses access to it: HTTP {status}.",
  "verdict.script": "see the script",
};
