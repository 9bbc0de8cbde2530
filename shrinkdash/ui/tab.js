// The token of this tab's workspace lives in sessionStorage, which outlasts a reload and is in no address.
const KEY = "shrinkdash";

const stored = () => JSON.parse(sessionStorage.getItem(KEY));
const store = (record) => sessionStorage.setItem(KEY, JSON.stringify(record));

export default function ({ data, setTriggerValue }) {
  const earlier = stored();
  const isUnanswered = earlier && earlier.token !== data.token && earlier.token !== data.answered;
  document.body.dataset.hasWork = isUnanswered ? earlier.hasWork : data.hasWork; // for style.css
  if (isUnanswered) {
    // A duplicated tab inherits the storage of one that is still open, and must get a workspace of its own.
    const copy = earlier.open && !window.shrinkdashOpen && !document.wasDiscarded;
    setTriggerValue("earlier", { token: earlier.token, hadWork: earlier.hasWork, copy });
    return;
  }
  store({ token: data.token, hasWork: data.hasWork, open: true });
  if (!window.shrinkdashOpen) {
    window.shrinkdashOpen = true;
    window.addEventListener("pagehide", () => store({ ...stored(), open: false }));
  }
}
