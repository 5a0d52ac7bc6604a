// The reader's place: the step, and the answers so far. A page that frames this one keeps it.

const answerFields = () => [...byId("answers").children];

/** Until the framing page has given the place, this one's is only the default. */
let isPlaced = false;

function tellPlace() {
  const answers = answerFields().map((each) => (each.matches("input") ? each.value : each.getAttribute("aria-pressed")));
  const place = { step: view.count, isExercise: view.isExercise, answers };
  if (isPlaced) window.parent.postMessage({ place, height: document.body.scrollHeight }, "*");
}

function restorePlace({ step = 0, isExercise = data.blank, answers = [] }) {
  if (answers.length && data.exercise) setMode(true);
  answerFields().forEach((each, at) => {
    if (each.matches("input")) each.value = answers[at] ?? "";
    else each.setAttribute("aria-pressed", answers[at] === "true");
  });
  setMode(Boolean(isExercise && data.exercise));
  isPlaced = true;
  jump(Number.parseInt(step, 10) || 0);
}

addEventListener("message", ({ source, data: sent }) => source === window.parent && sent?.place && restorePlace(sent.place));
for (const kind of ["input", "click"]) document.addEventListener(kind, tellPlace);
