// Gathers dropped or chosen files, and hands them to the server to be planned.

import { ask, send } from "./api.js";

const AT_ONCE = 3;
const waiting = new Set();

const isHidden = (path) => path.split("/").some((part) => part.startsWith(".") || part === "__MACOSX");

async function walk(entry, found) {
  if (isHidden(entry.name)) return;
  if (entry.isFile) {
    found.push({
      path: entry.fullPath.slice(1),
      file: await new Promise((...settle) => entry.file(...settle)),
    });
    return;
  }
  const reader = entry.createReader();
  // A folder is read in instalments, of 100 in Chrome.
  for (let batch; (batch = await new Promise((...settle) => reader.readEntries(...settle))).length;) {
    await Promise.all(batch.map((each) => walk(each, found)));
  }
}

/** Call it within the drop event: the items are gone afterwards. */
export async function droppedFiles(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = [];
  for (const [entry, file] of items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()])) {
    if (entry) await walk(entry, found);
    else if (file) found.push({ path: file.name, file });
  }
  return found;
}

export function chosenFiles(input) {
  const files = [...input.files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  input.value = "";
  return files.filter(({ path }) => !isHidden(path));
}

/** Returns {ok, upload, skipped}, where `skipped` are diagnostics; or null once `signal` has aborted it. */
export async function upload(files, { report, signal, readsAll } = {}) {
  const size = files.reduce((total, { path, file }) => total + (/\.wav$/i.test(path) ? file.size : 0), 0);
  const begun = await ask("begin", { size });
  if (!begun.ok) return begun;
  waiting.add(begun.upload);
  const [queue, skipped] = [files.values(), []];
  let [done, fault] = [0, null];
  const work = async () => {
    for (const { path, file } of queue) {
      if (fault || signal?.aborted) return;
      // Of a file that an import would not read, the name is enough to warn about it.
      const isRead = readsAll || begun.read.some((suffix) => path.toLowerCase().endsWith(suffix));
      const answer = await send(
        `upload?${new URLSearchParams({ upload: begun.upload, path })}`,
        isRead ? file : "",
        { signal },
      );
      if (answer.diagnostics?.[0].file === path) skipped.push(...(isRead ? answer.diagnostics : []));
      else if (!answer.ok) fault = answer;
      report?.({ stage: "Reading the files", done: ++done, total: files.length });
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  if (!fault && !signal?.aborted) return { ok: true, upload: begun.upload, skipped };
  discard(begun.upload);
  return signal?.aborted ? null : fault;
}

export function discard(name) {
  if (waiting.delete(name)) ask("discard", { upload: name }, { keepalive: true });
}

addEventListener("pagehide", () => waiting.forEach(discard));
