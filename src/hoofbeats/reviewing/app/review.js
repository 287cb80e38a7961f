"use strict";
// One item a screen. Text only ever enters the page as text nodes.
const byId = id => document.getElementById(id);
let item, answers, current, isBusy = false;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

const choiceQuestions = () => item.questions.filter(question => Object.keys(question.choices).length);
const isComplete = () => choiceQuestions().every(question => question.name in answers);
const keyOf = (choice, position) => /^\d$/.test(choice) ? choice : `${position + 1}`;

async function call(route, body) {
  if (isBusy) return;
  isBusy = true;
  try {
    const posting = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    const response = await fetch(route, posting);
    if (!response.ok) throw new Error(await response.text());
    show(await response.json());
    byId("problem").hidden = true;
  } catch (error) {
    byId("problem").textContent = body ? `Not saved. Your answers are still here: try again. (${error.message})` : error.message;
    byId("problem").hidden = false;
    byId("save").hidden = false;
  } finally {
    isBusy = false;
  }
}

function passage({ title, text, is_key, is_folded }) {
  return element("details", { className: `passage${is_key ? " key" : ""}`, open: !is_folded }, element("summary", {}, title), element("p", {}, text));
}

function questionBlock(question) {
  const legend = element("legend", {}, question.text), choices = Object.entries(question.choices);
  if (!choices.length) {
    const oninput = event => { answers[question.name] = event.target.value; };
    return element("fieldset", {}, legend, element("textarea", { rows: 2, ariaLabel: question.text, value: answers[question.name] ?? "", oninput }));
  }
  const position = choiceQuestions().indexOf(question);
  const buttons = choices.map(([value, text], at) => element("button", { value, onclick: () => choose(position, value) },
    value !== keyOf(value, at) && element("kbd", {}, keyOf(value, at)), ` ${text}`));
  const said = item.others?.map(marking => question.choices[marking.answers?.[question.name]]).filter(Boolean);
  const others = said?.length > 0 && element("p", { className: "others" }, `The raters said: ${said.join(" / ")}`);
  return element("fieldset", { className: `choices${choices.some(([, text]) => text.length > 16) ? " tall" : ""}` }, legend, others, buttons);
}

function show(screen) {
  item = screen.item;
  byId("rater").textContent = screen.rater;
  byId("progress").textContent = `${screen.done} of ${screen.total} done`;
  Object.assign(byId("bar"), { max: screen.total || 1, value: screen.done });
  byId("undo").disabled = !screen.canUndo;
  byId("item").hidden = !item;
  byId("finished").hidden = Boolean(item);
  byId("finished").textContent = screen.isAdjudicator ? "No disagreement is waiting. Reload later for new ones." : "All done, and all saved. Thank you.";
  if (!item) return;
  answers = { ...screen.earlier?.answers };
  current = 0;
  byId("borderline").checked = screen.earlier?.borderline ?? false;
  byId("comment").value = screen.earlier?.comment ?? "";
  const pictures = Array.from({ length: item.images }, (_, at) => `image/${item.id}/${at}`).map((src, at) =>
    element("a", { href: src, target: "_blank" }, element("img", { src, alt: `Image ${at + 1}`, loading: "lazy" })));
  const sides = ["A", "B"].map(side => item.passages.filter(one => one.side === side)).filter(own => own.length);
  const comments = (item.others ?? []).filter(marking => marking.comment).map(({ comment }) => ({ title: "A rater's comment", text: comment }));
  byId("material").replaceChildren(
    ...[...item.passages.filter(one => !one.side), ...comments].map(passage),
    ...(pictures.length ? [element("div", { className: "pictures" }, pictures)] : []),
    ...sides.map(own => element("div", { className: "side" }, own.map(passage))));
  byId("questions").replaceChildren(...item.questions.map(questionBlock));
  byId("save").hidden = item.questions.length === 1;
  document.activeElement?.blur();
  scrollTo(0, 0);
  refresh();
}

function refresh() {
  document.querySelectorAll("fieldset.choices").forEach((block, at) => {
    block.classList.toggle("current", at === current);
    for (const button of block.querySelectorAll("button")) button.ariaPressed = answers[choiceQuestions()[at].name] === button.value;
  });
  byId("save").disabled = !isComplete();
}

function moveTo(position) {
  current = Math.max(0, Math.min(position, choiceQuestions().length - 1));
  refresh();
  document.querySelector("fieldset.current").scrollIntoView({ block: "nearest" });
}

function choose(position, value) {
  if (isBusy) return;
  answers[choiceQuestions()[position].name] = value;
  moveTo(position + 1);
  if (item.questions.length === 1) save(answers);
}

function save(given) {
  const filled = Object.fromEntries(Object.entries(given).filter(([, answer]) => answer.trim()));
  call("label", { id: item.id, marking: { answers: filled, borderline: byId("borderline").checked, comment: byId("comment").value } });
}

byId("save").onclick = () => save(answers);
byId("skip").onclick = () => save({});
byId("undo").onclick = () => call("undo", {});
addEventListener("keydown", event => {
  if (event.repeat || event.altKey) return;
  const isTyping = event.target.tagName === "TEXTAREA", isChord = event.ctrlKey || event.metaKey;
  if (event.key === "Escape") return event.target.blur();
  if (event.key === "Enter" ? (isTyping && !isChord) || !item || !isComplete() : isTyping || isChord) return;
  const key = event.key.toLowerCase(), button = byId({ u: "undo", ...(item && { enter: "save", x: "skip", b: "borderline" }) }[key]);
  const choice = item && Object.keys(choiceQuestions()[current].choices).find((value, at) => keyOf(value, at) === key);
  const step = item && item.questions.length > 1 && { arrowup: -1, arrowdown: 1 }[key];
  if (button || choice || step) event.preventDefault();
  if (button) button.click();
  else if (choice) choose(current, choice);
  else if (step) moveTo(current + step);
});
call("screen");
