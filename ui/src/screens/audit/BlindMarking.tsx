import { useQuery } from "@tanstack/react-query";
import { ArrowLeft, CircleCheck } from "lucide-react";
import { useCommands } from "../../commands";
import { Button, Empty, Failure, Loading } from "../../components";
import { Split } from "../../components/Split";
import { useText } from "../../i18n";
import { PlacedImage } from "../../shared/places/PlacedImage";
import { useWhereabouts } from "../../shared/queue/presence";
import { openAudit } from "../../state";
import { BlindTexts } from "./BlindTexts";
import { MarkForm } from "./MarkForm";
import { nextItemQuery } from "./nextItem";
import { RevealedVerdicts } from "./RevealedVerdicts";
import { strings } from "./strings";

const leave = () => openAudit("results");

export function BlindMarking() {
  const text = useText(strings);
  const { data: item, error, refetch } = useQuery(nextItemQuery);
  useWhereabouts("audit", item?.sample ?? null);
  useCommands([
    { id: "audit.leave", group: text.title, title: text.results, keys: ["Escape"], run: leave },
  ]);
  if (error) return <Failure error={error} onRetry={refetch} />;
  if (item === undefined) return <Loading />;
  if (item === null) {
    return (
      <div className="blind-done">
        <Empty icon={CircleCheck} title={text.allAnswered} hint={text.allAnsweredHint}>
          <Button variant="primary" onClick={leave}>
            {text.results}
          </Button>
        </Empty>
        <RevealedVerdicts current={null} />
      </div>
    );
  }
  return (
    <div className="review blind" data-item={item.key}>
      <div className="toolbar">
        <Button small variant="ghost" icon={ArrowLeft} onClick={leave}>
          {text.results}
        </Button>
        <h2 className="truncate">{item.sample}</h2>
        <span className="muted truncate spacer">{text.blindHint}</span>
        <span role="status">{text.waiting(item.waiting)}</span>
      </div>
      <div className="with-aside">
        <section>
          <Split name="blind" vertical firstPercent={50} minSizes={[120, 120]}>
            <PlacedImage sample={{ id: item.sample, image: item.image }} text={item.label ?? ""} />
            <BlindTexts key={item.key} item={item} />
          </Split>
        </section>
        <aside className="stack">
          <MarkForm item={item} />
          <RevealedVerdicts current={item.sample} />
        </aside>
      </div>
    </div>
  );
}
