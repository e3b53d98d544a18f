/** The user's files, by their paths within what was dropped or chosen. */
export type Files = Map<string, File>;

export const chosenFiles = (list: Iterable<File>): Files => new Map([...list].map((file) => [file.name, file]));

async function gather(entry: FileSystemEntry, to: Files): Promise<void> {
  if (entry.isFile) {
    to.set(entry.fullPath.slice(1), await new Promise((...ends) => (entry as FileSystemFileEntry).file(...ends)));
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (batch.length === 0) return;
    for (const child of batch) await gather(child, to);
  }
}

/** With all that is in dropped folders. Call it during the drop event. */
export async function droppedFiles(transfer: DataTransfer): Promise<Files> {
  const folders = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []).filter((at) => at.isDirectory);
  const files = chosenFiles([...transfer.files].filter((file) => !folders.some(({ name }) => name === file.name)));
  for (const folder of folders) await gather(folder, files);
  return files;
}

function decoded(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri; // Some exporters leave a percent sign as it is.
  }
}

/** The file whose path ends most like `uri` as seen from the file `from`: a file chooser gives no folders. */
export function findFile(files: Files, from: string, uri: string): File | undefined {
  const stepsBack = (path: string) => path.normalize().toLowerCase().split(/[/\\]/).reverse();
  const wanted = [...stepsBack(decoded(uri)).filter((step) => step !== '.'), ...stepsBack(from).slice(1)];
  let [best, longest]: [File | undefined, number] = [undefined, 0];
  for (const [path, file] of files) {
    const steps = stepsBack(path);
    let length = 0;
    while (length < steps.length && steps[length] === wanted[length]) ++length;
    if (length > longest) [best, longest] = [file, length];
  }
  return best;
}
