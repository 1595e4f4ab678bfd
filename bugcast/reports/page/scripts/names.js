// Short names, for where there is little room.

/** Return the longest start, such as "org.example.", that the packages of most files share. */
function usualPackagePrefix() {
  let prefix = "";
  for (;;) {
    const longer = allFiles.filter((file) => `${file.package}.`.startsWith(prefix) && file.package.length > prefix.length);
    const byNextPart = Map.groupBy(longer, (file) => file.package.slice(prefix.length).split(".")[0]);
    const usualPart = [...byNextPart.keys()].find((part) => byNextPart.get(part).length > 0.8 * allFiles.length);
    if (!usualPart) return prefix;
    prefix += `${usualPart}.`;
  }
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
