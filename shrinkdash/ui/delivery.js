// Presses the hidden button of a file that is ready, once, as soon as Streamlit has drawn it.
export default function ({ data, setTriggerValue }) {
  const pressed = (window.shrinkdashDelivered ??= new Set());
  const timer = setInterval(() => {
    const button = document.querySelector(`.st-key-${data} button`);
    if (!button || button.disabled) return;
    clearInterval(timer);
    if (!pressed.has(data)) button.click();
    pressed.add(data);
    setTriggerValue("taken", true);
  }, 20);
  return () => clearInterval(timer);
}
