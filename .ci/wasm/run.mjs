// node run.mjs MODULE [SAVE]: plays the duel out in wasm, and prints its checksum or its error.
import { readFileSync } from "node:fs";

const [module, path] = process.argv.slice(2);
const { memory, buffer, run } = (await WebAssembly.instantiate(readFileSync(module))).instance.exports;
const view = (length) => {
  // The call may grow the memory, which replaces `memory.buffer`.
  const start = buffer(length);
  return new Uint8Array(memory.buffer, start, length);
};

const save = path ? readFileSync(path) : [];
view(save.length).set(save);
console.log(new TextDecoder().decode(view(run())));
