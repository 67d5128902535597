// All the Chinese wording, which is built into a file of its own and loaded on demand.

import page from "./zh.js";
import catalogue from "./zh-catalogue.js";
import work from "./zh-work.js";

export default { ...page, ...work, ...catalogue };
