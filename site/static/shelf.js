// The browser's database: the shelf of what the reader has made, and the files
// that have been opened. An item's key says what it holds, so equal items are one,
// and no tab can write over the work of another. What the database does not take
// stays in memory while the page is open.

/** @import { Snapshot } from "./memory.js" */
/** @import { Source } from "./sources.js" */

/**
 * @typedef {object} Item
 * @property {string} key
 * @property {"run" | "script" | "file" | "lesson" | "attempt" | "script-draft" | "lesson-draft"} kind
 * @property {number} when it last changed
 * @property {string} [text] of a draft
 * @property {Snapshot} [snapshot] of any other kind
 * @property {boolean} [unsaved] whether it is only in memory
 */

/** A file that no item refers to is kept only for a reload, and so long at most. */
const keptFor = 7 * 24 * 3600 * 1000;

const unsaved = {
  items: /** @type {Map<string, Item>} */ (new Map()),
  sources: /** @type {Map<string, Source>} */ (new Map()),
};

/** It stays open, so that a write can begin while the page is being closed. @type {Promise<IDBDatabase> | undefined} */
let connection;

/** @returns {Promise<IDBDatabase>} */
function connect() {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("raft-playground", 2);
    opening.onupgradeneeded = ({ oldVersion }) => {
      if (oldVersion < 1) opening.result.createObjectStore("sources");
      opening.result.createObjectStore("shelf", { keyPath: "key" }).createIndex("source", "snapshot.sourceKey");
    };
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const letGo = () => {
        opening.result.close();
        connection = undefined;
      };
      resolve(Object.assign(opening.result, { onversionchange: letGo, onclose: letGo }));
    };
  });
}

/**
 * Runs a transaction, after those asked for before. Resolves to the result of the request that it returns.
 * @param {(shelf: IDBObjectStore, sources: IDBObjectStore) => IDBRequest} use @returns {Promise<any>}
 */
async function transact(use) {
  connection ??= connect();
  const transaction = (await connection).transaction(["shelf", "sources"], "readwrite");
  const request = use(transaction.objectStore("shelf"), transaction.objectStore("sources"));
  return new Promise((resolve, reject) =>
    Object.assign(transaction, { oncomplete: () => resolve(request.result), onabort: () => reject(transaction.error) }),
  );
}

/** Resolves to whether the database has it. @param {Item} item @param {string} [earlier] the key of the item that it has grown out of */
export async function shelve(item, earlier = item.key) {
  const write = (/** @type {IDBObjectStore} */ shelf) => {
    const request = shelf.put({ ...item, unsaved: false });
    if (earlier !== item.key) shelf.delete(earlier);
    shelf.transaction.commit();
    return request;
  };
  const saved =
    !unsaved.sources.has(item.snapshot?.sourceKey ?? "") && (await transact(write).then(Boolean, () => false));
  unsaved.items.delete(earlier);
  if (saved) unsaved.items.delete(item.key);
  else unsaved.items.set(item.key, { ...item, unsaved: true });
  return saved;
}

/** Resolves to all that is on the shelf, the latest first. @returns {Promise<Item[]>} */
export async function shelved() {
  /** @type {Item[]} */
  const stored = await transact((shelf) => shelf.getAll()).catch(() => []);
  return [...unsaved.items.values(), ...stored.filter(({ key }) => !unsaved.items.has(key))].sort(
    (a, b) => b.when - a.when,
  );
}

/** @param {string} key */
export function unshelve(key) {
  unsaved.items.delete(key);
  return transact((shelf) => shelf.delete(key)).catch(() => {});
}

/** @param {IDBObjectStore} shelf @param {IDBObjectStore} sources @param {IDBValidKey} key */
function deleteUnlessShelved(shelf, sources, key) {
  const references = shelf.index("source").count(key);
  references.onsuccess = () => references.result || sources.delete(key);
  return references;
}

/** Deletes the old sources that no item refers to. @param {IDBObjectStore} shelf @param {IDBObjectStore} sources */
function sweep(shelf, sources) {
  const keys = sources.getAllKeys();
  keys.onsuccess = () => {
    for (const key of keys.result) {
      const source = sources.get(key);
      // In version 1 of the database, it is the key that starts with the time.
      const isOld = () => (source.result.when ?? Number.parseInt(String(key), 10)) < Date.now() - keptFor;
      source.onsuccess = () => isOld() && deleteUnlessShelved(shelf, sources, key);
    }
  };
  return keys;
}

/**
 * Stores a source, and clears out old ones. Resolves to the stored copy, which does not change with the file on disk.
 * @param {Source & {key: string}} source @returns {Promise<Source>}
 */
export async function keepSource(source) {
  // A private window of WebKit stores bytes but no Blob. Its refusal ends a transaction only if that has no other request.
  const put = (/** @type {Blob | ArrayBuffer | undefined} */ file) =>
    transact((_, sources) => sources.put({ ...source, file, when: Date.now() }, source.key));
  try {
    await transact(sweep);
    await put(source.file).catch(async (error) => {
      if (!source.file || error?.name === "QuotaExceededError") throw error;
      return put(await source.file.arrayBuffer());
    });
    unsaved.sources.delete(source.key);
  } catch {
    unsaved.sources.set(source.key, source);
  }
  return (await keptSource(source.key)) ?? source;
}

/** @param {string} key @returns {Promise<Source | undefined>} */
export async function keptSource(key) {
  const source = unsaved.sources.get(key) ?? (await transact((_, sources) => sources.get(key)).catch(() => undefined));
  return source?.file instanceof ArrayBuffer ? { ...source, file: new Blob([source.file]) } : source;
}

/** Deletes a source, unless an item refers to it. @param {string} key */
export function releaseSource(key) {
  if ([...unsaved.items.values()].some(({ snapshot }) => snapshot?.sourceKey === key)) return;
  unsaved.sources.delete(key);
  return transact((shelf, sources) => deleteUnlessShelved(shelf, sources, key)).catch(() => {});
}
