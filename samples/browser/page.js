// The page. The database is in a worker, since only there can SQLite write to the browser's files.

const worker = new Worker("worker.js", { type: "module" });
const query = /** @type {HTMLInputElement} */ (document.getElementById("query"));
const form = /** @type {HTMLFormElement} */ (document.getElementById("add"));
const statusLine = /** @type {HTMLElement} */ (document.getElementById("status"));
const results = /** @type {HTMLElement} */ (document.getElementById("results"));

/** @param {import("./worker.js").Request["note"]} [note] */
function ask(note) {
  worker.postMessage({ query: query.value, note });
}

/** @param {import("./worker.js").Result} result */
function itemOf({ title, snippet }) {
  const item = document.createElement("li");
  item.appendChild(document.createElement("h2")).textContent = title;
  // The style 'html' has escaped the note's own markup.
  item.appendChild(document.createElement("p")).innerHTML = snippet;
  return item;
}

worker.onmessage = (/** @type {MessageEvent<import("./worker.js").Answer>} */ { data }) => {
  statusLine.textContent = data.status;
  results.replaceChildren(...data.results.map(itemOf));
};
query.oninput = () => ask();
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const fields = new FormData(form);
  ask({ title: String(fields.get("title")), body: String(fields.get("body")) });
  form.reset();
});
ask();
