// Which of the page's keys a key press means, on any keyboard layout.

// What the key types comes first, so that Dvorak's "u" is "u". Where that is no Latin letter or
// digit, as on a Russian keyboard or AZERTY's top row, the key's place decides.
export function meaningOf(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return null;
  const typed = event.key.normalize("NFKC").toLowerCase().replace("؟", "?");
  if (/^[a-z0-9?]$/.test(typed)) return typed;
  const digit = /^Digit(\d)$/.exec(event.code)?.[1];
  if (digit) return event.shiftKey ? null : digit;
  // The number pad's keys type digits too, unless Num Lock is off: then they scroll.
  if (/^\p{Nd}$/u.test(typed)) return /^Numpad(\d)$/.exec(event.code)?.[1] ?? null;
  if (/^[ -~]$/.test(typed)) return null;
  if (event.code === "Slash" && event.shiftKey) return "?";
  return /^Key([A-Z])$/.exec(event.code)?.[1].toLowerCase() ?? null;
}
