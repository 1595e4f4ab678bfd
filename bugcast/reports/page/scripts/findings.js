// The findings of `bugcast audit`: places that still have the code which a past fix corrected elsewhere.

const FINDINGS_AT_FIRST = 3;

/** Each finding gets the `item` that it is in: its method, or else its file. */
const allFindings = (data.audit?.findings ?? []).map((finding) => {
  const file = allFiles.find((candidate) => candidate.path === finding.path);
  const method = file?.methods.findLast(
    (candidate) => candidate.name === finding.name && candidate.line <= finding.line,
  );
  return { ...finding, item: method ?? file };
});

const findingsIn = (item) => allFindings.filter((finding) => holds(item, finding.item));

/** List the findings of a group briefly, each with a link to its details. */
function findingList({ state }, group) {
  if (!data.audit) return [];
  const findings = findingsIn(group);
  const heading = element(
    "h3",
    {},
    "Findings ",
    element("span", { class: "quiet" }, "where a past fix may have missed"),
  );
  if (!findings.length) return [heading, quiet(data.audit.when_none)];
  const entries = findings.map((finding) => {
    const link = element("a", { href: addressOfItem(state, finding.item) }, breakable(shortName(finding.item)));
    return element("li", {}, link, quiet(finding.summary));
  });
  const listOf = (some) => element("ul", { class: "findings" }, ...some);
  const rest = entries.slice(FINDINGS_AT_FIRST);
  const folded = element("details", {}, element("summary", {}, `${rest.length} more`), listOf(rest));
  return [heading, listOf(entries.slice(0, FINDINGS_AT_FIRST)), rest.length ? folded : null];
}

/** Tell the findings of a file or a method in full, with the fix and the same edit here. */
function findingsInFull(item) {
  return findingsIn(item).flatMap((finding) => [
    element("h3", {}, `A past fix may have missed line ${finding.line}`),
    element("p", {}, finding.message),
    ...finding.diffs.flatMap((diff) => [
      quiet(diff.heading),
      element("pre", {}, ...withoutIndent(diff.lines).map(diffLine)),
    ]),
  ]);
}

/** The panel is narrow, so drop the indentation that all the lines of code in a diff share. */
function withoutIndent(lines) {
  const isCode = (line) => /^[-+ ] *\S/.test(line);
  const indent = Math.min(...lines.filter(isCode).map((line) => line.slice(1).search(/\S/)));
  return lines.map((line) => (isCode(line) ? `${line[0]} ${line.slice(1 + indent)}` : line));
}

function diffLine(line) {
  const className = { "+": "added", "-": "removed" }[line[0]] ?? null;
  return element("span", { class: className }, line);
}
