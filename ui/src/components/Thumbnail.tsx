import { ImageOff } from "lucide-react";
import { useState } from "react";
import { imageUrl, useOperation } from "../api";
import type { Row } from "../api";
import { common, useText } from "../i18n";

export function Thumbnail({ row }: { row: Row }) {
  const words = useText(common);
  const source = imageUrl(row.id, row.image_version, true);
  const [failed, setFailed] = useState<string | null>(null);
  if (failed !== source)
    return <img src={source} alt="" draggable={false} onError={() => setFailed(source)} />;
  return (
    <span className="row muted">
      <ImageOff size={15} aria-hidden />
      {words.noImage}
    </span>
  );
}

/** A sample's picture in a frame of fixed size, so that nothing moves as it loads. */
export function SampleThumbnail({ id }: { id: string }) {
  const row = useOperation("rows", { ids: [id], run: null }).data?.[0];
  return <span className="thumbnail">{row && <Thumbnail row={row} />}</span>;
}
