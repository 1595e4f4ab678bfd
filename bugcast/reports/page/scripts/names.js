// Short names, for where there is little room.

const USUAL_SHARE = 0.8;

/** Return the longest start, such as "org.example.", that the packages of most files share. */
function usualPackagePrefix() {
  const filesWithPrefix = new Map();
  for (const file of allFiles) {
    let prefix = "";
    for (const part of file.package.split(".")) {
      prefix += `${part}.`;
      filesWithPrefix.set(prefix, (filesWithPrefix.get(prefix) ?? 0) + 1);
    }
  }
  // A prefix was put in after all its shorter ones.
  const isUsual = (prefix) => filesWithPrefix.get(prefix) > USUAL_SHARE * allFiles.length;
  return [...filesWithPrefix.keys()].findLast(isUsual) ?? "";
}

const PACKAGE_PREFIX = usualPackagePrefix();

function shortName(item) {
  if (item.level === "method") return item.name.split("(")[0];
  if (item.level === "file") return item.name.replace(/\.java$/, "");
  if (item.level !== "package") return item.name;
  if (item.name.startsWith(PACKAGE_PREFIX)) return item.name.slice(PACKAGE_PREFIX.length);
  return PACKAGE_PREFIX.startsWith(`${item.name}.`) ? item.name.split(".").at(-1) : item.name;
}

/** A method's tile lies in that of its file, so it need not name the class again. */
function tileName(item) {
  const name = shortName(item);
  if (item.level !== "method") return name;
  const classPrefix = `${shortName(item.file)}.`;
  return name.startsWith(classPrefix) ? name.slice(classPrefix.length) : name;
}
