import { useCallback } from "react";
import type { Localised } from "../api/bindings";
import { currentLocale, useLocale } from "../state";

export type Locale = keyof Localised;
export type Strings<Text> = Record<Locale, Text>;

/** Declares a folder's strings. The Chinese must have exactly the keys and arguments of the English. */
export function defineStrings<Text>(strings: { en: Text; zh: NoInfer<Text> }): Strings<Text> {
  return strings;
}

export function useText<Text>(strings: Strings<Text>): Text {
  return strings[useLocale()];
}

/** `useText` for code outside a component. It takes a `Localised` too. */
export function currentText<Text>(strings: Strings<Text>): Text {
  return strings[currentLocale()];
}

export function useLocalised(): (message: Localised) => string {
  const locale = useLocale();
  return useCallback((message) => message[locale], [locale]);
}
