import { useText } from "../../i18n";
import { strings } from "./strings";

/** `pictures` are the addresses of the original and of the rendering. */
export function SideBySide({ pictures, stacked }: { pictures: string[]; stacked?: boolean }) {
  const text = useText(strings);
  return (
    <div className="side-by-side" data-stacked={stacked}>
      {[text.original, text.rendering].map((caption, index) => (
        <figure key={caption}>
          <figcaption className="muted">{caption}</figcaption>
          <img src={pictures[index]} alt={caption} />
        </figure>
      ))}
    </div>
  );
}
