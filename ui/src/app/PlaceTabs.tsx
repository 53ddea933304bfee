import { ChevronRight } from "lucide-react";
import { Fragment, type MouseEvent } from "react";
import { useCommands } from "../commands";
import { Tooltip } from "../components";
import { useText } from "../i18n";
import { isServed } from "../platform";
import {
  PLACE_NAMES,
  placeOf,
  requireSaved,
  screenFor,
  screensOf,
  showScreen,
  toastError,
  useHasJudge,
  useNavigation,
  useShownRunCount,
} from "../state";
import type { Place, Screen } from "../state";
import { strings } from "./strings";

/** The keys that lead from one sample to a sheet, and back. */
const SHEET_KEYS = { doubts: ";", sheet: "Shift+g" } as const;
const SCREEN_KEYS: Partial<Record<Screen, string>> = { ...SHEET_KEYS, engine: "Mod+e" };
/** A browser keeps Ctrl with these keys for its own tabs. */
const STEP_MODIFIER = isServed ? "Alt" : "Mod";

const shownPlaces = () => PLACE_NAMES.filter((place) => screensOf(place).length > 0);
const placeKey = (place: Place) => `Mod+${PLACE_NAMES.indexOf(place) + 1}`;

// Leaving a screen closes its editor, so what was typed there must be stored first.
const go = (choose: () => Screen) =>
  void requireSaved().then(() => showScreen(choose()), toastError);

/** A tab that kept the focus after a click would take the Space and Enter that are meant for its screen. */
function releaseFocus({ detail: clicks, target }: MouseEvent): void {
  if (clicks > 0 && target instanceof HTMLElement) target.blur();
}

function useGoingCommands(current: Screen, siblings: Screen[]): void {
  const text = useText(strings);
  const group = text.goTo;
  const step = (by: number) => () =>
    go(() => siblings.at((siblings.indexOf(current) + by) % siblings.length) ?? current);
  useCommands([
    ...shownPlaces().map((place) => ({
      id: `place.${place}`,
      group,
      title: text.places[place],
      keys: [placeKey(place)],
      whileTyping: true,
      palette: false,
      run: () => go(() => screenFor(place)),
    })),
    ...PLACE_NAMES.flatMap(screensOf).map((screen) => ({
      id: `go.${screen}`,
      group,
      title: `${text.screens[screen]} · ${text.places[placeOf(screen)]}`,
      keys: screen === "engine" ? ["Mod+e"] : undefined,
      whileTyping: true,
      run: () => go(() => screen),
    })),
    ...(["nextScreen", "previousScreen"] as const).map((id, index) => ({
      id,
      group,
      title: text[id],
      keys: [index === 0 ? `${STEP_MODIFIER}+PageDown` : `${STEP_MODIFIER}+PageUp`],
      whileTyping: true,
      palette: false,
      run: step(index === 0 ? 1 : -1),
    })),
    ...(["doubts", "sheet"] as const).map((sheet) => ({
      id: `review.view.${sheet}`,
      group,
      title: text.showView[sheet === current ? "review" : sheet],
      keys: [SHEET_KEYS[sheet]],
      enabled: ["overview", "review"].includes(placeOf(current)),
      palette: false,
      // It does not wait for a save, so that the next key already reaches the sheet.
      run: () => showScreen(sheet === current ? "review" : sheet),
    })),
  ]);
}

/** The five places, and the screens of the current one. Release's screens are steps, in order. */
export function PlaceTabs() {
  const text = useText(strings);
  const current = useNavigation((navigation) => navigation.screen);
  const place = placeOf(current);
  const hasJudge = useHasJudge();
  const isOfUse: Partial<Record<Screen, boolean>> = {
    audit: hasJudge,
    judges: useShownRunCount() > 0,
  };
  const screens = screensOf(place).filter(
    (screen) => screen === current || (isOfUse[screen] ?? true),
  );
  const areSteps = place === "release";
  useGoingCommands(current, screens);
  return (
    <>
      <nav className="place-tabs" aria-label={text.goTo} onClick={releaseFocus}>
        {shownPlaces().map((each) => (
          <Tooltip key={each} content={text.places[each]} keys={placeKey(each)}>
            <button
              type="button"
              data-place={each}
              aria-current={each === place || undefined}
              onClick={() => go(() => screenFor(each))}
            >
              {text.places[each]}
            </button>
          </Tooltip>
        ))}
      </nav>
      <nav className="screen-tabs" aria-label={text.places[place]} onClick={releaseFocus}>
        {screens.map((screen, index) => (
          <Fragment key={screen}>
            {areSteps && index > 0 && <ChevronRight size={13} className="muted" aria-hidden />}
            <Tooltip content={text.screenHints[screen]} keys={SCREEN_KEYS[screen]}>
              <button
                type="button"
                data-tab={screen}
                data-step={areSteps ? index + 1 : undefined}
                aria-current={screen === current ? "page" : undefined}
                onClick={() => go(() => screen)}
              >
                {text.screens[screen]}
              </button>
            </Tooltip>
          </Fragment>
        ))}
      </nav>
    </>
  );
}
