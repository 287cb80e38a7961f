"use strict";
// The case browser. Text only ever enters the page as text nodes.
const PAGE = 50;
const [WRONG, PARTLY, RIGHT, NO_GRADE, STATE, UNPARSED, UNCERTAIN] = [1, 2, 3, 4, 7, 8, 16];
const MARKS = [["·", "not asked"], ["✗", "wrong"], ["◐", "partly right"], ["✓", "right"], ["?", "no grade"]];
const graded = marks => marks.map(mark => mark & STATE).filter(state => state && state !== NO_GRADE);
const FILTERS = {
  all: () => true,
  wrong: marks => graded(marks).length > 0 && graded(marks).every(state => state === WRONG),
  disagree: marks => new Set(graded(marks)).size > 1,
  unparsed: marks => marks.some(mark => mark & UNPARSED),
  uncertain: marks => marks.some(mark => mark & UNCERTAIN),
};
const byId = id => document.getElementById(id);
const parsed = new Promise(resolve => addEventListener("DOMContentLoaded", resolve));
let board, index, matches = [], listed = 0, latestSearch = 0, latestCase = 0;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(child => child || child === 0));
  return made;
}

async function unpack(id) {
  // An element is whole once the parser has gone past it.
  while (!byId(id)?.nextSibling && document.readyState === "loading") {
    await Promise.race([parsed, new Promise(resolve => setTimeout(resolve, 15))]);
  }
  const text = atob(byId(id).textContent), bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

const marksOf = at => index.marks.map(column => column[at]);

function mark(state, model) {
  const [sign, meaning] = MARKS[state];
  return element("span", { className: `mark ${meaning}`, title: `${model}: ${meaning}` }, sign);
}

function wordsOf(steps, prompts) {
  const answers = steps.flatMap(step => step.answers);
  const asked = [...new Set(answers.map(answer => answer.prompt))].map(at => prompts[at]?.text);
  return [...steps.map(step => step.gold), ...asked, ...answers.map(answer => answer.reply)].join("\n");
}

async function search() {
  const mine = ++latestSearch, words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const passes = FILTERS[byId("filter").value], total = index.ids.length;
  matches = [];
  listed = 0;
  byId("list").replaceChildren();
  byId("case").replaceChildren();
  for (let start = 0; start < total; start += index.piece) {
    const piece = words.length && index.hasText && await unpack(`piece-${board}-${start / index.piece}`);
    if (mine !== latestSearch) return;
    for (let at = start; at < Math.min(total, start + index.piece); at++) {
      if (!passes(marksOf(at))) continue;
      const text = `${index.ids[at]}\n${piece ? wordsOf(piece.cases[at - start], piece.prompts) : ""}`.toLowerCase();
      if (words.every(word => text.includes(word))) matches.push(at);
    }
    list(PAGE);
    byId("count").textContent = `Searching: ${matches.length.toLocaleString("en")} so far`;
  }
  byId("count").textContent = `${matches.length.toLocaleString("en")} of ${total.toLocaleString("en")} cases. `
    + "Each has a mark for every model, best first: ✓ right, ◐ partly, ✗ wrong, ? no grade.";
}

function list(upTo) {
  for (; listed < Math.min(upTo, matches.length); listed++) {
    const at = matches[listed];
    const marks = marksOf(at).map((own, model) => mark(own & STATE, index.models[model]));
    const line = element("span", { className: "note" }, element("span", {}, index.ids[at]), element("span", {}, marks));
    const button = element("button", { onclick: () => open(at, button) }, index.golds[at].slice(0, 120), line);
    byId("list").append(element("li", {}, button));
    if (!listed) open(at, button);
  }
  byId("more").hidden = listed >= matches.length;
}

async function open(at, button) {
  const mine = ++latestCase, search = latestSearch;
  document.querySelector("#list [aria-current]")?.removeAttribute("aria-current");
  button.setAttribute("aria-current", "true");
  const heading = element("h3", {}, `Case ${index.ids[at]}`);
  if (!index.hasText) {
    const lines = marksOf(at).map((own, model) => element("p", {}, mark(own & STATE, index.models[model]), " ", index.models[model]));
    return byId("case").replaceChildren(heading, ...lines);
  }
  const piece = await unpack(`piece-${board}-${Math.floor(at / index.piece)}`);
  if (mine !== latestCase || search !== latestSearch) return;
  const steps = piece.cases[at % index.piece];
  const shown = steps.map((step, number) => stepOf(step, piece.prompts, steps.length > 1 && number + 1));
  byId("case").replaceChildren(heading, element("div", { className: steps.length > 1 ? "timeline" : "" }, shown));
}

function storyIn(text) {
  if (!index.frame) return text;
  const [before, after] = index.frame, start = text.indexOf(before), end = after.trim() ? text.lastIndexOf(after) : text.length;
  return start < 0 || end <= start ? text : text.slice(start + before.length, end);
}

const folded = (title, text) => text && element("details", {}, element("summary", {}, title), element("pre", {}, text));
const spelt = (label, prompt) => prompt?.options?.[label] ? `${label}. ${prompt.options[label]}` : label;

function stepOf(step, prompts, number) {
  const first = prompts[step.answers[0].prompt] ?? {}, images = first.images ?? [];
  const name = step.name && step.name !== `${number}` ? `: ${step.name.replaceAll("_", " ")}` : "";
  return element("div", {},
    number && element("h4", {}, `Step ${number}${name}`, step.time && element("span", { className: "note" }, ` · ${step.time}`)) || null,
    first.text && element("p", { className: "story" }, storyIn(first.text)),
    element("div", { className: "pictures" }, images.map(image => element("img", { src: `data:image/jpeg;base64,${image}`, alt: "An image sent with the prompt" }))),
    first.sent > 0 && element("p", { className: "note" }, `Previews of ${images.length} of the ${first.sent} images sent.`),
    element("p", {}, element("b", {}, "Right answer: "), spelt(step.gold, first)),
    step.answers.map(answer => answerOf(answer, prompts[answer.prompt])));
}

function answerOf(answer, prompt) {
  const model = index.models[answer.model], { failure, thinned, state } = answer.details ?? {};
  const isMissing = ["failed", "ungraded"].includes(answer.outcome);
  const result = isMissing ? NO_GRADE : answer.score > 0.999 ? RIGHT : answer.score > 0 ? PARTLY : WRONG;
  const facts = [
    answer.outcome !== "answered" && answer.outcome.replace("_", " "),
    result === PARTLY && `score ${answer.score.toFixed(3)}`,
    failure && failure !== "unclassed" && failure,
    thinned && `${thinned.from} images thinned to ${thinned.to}`,
  ].filter(Boolean);
  const rulings = answer.rulings.map(([subject, verdict, reason, certain = true]) => element("li", {},
    `${subject}: `, element("b", {}, verdict.replace("_", " ") + (certain ? "" : " (unsure)")),
    (verdict !== "different" || !certain) && element("span", { className: "note" }, ` · ${reason}`)));
  const reasons = answer.rulings.map(([subject, , reason]) => `${subject}: ${reason}`).join("\n");
  const isListed = answer.rulings.length && [answer.answer].flat()[0] === answer.rulings[0][0];
  const logliks = answer.logliks?.map((total, at) => `${total.toFixed(3)} ${prompt.continuations[at]}`).join("\n");
  return element("div", { className: "answer" },
    element("h4", {}, mark(result, model), ` ${model} `, element("span", { className: "note" }, facts.join(" · "))),
    !isListed && answer.answer && element("p", { className: "story" }, spelt([answer.answer].flat().join("; "), prompt)),
    rulings.length > 0 && element(rulings.length > 1 ? "ol" : "ul", {}, rulings),
    folded("Raw reply", answer.reply), folded("Every reason", reasons), folded("Log-likelihoods", logliks), folded("Reasoning", answer.reasoning),
    folded("Patient state", state && JSON.stringify(state, null, 2)), folded("Exact prompt", prompt?.text));
}

async function load() {
  const chosen = byId("board").value, loaded = await unpack(`index-${chosen}`);
  if (chosen !== byId("board").value) return;
  [board, index] = [chosen, loaded];
  search();
}

let typing;
byId("board").onchange = load;
byId("filter").onchange = () => index && search();
byId("search").oninput = () => { clearTimeout(typing); typing = setTimeout(() => index && search(), 200); };
byId("more").onclick = () => list(listed + PAGE);
load();
