// Draws nothing. The pictures were drawn by attnscope's own views, and this only chooses which of them show.
"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const data = JSON.parse(byId("data").textContent);
const heads = data.heads ?? {};
const narrow = matchMedia("(max-width: 700px)");
const PARTS = 10000, MASKED = -1, SPECIAL = { "-2": "NaN", "-3": "<0.0001", 0: "0" };
const shown = new Map(); // by holder: its picture, and the weights of the head that fills it
const unpacked = new Map();
let place = data.start, latest = 0;

function unpack(packed) {
  if (!unpacked.has(packed)) {
    if (unpacked.size > 60) unpacked.delete(unpacked.keys().next().value);
    const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    unpacked.set(packed, new Response(stream).json());
  }
  return unpacked.get(packed);
}

async function fillingOf(holder) {
  const kind = heads[holder.dataset.kind];
  if (!kind) return null;
  const fillings = kind.fillings[kind.chosen];
  const filling = await unpack("whole" in holder.dataset ? fillings.whole : (fillings[place] ?? fillings[""]));
  return filling.weights.length ? filling : { ...filling, weights: (await unpack(fillings[""])).weights };
}

async function show() {
  const turn = ++latest, open = Object.keys(heads).filter((kind) => byId(`${kind}-closer`).open);
  document.body.setAttribute("aria-busy", true);
  const leaves = await Promise.all([data.leaves[place], ...open.map((kind) => heads[kind].closer)].map(unpack));
  const pictures = leaves.flatMap((leaf) => Object.entries(leaf.pictures));
  const fillings = await Promise.all(pictures.map(([id]) => fillingOf(byId(id))));
  if (turn !== latest) return;
  for (const [id, text] of Object.entries(leaves[0].texts)) byId(id).textContent = text;
  pictures.forEach(([id, sizes], index) => put(byId(id), sizes.at(narrow.matches ? -1 : 0), fillings[index]));
  for (const select of all("select[data-kind]")) select.selectedIndex = heads[select.dataset.kind].chosen;
  byId("position").value = place;
  byId("first").disabled = byId("back").disabled = place === 0;
  byId("forward").disabled = place === data.leaves.length - 1;
  hideTip();
  document.body.setAttribute("aria-busy", false);
}

function put(holder, picture, filling) {
  holder.innerHTML = picture.svg;
  const svg = holder.firstChild, { width, height } = svg.viewBox.baseVal;
  holder.style.setProperty("--width", `${width}px`);
  holder.style.setProperty("--ratio", width / height);
  if (filling && holder.querySelector(".hole")) {
    holder.querySelector(".hole").innerHTML = filling.svg;
    holder.closest("section, dialog").querySelector(".alarm").textContent = filling.alarm;
  }
  const chosen = picture.tips.find(([, , head]) => head !== null && head === heads[holder.dataset.picks].chosen);
  if (chosen) {
    const [x, y, wide, high] = chosen[0];
    svg.insertAdjacentHTML("beforeend", `<rect class="chosen" x="${x}" y="${y}" width="${wide}" height="${high}"/>`);
  }
  shown.set(holder, { picture, weights: filling?.weights });
}

function go(to) {
  place = Math.max(0, Math.min(data.leaves.length - 1, to));
  show();
}

function choose(kind, head) {
  heads[kind].chosen = head;
  show();
}

function lookCloser(kind) {
  byId(`${kind}-closer`).showModal();
  show();
}

// What lies under the pointer: [its box, its text, the head that it opens].
function spotAt(holder, event) {
  const { picture, weights } = shown.get(holder);
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(holder.firstChild.getScreenCTM().inverse());
  const holds = ([left, top, width, height]) => x >= left && x < left + width && y >= top && y < top + height;
  const map = picture.maps.find((each) => holds(each.box));
  if (!map) return picture.tips.findLast(([box]) => holds(box));
  const [left, top] = map.box, width = map.box[2] / map.columns.length, height = map.box[3] / map.rows.length;
  const row = Math.floor((y - top) / height), column = Math.floor((x - left) / width);
  const weight = (map.weights ?? weights)[row][column];
  if (weight !== MASKED && map.columns[column] === null) return;
  const fields = { row: map.rows[row], column: map.columns[column], weight: SPECIAL[weight] ?? (weight / PARTS).toFixed(4) };
  const text = data.words[weight === MASKED ? "masked" : "weight"].replace(/\{(\w+)\}/g, (_, name) => fields[name]);
  return [[left + column * width, top + row * height, width, height], text, null];
}

function point(event) {
  const holder = event.target.closest(".picture"), spot = shown.has(holder) && spotAt(holder, event);
  if (!spot) return hideTip();
  const [[x, y, width, height], text, head] = spot, tip = byId("tip"), mark = byId("mark");
  if (event.type === "click" && head !== null) return choose(holder.dataset.picks, head);
  const matrix = holder.firstChild.getScreenCTM(), corner = new DOMPoint(x, y).matrixTransform(matrix);
  const home = holder.closest("dialog") ?? document.body; // nothing outside an open dialog can lie on it
  if (tip.parentNode !== home) home.append(mark, tip);
  tip.textContent = text;
  tip.hidden = mark.hidden = false;
  mark.style.cssText = `left:${corner.x}px;top:${corner.y}px;width:${width * matrix.a}px;height:${height * matrix.d}px`;
  const left = Math.min(event.clientX - tip.offsetWidth / 2, document.documentElement.clientWidth - tip.offsetWidth - 6);
  const above = corner.y - tip.offsetHeight - 8;
  tip.style.translate = `${Math.max(6, left)}px ${above < 4 ? corner.y + height * matrix.d + 8 : above}px`;
}

function hideTip() {
  byId("tip").hidden = byId("mark").hidden = true;
}

function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]")) return;
  if (event.key === " " && event.target.closest("button, select")) return;
  const by = { ArrowRight: 1, PageDown: 1, " ": 1, ArrowLeft: -1, PageUp: -1, Home: -Infinity, End: Infinity }[event.key];
  if (!by) return;
  event.preventDefault();
  go(place + by);
}

let touched = null;
function onTouch(event) {
  const { clientX: x, clientY: y } = event.changedTouches[0];
  if (event.type === "touchstart") { // with two fingers, or zoomed in, a drag moves the page
    touched = event.touches.length === 1 && visualViewport.scale < 1.05 ? { x, y } : null;
  } else if (touched && Math.abs(x - touched.x) > Math.max(40, 1.5 * Math.abs(y - touched.y))) {
    go(place + Math.sign(touched.x - x));
  }
}

byId("position").max = data.leaves.length - 1;
byId("position").oninput = (event) => go(event.target.valueAsNumber);
byId("first").onclick = () => go(0);
byId("back").onclick = () => go(place - 1);
byId("forward").onclick = () => go(place + 1);
for (const select of all("select[data-kind]")) select.onchange = () => choose(select.dataset.kind, select.selectedIndex);
for (const button of all("[data-opens]")) button.onclick = () => lookCloser(button.dataset.opens);
for (const button of all(".close")) button.onclick = () => button.closest("dialog").close();
for (const type of ["touchstart", "touchend"]) document.querySelector("main").addEventListener(type, onTouch, { passive: true });
document.addEventListener("pointermove", (event) => event.pointerType === "mouse" && point(event));
document.addEventListener("click", point);
document.addEventListener("keydown", onKey);
document.addEventListener("scroll", hideTip, true);
document.documentElement.onmouseleave = hideTip;
narrow.onchange = show;
data.closer ? lookCloser(data.closer) : show();
