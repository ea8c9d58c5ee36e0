// Shortens the start of a page. A site repeats its navigation, header and footer, of which a caller that has read
// them needs only the names. And a long table would crowd out what lies below it.

const landmark = /^( *)(?:\[e\d+\] )?(?:navigation|banner|contentinfo|complementary)\b/;
const tableRow = /^ *\| /;
const shownRows = 12;
const minLines = 4;
const maxKept = 50;
const note = "[as before: name its controls by their text]";

/** Remembers the landmarks that one caller has been shown on one site. */
export class Folding {
  private readonly shown = new Set<string>();

  /**
   * The first lines of a snapshot that fit `room` once folded, and the offset in `text` that they
   * reach. `complete` says that the page ends where the text does.
   */
  start(text: string, complete: boolean, room: number): { text: string; end: number } {
    const lines = text.split("\n");
    const kept: string[] = [];
    const blocks: [key: string, end: number][] = [];
    let [index, end, used] = [0, 0, 0];
    while (index < lines.length) {
      const block = blockAt(lines, index, complete);
      // A footer often says how long its page took to make.
      const key = block.join("\n").replace(/\[e\d+\] |\b[\d.]+ ?ms\b/g, "");
      const known = this.shown.has(key);
      const fold = known ? { line: `${lines[index]} ${note}`, count: block.length } : laterRows(lines, index, complete);
      const { line, count } = fold ?? { line: lines[index] ?? "", count: 1 };
      used += line.length + 1;
      if (used > room && kept.length > 0) break;
      if (!known && block.length >= minLines) blocks.push([key, index + block.length]);
      kept.push(line);
      for (const taken of lines.slice(index, index + count)) end += taken.length + 1;
      index += count;
    }
    for (const [key, last] of blocks) if (last <= index && this.shown.size < maxKept) this.shown.add(key);
    return { text: kept.join("\n"), end };
  }
}

/** The lines of the landmark that begins at an index, if one does and all of it is there. */
function blockAt(lines: string[], index: number, complete: boolean): string[] {
  const indent = landmark.exec(lines[index] ?? "")?.[1];
  if (indent === undefined) return [];
  const after = lines.findIndex((line, at) => at > index && !line.startsWith(`${indent} `));
  return after < 0 && !complete ? [] : lines.slice(index, after < 0 ? undefined : after);
}

/** One line in place of a table's rows from this index on, if enough have been shown and many are left. */
function laterRows(lines: string[], index: number, complete: boolean): { line: string; count: number } | undefined {
  const isRow = (line: string): boolean => tableRow.test(line);
  if (index < shownRows || !lines.slice(index - shownRows, index + 1).every(isRow)) return undefined;
  const after = lines.findIndex((line, at) => at > index && !isRow(line));
  const count = (after < 0 ? lines.length : after) - index;
  if (count < shownRows) return undefined;
  const indent = lines[index]?.split("|")[0];
  return {
    line: `${indent}[${after < 0 && !complete ? "over " : ""}${count} more rows: use find or snapshot]`,
    count,
  };
}
