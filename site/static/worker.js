// The Worker, which the build joins with Go's own start-up script. Its first message is
// the compiled wasm, and each later one a command.
{
  const scope = /** @type {any} */ (globalThis);
  /** @type {Promise<void>} */
  let started;
  let current = 0;
  /** @param {string} progress */
  scope.report = (progress) => scope.postMessage({ id: current, progress });
  /** @param {unknown} cause */
  const die = (cause) => scope.postMessage({ died: String(cause) });

  /** Hands a file over a piece at a time, so that it is never in memory whole. @param {Blob | ArrayBuffer} [file] */
  const reader = (file = new ArrayBuffer(0)) => {
    const size = file instanceof Blob ? file.size : file.byteLength;
    let given = 0;
    return (/** @type {number} */ offset, /** @type {number} */ most) => {
      try {
        const part = file.slice(offset, offset + most);
        const piece = new Uint8Array(part instanceof Blob ? new scope.FileReaderSync().readAsArrayBuffer(part) : part);
        if (piece.length) scope.report(JSON.stringify(given / size));
        given += piece.length;
        return piece;
      } catch (error) {
        return String(error);
      }
    };
  };

  /** @param {MessageEvent} message */
  scope.onmessage = async ({ data }) => {
    try {
      if (!started) {
        const go = new scope.Go();
        started = WebAssembly.instantiate(data, go.importObject).then((instance) => void go.run(instance));
        return await started;
      }
      await started;
      current = data.id;
      const reply = scope.command(data.name, data.args, reader(data.file));
      if (reply === undefined) return die("panic");
      scope.postMessage({ id: data.id, reply }, typeof reply === "string" ? [] : [reply.buffer]);
    } catch (error) {
      die(error);
    }
  };
}
