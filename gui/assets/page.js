// This script replays the frames that gui/export/web_page.py recorded. It computes nothing.
"use strict";

const element = (id) => document.getElementById(id);
const { scenes, fonts } = JSON.parse(element("data").textContent);
const laptop = matchMedia("(min-width: 1000px)");
const answered = new Set(); // the positions of the scenes whose answers have been seen
let position = 0; // of the scene on show
let record = null; // that scene, unpacked
let step = 0;
let timer = null;

function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

async function loadFont([style, packed]) {
  const traits = { Regular: {}, Bold: { weight: "700" }, Italic: { style: "italic" } }[style];
  document.fonts.add(new FontFace("Inter", await unpack(packed).arrayBuffer(), traits));
}

const reel = () => (answered.has(position) ? record.after : record.before);
const lastStep = () => reel().length - 1;
const answerToCome = () => record.after.length > 0 && !answered.has(position);

// The first figure is the whole stage, and the others are its cards one by one.
function buildStage() {
  const pictures = record.figures.map(({ title, size }, index) => {
    const picture = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    picture.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
    picture.setAttribute("role", "group");
    picture.setAttribute("aria-label", title);
    picture.dataset.index = index;
    return picture;
  });
  element("stage").replaceChildren(...(laptop.matches ? pictures.slice(0, 1) : pictures.slice(1)));
}

function draw() {
  const moment = reel()[step];
  for (const picture of element("stage").children) {
    const shapes = moment.pictures[picture.dataset.index];
    picture.innerHTML = shapes.map((number) => record.shapes[number]).join("");
  }
  element("moment").textContent = moment.label;
  element("slider").value = step;
  element("slider").setAttribute("aria-valuetext", moment.label);
  element("back").setAttribute("aria-disabled", step === 0);
  element("forward").setAttribute("aria-disabled", step === lastStep());
  element("verdict").hidden = !moment.verdict;
  element("verdict").classList.toggle("alarming", moment.alarming);
  element("heading").textContent = moment.heading;
  element("cause").textContent = moment.verdict;
}

function drawEnding() {
  element("answer").textContent = answered.has(position) ? record.answer : "";
  element("reveal").hidden = !answerToCome();
  element("onward").hidden = answerToCome() || position === scenes.length - 1;
}

function setPlaying(playing) {
  clearInterval(timer);
  timer = playing ? setInterval(advance, record.pause) : null;
  const button = element("play");
  button.classList.toggle("playing", playing);
  button.title = playing ? button.dataset.pause : button.dataset.play;
  button.setAttribute("aria-label", button.title);
  // A screen reader hears each step that is asked for, and is spared those of a whole run.
  element("moment").setAttribute("aria-live", playing ? "off" : "polite");
}

function advance() {
  step += 1;
  if (step === lastStep()) setPlaying(false);
  draw();
}

function goTo(wanted) {
  setPlaying(false);
  step = Math.max(0, Math.min(wanted, lastStep()));
  draw();
}

function togglePlay() {
  if (timer !== null || lastStep() === 0) return setPlaying(false);
  if (step === lastStep()) goTo(0);
  setPlaying(true);
}

function reveal() {
  answered.add(position);
  goTo(lastStep());
  drawEnding();
  element("answer").focus({ preventScroll: true });
  element("ending").scrollIntoView({ block: "nearest" });
}

function turnTo(wanted) {
  if (scenes[wanted]) location.hash = `scene-${scenes[wanted].number}`;
}

// Like a clicker in the lecture, this goes on to the run, then the answer, then the next scene.
function moveOn() {
  if (timer !== null) goTo(lastStep());
  else if (step < lastStep() && !answered.has(position)) togglePlay();
  else if (answerToCome()) reveal();
  else turnTo(position + 1);
}

async function showScene() {
  const link = location.hash;
  const number = Number(link.replace(/\D/g, ""));
  const wanted = Math.max(0, scenes.findIndex((scene) => scene.number === number));
  const unpacked = await unpack(scenes[wanted].packed).json();
  if (link !== location.hash) return; // the reader has moved on meanwhile
  const moved = record !== null;
  position = wanted;
  record = unpacked;
  element("question").textContent = scenes[position].question;
  element("recipe").replaceChildren(
    ...record.recipe.map((words) => Object.assign(document.createElement("span"), { textContent: words })),
  );
  element("chooser").selectedIndex = position;
  element("previous").setAttribute("aria-disabled", position === 0);
  element("next").setAttribute("aria-disabled", position === scenes.length - 1);
  element("progress").style.setProperty("--done", `${(100 * (position + 1)) / scenes.length}%`);
  element("timeline").hidden = lastStep() === 0;
  element("slider").max = lastStep();
  buildStage();
  goTo(record.start);
  drawEnding();
  element("unsupported").hidden = true;
  element("scene").hidden = false;
  if (moved) {
    scrollTo(0, 0);
    if (document.activeElement !== element("chooser")) element("question").focus();
  }
}

const keys = {
  " ": togglePlay,
  ArrowLeft: () => goTo(step - 1),
  ArrowRight: () => goTo(step + 1),
  Home: () => goTo(0),
  End: () => goTo(lastStep()),
  PageDown: moveOn,
  PageUp: () => turnTo(position - 1),
};

function pressKey(event) {
  const forControl = event.target.matches(event.key === " " ? "button, select" : "select");
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (record === null || forControl || modified || !keys[event.key]) return;
  event.preventDefault();
  keys[event.key]();
}

for (const { number, title } of scenes) element("chooser").add(new Option(`${number}. ${title}`));
element("scenes").hidden = scenes.length < 2;
element("chooser").onchange = (event) => turnTo(event.target.selectedIndex);
element("previous").onclick = () => turnTo(position - 1);
element("next").onclick = element("onward").onclick = () => turnTo(position + 1);
element("play").onclick = togglePlay;
element("back").onclick = keys.ArrowLeft;
element("forward").onclick = keys.ArrowRight;
element("slider").oninput = (event) => goTo(event.target.valueAsNumber);
element("reveal").onclick = reveal;
laptop.onchange = () => {
  buildStage();
  draw();
};
addEventListener("keydown", pressKey);
addEventListener("hashchange", showScene);
Promise.allSettled(Object.entries(fonts).map(loadFont)).then(showScene);
