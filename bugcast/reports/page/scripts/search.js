// Finding code by a name as Java people type it: org.foo.Bar, Bar#baz, Bar::baz, Outer$Inner, a path or a stack frame.

/** Spell every separator as a dot, and drop the spaces around punctuation. */
function normalized(text) {
  return text
    .toLowerCase()
    .replace(/::|[#$/\\]/g, ".")
    .replace(/\s*([.,(])\s*/g, "$1")
    .replace(/\s+\)/g, ")");
}

function searchTerms(query) {
  const withoutFrame = query.replace(/^\s*at\s+(?=\S+\()/, "").replace(/\([^()]*\.java(:\d+)?\)/, "(");
  const withoutLine = withoutFrame.replace(/\.java:\d+/, ".java").replace(/\.\*\s*$/, ".");
  return normalized(withoutLine).split(/\s+/).filter(Boolean);
}

const namesAMethod = (query) => /#|::|\(/.test(query);

/** The text is worked out at the first search, so that the page opens sooner. */
function searchText(item) {
  if (item.level === "file") {
    item.searchText ??= normalized(
      `${item.package}.${item.name}\0${item.path}\0${item.module ?? ""}\0${item.owner ?? ""}`,
    );
  } else {
    item.searchText ??= `${normalized(`${item.file.package}.${item.name}`)}\0${searchText(item.file)}`;
  }
  return item.searchText;
}

/** An item matches if it has every term, or if it holds an item that does. */
function matches(item, terms) {
  if (isGroup(item)) return item.files.some((file) => matches(file, terms));
  if (terms.every((term) => searchText(item).includes(term))) return true;
  return item.level === "file" && item.methods.some((method) => matches(method, terms));
}
