import { useEffect, useState } from "react";
import type { ImageInfo } from "../../api";
import { isServed } from "../../platform";

/** A server scales an image down to this many pixels on its shorter side. */
const SENT_SIDE = 1400;
/** The original is loaded once a pixel that was sent covers more than this many of the screen's. */
const MOST_ENLARGED = 1.25;
/** A person who only passes through a sample does not need it. */
const DELAY_MS = 600;

/**
 * The address to show an image from. A server sends a lighter copy, and the original takes its
 * place when the person looks closely.
 */
export function useSource(url: string, { width, height }: ImageInfo, scale: number): string {
  const original = `${url}&original`;
  const [loaded, setLoaded] = useState<string | null>(null);
  const sentScale = Math.min(1, SENT_SIDE / Math.min(width, height));
  const isClose = isServed && scale * devicePixelRatio > MOST_ENLARGED * sentScale;
  useEffect(() => {
    if (!isClose) return;
    const image = new Image();
    image.onload = () => setLoaded(original);
    const timer = setTimeout(() => (image.src = original), DELAY_MS);
    return () => {
      clearTimeout(timer);
      image.onload = null;
      image.removeAttribute("src");
    };
  }, [isClose, original]);
  return loaded === original ? original : url;
}
