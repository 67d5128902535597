// A Worker that is given the file of an engine, and answers with its wasm.
// site/build/pack.go describes the file.

const opNone = 0xff;
const contextMask = 2 ** 24 - 1;
const asDifferences = 2 ** 24;
const more = 0x80;

/** @param {ArrayBuffer} file */
function* streams(file) {
  const numbers = new DataView(file);
  for (let at = 0; at < file.byteLength; ) {
    const bytes = new Uint8Array(file, at + 8, numbers.getUint32(at + 4, true));
    yield { key: numbers.getUint32(at, true), bytes, at: 0 };
    at += 8 + bytes.length;
  }
}

/** Turns differences back into operands. @param {Uint8Array} bytes */
function addUp(bytes) {
  const previous = new Uint8Array(8);
  for (let i = 0, place = 0; i < bytes.length; i++) {
    bytes[i] = ((bytes[i] + previous[place]) & ~more) | (bytes[i] & more);
    previous[place] = bytes[i];
    place = bytes[i] < more ? 0 : (place + 1) % previous.length;
  }
}

/** @param {ArrayBuffer} file */
function decode(file) {
  const [before, { bytes: opcodes }, after, ...rest] = streams(file);
  for (const { key, bytes } of rest) if (key & asDifferences) addUp(bytes);
  const operands = new Map(rest.map((stream) => [stream.key & contextMask, stream]));

  const wasm = new Uint8Array(file.byteLength);
  wasm.set(before.bytes);
  let size = before.bytes.length;
  for (let i = 0, context = 0; i < opcodes.length; i++) {
    if (opcodes[i] !== opNone) wasm[size++] = opcodes[i];
    context = ((context << 8) | opcodes[i]) & contextMask;
    const stream = operands.get(context);
    while (stream && stream.at < stream.bytes.length) {
      wasm[size] = stream.bytes[stream.at++];
      if (wasm[size++] < more) break;
    }
  }
  wasm.set(after.bytes, size);
  return wasm.subarray(0, size + after.bytes.length);
}

self.onmessage = async ({ data }) => {
  try {
    const unzipped = new Response(data).body?.pipeThrough(new DecompressionStream("gzip"));
    const wasm = decode(await new Response(unzipped).arrayBuffer());
    postMessage(wasm, { transfer: [wasm.buffer] });
  } catch (error) {
    postMessage(String(error));
  }
};
