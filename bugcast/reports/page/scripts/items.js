// The page's data as items. An item is a method, a file, or a group of files: a package, a module or an owner's code.

const data = JSON.parse(byId("data").textContent);

const pageHas = (field) => field in data.code.files;

// An item holds only items of a greater depth.
const DEPTHS = { module: 0, owner: 0, package: 1, file: 2, method: 3 };
const GROUP_LEVELS = ["module", "package", "owner"].filter(pageHas);
const LEVELS = [...GROUP_LEVELS, "file", "method"];
const BANDS = ["low", "medium", "high"];

// A group has the sum of each of these over its files. Not every page has them all.
const SUMMED_FIGURES = ["loc", "risk", "untested", "before", "changed", "changed_loc", "came"].filter(pageHas);

const sum = (items, figure) => items.reduce((total, item) => total + item[figure], 0);
const share = (part, total) => (total ? part / total : 0);
const rateOf = (item) => share(item.risk, item.loc);
const timesTheAverage = (item) => share(rateOf(item), data.code.mean_rate);
const isGroup = (item) => "files" in item;
const filesOf = (item) => item.files ?? [item.file ?? item];

/** The data has a list for each field, which takes less room than an object for each item. */
function itemsFromColumns(level, columns) {
  const items = (columns.loc ?? []).map(() => ({ level }));
  for (const [field, values] of Object.entries(columns)) {
    values.forEach((value, index) => (items[index][field] = value));
  }
  return items;
}

// With --since, the files that are gone are here too. They have no lines, and add only to the risk of that time.
const allFiles = itemsFromColumns("file", data.code.files);
const allMethods = itemsFromColumns("method", data.code.methods);
for (const file of allFiles) {
  file.name = file.path.split("/").at(-1);
  file.id = file.path;
  file.methods = [];
}
for (const method of allMethods) {
  method.file = allFiles[method.file_index];
  method.id = `${method.file.path}:${method.line}:${method.name}`;
  method.file.methods.push(method);
}

const sentencesAt = (indexes) => (indexes ?? []).map((index) => data.code.sentences[index]);
const locationOf = (item) => (item.level === "method" ? `${item.file.path}:${item.line}` : item.path);

/** Return the file or method that an address names, or null. */
function itemWithId(id) {
  if (!id) return null;
  return (
    allFiles.find((file) => file.id === id && file.loc > 0) ?? allMethods.find((method) => method.id === id) ?? null
  );
}

function groupOf(level, name, files) {
  const group = { level, name, id: `${level}:${name}`, files };
  for (const figure of SUMMED_FIGURES) group[figure] = sum(files, figure);
  return group;
}

const everything = groupOf("page", "", allFiles);

/** Return the items of one level that these files make up or hold. */
function itemsAt(level, files) {
  if (level === "file") return files.filter((file) => file.loc > 0);
  if (level === "method") return files.flatMap((file) => file.methods);
  const filesByName = Map.groupBy(files, (file) => file[level]);
  return [...filesByName].map(([name, members]) => groupOf(level, name, members));
}

const methodsInBand = (item, band) => itemsAt("method", filesOf(item)).filter((method) => method.band === band);

/** Tell whether all the code of the inner item is in the outer one. An item holds itself. */
function holds(outer, inner) {
  if (outer.level === "method") return outer === inner;
  if (outer.level === inner.level && outer.id !== inner.id) return false;
  if (DEPTHS[inner.level] < DEPTHS[outer.level]) return false;
  return filesOf(inner).every((file) => filesOf(outer).includes(file));
}
