const KEPT_AT_THE_END = 9;

/** A name that is cut in its middle where it does not fit, since long ids often differ only at the end. */
export function CutInTheMiddle({ text }: { text: string }) {
  const characters = [...text];
  if (characters.length < 2 * KEPT_AT_THE_END) return <span className="truncate">{text}</span>;
  return (
    <span className="cut-in-the-middle">
      <span className="truncate">{characters.slice(0, -KEPT_AT_THE_END).join("")}</span>
      <span>{characters.slice(-KEPT_AT_THE_END).join("")}</span>
    </span>
  );
}
