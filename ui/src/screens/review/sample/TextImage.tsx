import type { ComponentProps } from "react";
import type { SampleView } from "../../../api";
import { storedText, useDraft, type TextField } from "../../../shared/editor";
import { PlacedImage } from "../../../shared/places/PlacedImage";

type TextImageProps = Omit<ComponentProps<typeof PlacedImage>, "text"> & { sample: SampleView };

/** A sample's image, with the places of its label or of a region's content as typed so far. */
export function TextImage(props: TextImageProps) {
  const { sample, region } = props;
  const field: TextField = { sample: sample.id, name: "label", region };
  const [, { text }] = useDraft(field, storedText(sample, field), sample);
  return <PlacedImage {...props} text={text ?? ""} />;
}
