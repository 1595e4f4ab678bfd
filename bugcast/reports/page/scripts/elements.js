// Making elements. Text only ever enters the page as a text node or an attribute, so users' text stays text.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

const byId = (id) => document.getElementById(id);

/** Leave out each attribute and each child that is null. */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null) node.setAttribute(name, value);
  }
  node.append(...children.filter((child) => child !== null));
  return node;
}

const element = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

function svgElement(tag, attributes = {}, ...children) {
  return filled(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);
}

/** Put new content into a part of the page, and show that part. */
function fill(id, ...children) {
  byId(id).replaceChildren();
  filled(byId(id), {}, children).hidden = false;
}

const quiet = (...children) => element("p", { class: "quiet" }, ...children);

const badge = (band) => element("span", { class: `badge ${band}` }, band);

const listItems = (contents) => contents.map((content) => element("li", {}, content));

function tableParts(headings, rows) {
  return [element("thead", {}, element("tr", {}, ...headings)), element("tbody", {}, ...rows)];
}

/** Let a long name or path break after a dot, a slash or an opening bracket, before it breaks anywhere else. */
function breakable(text) {
  const pieces = text.split(/(?<=[./(])/);
  return element("span", {}, ...pieces.flatMap((piece) => [piece, element("wbr")]));
}
