// How each uploaded file was read, with the controls that correct it.

import { $, $$, element } from "./common.js";

const ROLES = { key: "Key", text: "Source text", speaker: "Speaker", listener: "Listener", scene: "Scene", note: "Note", max_length: "Length limit" };
const ENCODINGS = {
  "utf-8": "UTF-8",
  "utf-16": "UTF-16 (Excel's Unicode text)",
  cp1252: "Western European (Windows-1252)",
  cp1250: "Central European (Windows-1250)",
  cp1251: "Cyrillic (Windows-1251)",
  cp1254: "Turkish (Windows-1254)",
  mac_roman: "Western European (Mac)",
  cp932: "Japanese (Shift JIS)",
  gb18030: "Simplified Chinese (GB18030)",
  cp950: "Traditional Chinese (Big5)",
  cp949: "Korean (Windows-949)",
};

// By a file's name in the upload, what its sender chose.
export let choices = {};
// By name, the project's file that it was found to resemble, and the roles that were picked so far.
let offers = {};
let picked = {};
let changed;

export function forget() {
  [choices, offers, picked] = [Object.create(null), Object.create(null), Object.create(null)];
  showReadings([]);
}

export const onChoice = (action) => (changed = action);

function choose(name, more) {
  choices[name] = { ...choices[name], ...more };
  changed();
}

function control(tag, reading, purpose, properties, action) {
  const made = Object.assign(element(tag, ""), properties);
  made.dataset.control = `${purpose} ${reading.name}`;
  made.addEventListener("change", () => action(made));
  // Enter in a field would ask for the estimate before the choice is read.
  made.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && made.type === "text") event.preventDefault(), made.blur();
  });
  return made;
}

function select(reading, purpose, options, value, action) {
  const made = control("select", reading, purpose, {}, (one) => action(one.value));
  made.append(...options.map(([key, label]) => new Option(label, key, false, key === value)));
  return made;
}

function roleSelect(reading, position) {
  const columns = (picked[reading.name] ??= Object.fromEntries(Object.entries(reading.columns).filter(([role]) => role in ROLES)));
  const own = Object.keys(columns).find((role) => columns[role] === position) ?? "";
  const made = select(reading, `column ${position}`, [["", "—"], ...Object.entries(ROLES)], own, (role) => {
    for (const other of Object.keys(columns)) if (columns[other] === position) delete columns[other];
    if (role) columns[role] = position;
    // Headers still hold when next week's file has one more column. Positions stand in for unusable ones.
    const header = reading.rows[0];
    const usable = (cell) => cell?.trim() && cell.length < 100 && header.filter((one) => one.trim().toLowerCase() === cell.trim().toLowerCase()).length === 1;
    const titled = header.filter(Boolean).length < 2;
    const label = (at) => (!titled && usable(header[at - 1]) ? header[at - 1] : `#${at}`);
    const complete = columns.key && columns.text;
    choose(reading.name, { columns: complete ? Object.fromEntries(Object.entries(columns).map(([one, at]) => [one, label(at)])) : undefined });
  });
  made.ariaLabel = `Column ${position} holds`;
  return made;
}

function firstRows(reading) {
  const width = Math.max(...reading.rows.map((row) => row.length));
  const across = (make) => element("tr", "", ...Array.from({ length: width }, (_, index) => make(index)));
  const table = element("table", reading.is_table ? "" : "lines");
  if (reading.is_table && !Object.keys(picked[reading.name] ?? {}).length) delete picked[reading.name];
  if (reading.is_table) table.append(element("thead", "", across((index) => element("td", "", roleSelect(reading, index + 1)))));
  table.append(element("tbody", "", ...reading.rows.map((row) => across((index) => element("td", "", row[index] ?? "")))));
  return Object.assign(element("div", "rows", table), { tabIndex: 0, role: "group", ariaLabel: `The first rows of ${reading.name}` });
}

