// Has the browser save a file that is ready, once.
export default function ({ data, setTriggerValue }) {
  const delivered = (window.shrinkdashDelivered ??= new Set());
  if (!delivered.has(data.address)) {
    delivered.add(data.address);
    // Every page's address is one step below the dashboard's, as the file's is.
    Object.assign(document.createElement("a"), { href: `.${data.address}`, download: data.name }).click();
  }
  setTriggerValue("taken", true);
}
