// Writing numbers for people to read.

const WHOLE_NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

const whole = (number) => WHOLE_NUMBERS.format(number);

/** Write "1 file" or "1,200 files". */
const count = (number, noun, plural = `${noun}s`) => `${whole(number)} ${number === 1 ? noun : plural}`;

const capitalized = (text) => text[0].toUpperCase() + text.slice(1);

/** Write a figure with these decimals, or with more if it would look like none at all. */
function neverZero(figure, decimals) {
  const text = figure.toFixed(decimals);
  if (figure === 0 || Number(text) !== 0) return text;
  return figure.toLocaleString("en", { maximumSignificantDigits: 1 });
}

/** Write a number of fixes with no more digits than a forecast deserves. */
function fixCount(fixes) {
  if (fixes >= 10) return whole(fixes);
  return neverZero(fixes, fixes >= 1 ? 1 : 2);
}

function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  return `${Math.round(100 * share)}%`;
}

const times = (factor) => `${neverZero(factor, 1)}×`;
