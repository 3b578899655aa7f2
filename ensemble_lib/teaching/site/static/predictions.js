// After a Predict, hide the rest of the lesson until the reader guesses or skips.
// Hiding the result alone would not do, as the prose that follows gives it away.
const PREDICTION_FORM = `
  <label>Your guess <input autocomplete="off" required></label>
  <button class="button primary">Commit</button>
  <button class="button skip" type="button">Skip</button>
  <small>The lesson goes on from here. Only browsing?
    <button class="plain all" type="button">Show the whole lesson</button></small>
  <p tabindex="-1"><span></span> <button class="plain again" type="button">Hide the result</button></p>`;

// A browser may refuse storage. Guesses then last as long as the page does.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

// Skip, for this visit only, each open prediction that comes before a place in the page.
const skippers = new Map();
function skipTo(place) {
  for (const [form, skip] of skippers) {
    const isBefore = form.compareDocumentPosition(place) & Node.DOCUMENT_POSITION_FOLLOWING;
    if (isBefore && !form.matches(".made")) skip();
  }
}

for (const question of document.querySelectorAll(".predict")) {
  const following = [];
  for (let tag = question; (tag = tag.nextElementSibling); ) following.push(tag);
  const start = following.findIndex((tag) => tag.matches(".cell"));
  if (start < 0) continue;

  const form = Object.assign(document.createElement("form"), { innerHTML: PREDICTION_FORM });
  const result = document.createElement("div");
  const box = Object.assign(document.createElement("div"), { className: "prediction" });
  form.className = "guess";
  question.before(box, result);
  box.append(question, ...following.slice(0, start), form);
  result.append(...following.slice(start));

  const key = `guess ${location.pathname} ${question.textContent}`;
  const input = form.querySelector("input");
  // A guess is text, "" after a skip, or null while the result is hidden.
  const show = (guess) => {
    form.classList.toggle("made", guess !== null);
    result.classList.toggle("withheld", guess === null);
    form.querySelector("span").textContent = guess ? `Your guess: ${guess}` : "You skipped this one.";
  };
  const settle = (guess) => {
    withStorage((storage) => (guess === null ? storage.removeItem(key) : storage.setItem(key, guess)));
    show(guess);
    (guess === null ? input : form.querySelector("p")).focus();
  };
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    settle(input.value.trim());
  });
  form.querySelector(".skip").addEventListener("click", () => settle(""));
  form.querySelector(".again").addEventListener("click", () => settle(null));
  form.querySelector(".all").addEventListener("click", () => {
    skipTo(document.querySelector("footer"));
    form.querySelector("p").focus();
  });
  skippers.set(form, () => show(""));
  show(withStorage((storage) => storage.getItem(key)));
}

// A link to a section opens the lesson as far as that section.
function followLink() {
  const section = document.querySelector(`article [id="${CSS.escape(location.hash.slice(1))}"]`);
  if (!section) return;
  skipTo(section);
  section.scrollIntoView();
}
addEventListener("hashchange", followLink);
followLink();

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("article details:not([open])");
  const unfold = (open) => folded.forEach((details) => (details.open = open));
  unfold(true);
  addEventListener("afterprint", () => unfold(false), { once: true });
});