function settings(reading) {
  const { name } = reading;
  const typed = (purpose, value, action) => control("input", reading, purpose, { type: "text", value }, (one) => action(one.value.trim()));
  const path = typed("path", choices[name]?.file ?? reading.file, (file) => choose(name, { file: file || undefined }));
  path.setAttribute("list", "files");
  const fields = [element("label", "", "Path in the game", path)];
  if (!/\.xlsx$/i.test(name)) {
    const encodings = Object.entries({ [reading.encoding]: reading.encoding, ...ENCODINGS });
    fields.push(element("label", "", "Encoding", select(reading, "encoding", encodings, reading.encoding, (encoding) => choose(name, { encoding }))));
  }
  if (/\.json$/i.test(name)) {
    const patterns = typed("fields", choices[name]?.text_fields?.join(" ") ?? "", (text) => choose(name, { text_fields: text ? text.split(/\s+/) : undefined }));
    patterns.placeholder = "For game data: *.name *.description";
    fields.push(element("label", "", "Text fields", patterns));
  }
  const hint = reading.is_table ? [element("small", "", "Above each column, say what it holds. A script needs a key and a source text.")] : [];
  return element("div", "stack", element("div", "fields", ...fields), ...(reading.rows.length ? [...hint, firstRows(reading)] : []));
}

function offer(reading) {
  const { file, shared } = offers[reading.name];
  const options = [[file, `A new version of ${file}`], ["", "A new file beside it"]];
  const chosen = choices[reading.name]?.file === file ? file : "";
  const how = select(reading, "version", options, chosen, (path) => choose(reading.name, { file: path || undefined }));
  const why = shared ? `${Math.round(100 * shared)}% of its texts are in ${file}.` : `It resembles ${file}.`;
  return element("label", "notice warn", `${why} Take it as`, how);
}

function card(reading, opened) {
  const take = control("input", reading, "take", { type: "checkbox", checked: !reading.left_out }, (box) => choose(reading.name, { take: box.checked }));
  const title = element("label", "check", take, element("b", "", reading.name));
  if (reading.left_out) return element("div", "row", title, element("span", "muted path", reading.left_out));
  const fate = reading.known ? `a new version of ${choices[reading.name]?.file ?? reading.file}` : "a new file";
  const said = reading.problem ? [] : [element("span", "muted path", `${reading.segments.toLocaleString()} segments, ${fate}`)];
  const details = element("details", "", element("summary", "", "How it is read"), settings(reading));
  details.open = Boolean(reading.problem) || opened.has(reading.name);
  details.dataset.name = reading.name;
  const made = element("div", "reading stack", element("div", "row", title, ...said));
  if (reading.problem) made.append(Object.assign(element("p", "notice bad path", reading.problem), { role: "alert" }));
  if (offers[reading.name]) made.append(offer(reading));
  made.append(details);
  return made;
}

// Returns whether a file was taken for a new version, and so has to be read again as that file is.
export function takeLikelyVersions(readings) {
  let taken = false;
  for (const { name, resembles } of readings) {
    if (!resembles || offers[name]) continue;
    offers[name] = resembles;
    if (!resembles.likely || choices[name]?.file || Object.values(choices).some(({ file }) => file === resembles.file)) continue;
    choices[name] = { ...choices[name], file: resembles.file };
    taken = true;
  }
  return taken;
}

export function showReadings(readings) {
  const opened = new Set($$("#readings details[open]").map((one) => one.dataset.name));
  const focused = document.activeElement?.dataset.control;
  const apart = readings.filter((one) => one.left_out && choices[one.name]?.take !== false);
  const shown = readings.filter((one) => !apart.includes(one)).sort((a, b) => Boolean(b.problem) - Boolean(a.problem));
  $("#readings").replaceChildren(...shown.map((one) => card(one, opened)));
  $("#left-out .stack").replaceChildren(...apart.map((one) => card(one, opened)));
  $("#left-out summary").textContent = `${apart.length.toLocaleString()} file${apart.length === 1 ? " is" : "s are"} not taken for scripts. Tick any that is one.`;
  $("#readings").hidden = !shown.length;
  $("#left-out").hidden = !apart.length;
  $$("[data-control]").find((one) => one.dataset.control === focused)?.focus();
}
