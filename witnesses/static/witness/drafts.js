// What is typed or ticked but not yet on the server, kept in this tab for a reload. It lasts only as
// long as its screen, so that the next person at the device finds nothing.

const form = () => document.querySelector("form[data-draft]");
const nameOf = (field) => (field.type === "checkbox" ? `${field.name} ${field.value}` : field.name);
const stateOf = (field) => (field.type === "checkbox" ? "checked" : "value");

function read() {
  const draft = JSON.parse(sessionStorage.getItem("draft"));
  return draft && draft.screen === form()?.dataset.draft ? draft.fields : {};
}

function write(fields) {
  if (!Object.keys(fields).length) return sessionStorage.removeItem("draft");
  sessionStorage.setItem("draft", JSON.stringify({ screen: form().dataset.draft, fields }));
}

export function noteDraft(field) {
  if (field.form && field.form === form()) write({ ...read(), [nameOf(field)]: field[stateOf(field)] });
}

export function dropDraft(...fields) {
  const kept = read();
  for (const field of fields) delete kept[nameOf(field)];
  write(kept);
}

// Returns the fields that it filled in.
export function restoreDraft() {
  const kept = read();
  write(kept);
  const fields = [...(form()?.elements ?? [])].filter((field) => nameOf(field) in kept);
  for (const field of fields) {
    field[stateOf(field)] = kept[nameOf(field)];
    field.closest("details")?.setAttribute("open", "");
  }
  return fields;
}
