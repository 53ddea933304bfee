import { useCommands } from "../../commands";
import { Segmented } from "../../components";
import { useText } from "../../i18n";
import { showReviewView, useNavigation } from "../../state";
import { strings } from "./strings";

const VIEWS = ["sample", "doubts", "sheet"] as const;
/** Each key leads to its view, and from there back to one sample. */
const KEYS = { doubts: ";", sheet: "Shift+g" };

export function ViewSwitch() {
  const { views } = useText(strings);
  const current = useNavigation((state) => state.reviewView);
  useCommands(
    (["doubts", "sheet"] as const).map((view) => ({
      id: `review.view.${view}`,
      group: views.label,
      title: views.show[view === current ? "sample" : view],
      keys: [KEYS[view]],
      run: () => showReviewView(view === current ? "sample" : view),
    })),
  );
  const options = VIEWS.map((value) => ({ value, label: views.names[value] }));
  return (
    <div className="view-switch">
      <Segmented label={views.label} value={current} options={options} onChange={showReviewView} />
    </div>
  );
}
