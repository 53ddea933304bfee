import { useQuery } from "@tanstack/react-query";
import { EyeOff, Scale, ShieldQuestion } from "lucide-react";
import { useState } from "react";
import { useOperation } from "../../api";
import type { BoardAudit } from "../../api";
import { useCommands } from "../../commands";
import { Button, Empty, Failure, Kbd, Loading, Select, IfAllowed } from "../../components";
import { common, judgeName, promptGroupName, useText } from "../../i18n";
import { openAudit, openReview, showScreen, useNavigation } from "../../state";
import { AgreementView, VerdictTable } from "./AgreementView";
import { BlindMarking } from "./BlindMarking";
import { CorrectedScores } from "./CorrectedScores";
import { DrawForm } from "./DrawForm";
import { SecondOpinions } from "./SecondOpinions";
import { nextItemQuery } from "./nextItem";
import { strings } from "./strings";

const titleOf = ({ prompt_group, judge }: BoardAudit) =>
  `${promptGroupName(prompt_group)} · ${judgeName(judge)}`;

function Agreement({ board }: { board: BoardAudit }) {
  const text = useText(strings);
  const words = useText(common);
  const [chosen, setChosen] = useState("");
  const runs = board.runs.filter(({ agreement }) => agreement.overall.count > 0);
  const shown = runs.find(({ run }) => run === chosen);
  if (runs.length === 0) return null;
  return (
    <section className="stack audit-part" data-part="agreement">
      <header className="row">
        <h2>{text.agreement}</h2>
        {runs.length > 1 && (
          <Select
            small
            label={words.run}
            value={shown?.run ?? ""}
            options={["", ...runs.map(({ run }) => run)].map((value) => ({
              value,
              label: value || text.everyRun,
            }))}
            onChange={setChosen}
          />
        )}
      </header>
      <AgreementView agreement={(shown ?? board).agreement} sides={[text.person, text.judge]}>
        {runs.length > 1 && (
          <VerdictTable
            title={words.run}
            rows={runs.map(({ run, agreement }) => [run, agreement.overall])}
          />
        )}
      </AgreementView>
    </section>
  );
}

function Results({ boards }: { boards: BoardAudit[] }) {
  const text = useText(strings);
  const [chosen, setChosen] = useState("");
  const board = boards.find((each) => titleOf(each) === chosen) ?? boards[0];
  // The boards count an answer as waiting until its image is finished.
  const waiting = useQuery(nextItemQuery).data?.waiting ?? 0;
  const mark = () => openAudit("marking");
  const doubt = () => openReview({ queue: "verdicts" });
  const group = text.title;
  useCommands([
    {
      id: "audit.mark",
      group,
      title: text.markBlind,
      keys: ["m"],
      enabled: waiting > 0,
      run: mark,
    },
    { id: "audit.doubtful", group, title: text.doubtful, keys: ["d"], run: doubt },
  ]);
  if (!board) {
    return (
      <Empty icon={Scale} title={text.noJudge} hint={text.noJudgeHint}>
        <Button onClick={() => showScreen("runs")}>{text.toRuns}</Button>
      </Empty>
    );
  }
  return (
    <div className="page audit-page">
      <div className="stack">
        <header className="row">
          <div className="spacer">
            <h1>{text.title}</h1>
            <p className="muted">{text.intro}</p>
          </div>
          <Button icon={ShieldQuestion} onClick={doubt}>
            {text.doubtful} <Kbd keys="d" />
          </Button>
          {waiting > 0 && (
            <Button variant="primary" icon={EyeOff} onClick={mark}>
              {text.markWaiting(waiting)}
            </Button>
          )}
        </header>
        <section key={titleOf(board)} className="stack audit-part">
          <header className="row">
            <h2>{text.corrected}</h2>
            {boards.length > 1 ? (
              <Select
                small
                label={text.board}
                value={titleOf(board)}
                options={boards.map(titleOf).map((value) => ({ value, label: value }))}
                onChange={setChosen}
              />
            ) : (
              <span className="muted truncate">{titleOf(board)}</span>
            )}
          </header>
          <CorrectedScores board={board} />
          <IfAllowed to="draw_audit">
            <DrawForm runs={board.runs} />
          </IfAllowed>
        </section>
        <Agreement board={board} />
        <SecondOpinions />
      </div>
    </div>
  );
}

function AuditResults() {
  const { data, error, refetch } = useOperation("audits", null);
  if (error) return <Failure error={error} onRetry={refetch} />;
  return data ? <Results boards={data} /> : <Loading />;
}

export function AuditScreen() {
  return useNavigation((state) => state.isMarkingBlind) ? <BlindMarking /> : <AuditResults />;
}
