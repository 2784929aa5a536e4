// Replace the plain document with a player of the frames that gui/export/web_page.py recorded.
// If anything here fails before the first scene is ready, the document stays.
"use strict";

const element = (id) => document.getElementById(id);
const scenes = JSON.parse(element("data").textContent);
const lessonTitle = document.title;
const laptop = matchMedia("(min-width: 1000px)");
let position = 0; // of the scene on show
let record = null; // that scene, unpacked
let link = null; // the address's fragment, as it was when last read or written
let step = 0;
let answered = false;
let timer = null;

function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const lastStep = () => record.before.length - 1;
// An answer speaks of the last frame, and an earlier one could contradict it.
const answerShows = () => answered && step === lastStep();
const answerToCome = () => record.after.length > 0 && !answerShows();
const disable = (id, disabled) => element(id).setAttribute("aria-disabled", disabled);

// Keep the moment in the address, as in #scene-9/epoch-2144/answer.
function remember(moment) {
  if (link !== location.hash) return; // another scene is on its way
  const parts = [`#scene-${scenes[position].number}`, step !== record.start && moment.key, answered && "answer"];
  try {
    history.replaceState(null, "", parts.filter(Boolean).join("/"));
  } catch {} // some viewers forbid it, and Safari limits how often
  link = location.hash;
}

function draw() {
  const moment = (answered ? record.after : record.before)[step];
  // The first picture is the whole stage, and the others are its cards one by one.
  const pictures = laptop.matches ? moment.pictures.slice(0, 1) : moment.pictures.slice(1);
  element("stage").innerHTML = pictures.flat().map((number) => record.shapes[number]).join("");
  element("moment").textContent = moment.label;
  element("slider").value = step;
  element("slider").setAttribute("aria-valuetext", moment.label);
  element("verdict").hidden = !moment.verdict;
  element("verdict").classList.toggle("alarming", moment.alarming);
  element("heading").textContent = moment.heading;
  element("cause").textContent = moment.verdict;
  element("answer").textContent = answerShows() ? record.answer : "";
  disable("back", step === 0);
  disable("forward", step === lastStep());
  disable("reveal", !answerToCome());
  remember(moment);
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
  if (!answerToCome()) return;
  answered = true;
  goTo(lastStep());
  // Bring out from under the answer as much of the pictures as the screen has room for.
  const box = (id) => element(id).getBoundingClientRect();
  scrollBy(0, Math.max(0, Math.min(box("player").bottom - box("dock").top, box("stage").top) - 4));
}

function turnTo(wanted) {
  if (scenes[wanted]) location.hash = `scene-${scenes[wanted].number}`;
}

// Like a clicker in the lecture, go on to the run, then the answer, then the next scene.
function moveOn() {
  if (timer !== null) goTo(lastStep());
  else if (step < lastStep() && !answered) togglePlay();
  else if (answerToCome()) reveal();
  else turnTo(position + 1);
}

function replaceDocument() {
  element("document").remove();
  document.body.classList.add("scripted");
  history.scrollRestoration = "manual";
  for (const id of ["player", "dock", "keys"]) element(id).hidden = false;
  for (const id of ["chooser", "previous", "next"]) element(id).hidden = scenes.length < 2;
  laptop.onchange = draw;
  addEventListener("keydown", pressKey);
}

async function followLink() {
  const asked = location.hash;
  const [name, ...parts] = asked.split("/");
  const wanted = Math.max(0, scenes.findIndex((scene) => name === `#scene-${scene.number}`));
  const unpacked = await unpack(scenes[wanted].packed);
  if (asked !== location.hash) return; // the reader has moved on meanwhile
  if (record === null) replaceDocument();
  [position, record, link] = [wanted, unpacked, asked];
  const { title, question } = scenes[position];
  document.title = title ? `${title} · ${lessonTitle}` : lessonTitle;
  element("title").textContent = title;
  element("question").textContent = question;
  element("recipe").innerHTML = record.recipe;
  element("chooser").selectedIndex = position;
  disable("previous", position === 0);
  disable("next", position === scenes.length - 1);
  document.body.style.setProperty("--done", `${(100 * (position + 1)) / scenes.length}%`);
  element("reveal").hidden = record.after.length === 0;
  element("scenes").hidden = scenes.length < 2 && record.after.length === 0;
  element("timeline").hidden = lastStep() === 0;
  element("slider").max = lastStep();
  answered = parts.includes("answer") && record.after.length > 0;
  const named = record.before.findLastIndex((moment) => parts.includes(moment.key));
  goTo(named < 0 ? record.start : named);
  element("title").focus({ preventScroll: true });
  for (const scroller of [window, element("stage")]) scroller.scrollTo(0, 0);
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
  const pressesControl = event.key === " " && event.target.matches("button, select");
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (pressesControl || modified || !keys[event.key]) return;
  event.preventDefault();
  keys[event.key]();
}

for (const { title } of scenes) element("chooser").add(new Option(title));
element("chooser").onchange = (event) => turnTo(event.target.selectedIndex);
element("previous").onclick = keys.PageUp;
element("next").onclick = () => turnTo(position + 1);
element("play").onclick = togglePlay;
element("back").onclick = keys.ArrowLeft;
element("forward").onclick = keys.ArrowRight;
element("slider").oninput = (event) => goTo(event.target.valueAsNumber);
element("reveal").onclick = reveal;
addEventListener("hashchange", followLink);
followLink();
