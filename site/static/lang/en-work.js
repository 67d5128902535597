// The page's words about the reader's own work, in English: the shelf, scripts, files and links.
export default {
  shelf: "Shelf",
  "shelf.about.short": "Your earlier runs, files and drafts",
  "shelf.about":
    "Every run that you change, every file that you open and every script that you write is kept here, in this browser only. Download what must outlast the browser's data.",
  "shelf.empty": "Nothing is here yet.",
  "shelf.kept": "Your last run is on the shelf.",
  "shelf.back": "Go back to it",
  "shelf.not-saved":
    "The browser's storage is full or switched off, so your work stays on the shelf only until this page is closed.",
  "shelf.unsaved": "Not stored: download it before you close this page.",
  "shelf.needs-program": "A run of your program. It opens under raft-replay serve --program.",
  "shelf.open": "Open",
  "shelf.download": "Download",
  "shelf.remove": "Remove",
  "shelf.put-back": "Put back",
  "shelf.branches": "{count} branches",
  "shelf.lines": "{count} {count|line|lines}",
  "shelf.kind.run": "Run",
  "shelf.kind.script": "Run of your script",
  "shelf.kind.file": "File",
  "shelf.kind.lesson": "Your run in a lesson",
  "shelf.kind.attempt": "Attempt at a challenge",
  "shelf.kind.script-draft": "Draft of a script",
  "shelf.kind.lesson-draft": "Draft of a lesson",

  "draft.replaced": "Your earlier text is on the shelf.",
  "draft.back": "Bring it back",
  "script.problem": "Line {line}: {problem}",
  "script.watch": "Watch the run anyway",
  "script.skipped": "These lines of your script are not part of this run:",
  "script.added": "Done in the playground:",
  "export.unseen": "The run that is under Play",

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
  "error.http": "The site does not have {path}, or will not give it: HTTP {status}.",
  "verdict.script": "see the script",
};
