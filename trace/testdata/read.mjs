// Prints a trace file and a link as JSON. All that it knows of the layout it
// takes from the tables of the format page, so a wrong table fails the test.
// Usage: node read.mjs PAGE FILE LINK
import { readFileSync } from "node:fs";
import { crc32, inflateRawSync } from "node:zlib";
import { decodeMulti, encode } from "@msgpack/msgpack";

const [page, file, link] = process.argv.slice(2);
const text = readFileSync(page, "utf8");
const names = (cell) => [...cell.matchAll(/`(\w+)`/g)].map((match) => match[1]);
const table = (pattern) => new Map([...text.matchAll(pattern)].map((match) => [match[1], names(match[2])]));
const arrays = table(/^\| `(\w+)` \| (.*) \|$/gm);
const kinds = table(/^\| (\d+) \| `\w+` \|([^|]*)\|/gm);
const withOrigin = (items) => (items.includes("origin") ? items : [...items, "origin"]);

function record(layout, items) {
  if (layout.length < items.length) throw new Error(`the page lists ${layout}, and the file has ${JSON.stringify(items)}`);
  return Object.fromEntries(
    layout.map((name, i) => [
      name,
      arrays.has(name) && items[i] ? record(arrays.get(name), items[i]) : (items[i] ?? null),
    ]),
  );
}

const bytes = readFileSync(file);
const [header, ...events] = decodeMulti(bytes);
const last = events.pop();
const trailer = record(arrays.get("trailer"), last);
if (trailer.checksum !== crc32(bytes.subarray(0, -encode(last).length))) throw new Error("wrong checksum in the file");
if (trailer.count !== events.length) throw new Error("wrong count");

const sealed = Buffer.from(link.split("#run=")[1], "base64url");
const packed = sealed.subarray(0, -4);
if (sealed.readUInt32BE(packed.length) !== crc32(packed)) throw new Error("wrong checksum in the link");
const [moment] = decodeMulti(inflateRawSync(packed));

const run = {
  header: record(arrays.get("header"), header),
  events: events.map((items) => record([...arrays.get("event"), ...withOrigin(kinds.get(String(items[0])))], items)),
  link: record(arrays.get("link"), moment),
};

let time = 0;
let fingerprint = 0;
const wide = (n) => Buffer.from(BigInt(n ?? 0).toString(16).padStart(16, "0"), "hex");
const mask = (nodes) => nodes.reduce((bits, node) => bits | (1n << BigInt(node - 1)), 0n);
const shortForm = ({ kind, key, value, old }) =>
  [`get ${key}`, `${key}=${value}`, `${key}+=${value}`, `${key}=${value} if ${old ?? ""}`, `delete ${key}`][kind];
for (const e of run.events) {
  time += e.elapsed;
  if (![3, 4, 5, 6, 7, 9].includes(e.kind)) continue;
  const parts = [Buffer.from([e.kind, e.node, e.peer ?? 0, e.role ?? 0]), wide(time), wide(e.term), wide(e.index)];
  const { op, config } = e.payload ?? {};
  if (op) parts.push(Buffer.from(shortForm(op)));
  else if (config) parts.push(...[config.voters, config.outgoing, config.learners].map((nodes) => wide(mask(nodes))));
  fingerprint = crc32(Buffer.concat(parts), fingerprint);
}
if (fingerprint !== run.link.fingerprint) throw new Error("wrong fingerprint");

console.log(JSON.stringify(run));
