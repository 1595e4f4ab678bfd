// Fitting a name into a tile. Labels never shrink: a name that does not fit is cut or left out.

const LABEL_FONT = "12px system-ui, sans-serif"; // These three agree with map.css.
const HEADING_FONT = `600 ${LABEL_FONT}`;
const LINE_HEIGHT = 14;
const FEWEST_LETTERS = 4;

const ruler = document.createElement("canvas").getContext("2d");

function widthOf(text, font) {
  ruler.font = font;
  return ruler.measureText(text).width;
}

/** Return the name in lines that fit, or else its end, as in "…servlet.mvc". If nothing fits, return "". */
function fitted(name, width, height, font = LABEL_FONT) {
  if (height < LINE_HEIGHT || width < LINE_HEIGHT) return "";
  const parts = name.split(/(?<=[./-])/);
  for (let dropped = 0; dropped < parts.length; dropped += 1) {
    const lines = wrapped((dropped ? "…" : "") + parts.slice(dropped).join(""), width, font);
    const fits = lines.length * LINE_HEIGHT <= height && lines.every((line) => widthOf(line, font) <= width);
    if (fits) return lines.join("\n");
  }
  return "";
}

/** Return the start of the name's last part, as in "conver…". */
function cut(name, width, height) {
  if (height < LINE_HEIGHT) return "";
  const word = name.split(/[./]/).at(-1);
  for (let length = word.length - 1; length >= FEWEST_LETTERS; length -= 1) {
    const start = `${word.slice(0, length)}…`;
    if (widthOf(start, LABEL_FONT) <= width) return start;
  }
  return "";
}

/** Break a name after its punctuation, and between its camel-case words. */
function wrapped(name, width, font) {
  const lines = [];
  for (const word of name.split(/(?<=[./ _-])|(?<=[a-z])(?=[A-Z])/)) {
    if (lines.length && widthOf(lines.at(-1) + word, font) <= width) lines[lines.length - 1] += word;
    else lines.push(word);
  }
  return lines;
}
