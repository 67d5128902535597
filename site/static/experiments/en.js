// The tab's own words. Those of the experiments are in the catalogue, trace/words.
export default {
  "experiments.notice": "What to notice",
  "experiments.hint": " Click a dot to open its run, or use the arrow keys and Enter.",
  "experiments.plot": "{title}. The arrow keys choose a trial, and Enter opens it.",
  "experiments.table": "{title}, as a table",
  "experiments.trials": "{count} trials",
  "experiments.progress": "Progress",
  "experiments.stop": "Stop",
  "experiments.resume": "Go on",
  "experiments.level": "{axis}: {level}",
  "experiments.seed": "seed {seed}",
  "experiments.back": "Back to the plot",
  "experiments.began": "The measurement starts at {time}. Play the run from there, or step through it.",
};
