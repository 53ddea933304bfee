import { Gavel } from "lucide-react";
import { useAsyncAction, write } from "../../api";
import { Button, Tooltip, IfAllowed } from "../../components";
import { useText } from "../../i18n";
import { toast, toastError, useIsDocumentScheme } from "../../state";
import { strings } from "./strings";

/** Has the built-in judge mark each of `runs`, stopping at the first that fails. */
export function RulesJudgeButton({ runs }: { runs: string[] }) {
  const text = useText(strings);
  const judging = useAsyncAction(async () => {
    for (const run of runs) {
      if ((await write("judge_by_rules", { run }).catch(toastError)) === undefined) return;
    }
    toast(text.judged(runs.join(", ")));
  });
  if (useIsDocumentScheme() || runs.length === 0) return null;
  return (
    <IfAllowed to="judge_by_rules">
      <Tooltip content={text.judgeByRulesHint}>
        <Button small icon={Gavel} disabled={judging.isPending} onClick={() => judging.run()}>
          {text.judgeByRules}
        </Button>
      </Tooltip>
    </IfAllowed>
  );
}
