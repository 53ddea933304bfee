import type { ReactNode } from "react";
import type { Preview } from "../../api";

/**
 * A preview with its caption. `children` are SVG shapes over it, in pixels of the full-size
 * picture.
 */
export function Picture({
  preview: { url, width, height },
  caption,
  children,
}: {
  preview: Preview;
  caption: string;
  children?: ReactNode;
}) {
  return (
    <figure className="training-picture">
      <div>
        <img src={url} alt={caption} />
        {children && (
          <svg viewBox={`0 0 ${width} ${height}`} aria-hidden>
            {children}
          </svg>
        )}
      </div>
      <figcaption className="muted">{caption}</figcaption>
    </figure>
  );
}
