// The token of this tab's workspace lives in sessionStorage, which outlasts a reload and is in no address.
const KEY = "shrinkdash";

function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY));
  } catch {
    return null; // a browser may be set to refuse storage, and the page still waits for this script's word
  }
}
const store = (record) => sessionStorage.setItem(KEY, JSON.stringify(record));

export default function ({ data, setTriggerValue }) {
  const earlier = stored();
  if (earlier && earlier.token !== data.token && earlier.token !== data.answered) {
    // A duplicated tab inherits the storage of one that is still open, and must get a workspace of its own.
    const copy = earlier.open && !window.shrinkdashOpen && !document.wasDiscarded;
    setTriggerValue("earlier", { token: earlier.token, hadWork: earlier.hasWork, copy });
    return;
  }
  if (data.isAwaited) setTriggerValue("earlier", { token: null });
  store({ token: data.token, hasWork: data.hasWork, open: true });
  if (!window.shrinkdashOpen) {
    window.shrinkdashOpen = true;
    window.addEventListener("pagehide", () => store({ ...stored(), open: false }));
  }
}
