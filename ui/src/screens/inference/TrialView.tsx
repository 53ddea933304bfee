import type { Trial } from "../../api";
import { Badge, Callout } from "../../components";
import { scrollIntoView } from "../../components/scrollIntoView";
import { shortName, useLocalised, useSchemeNames, useText } from "../../i18n";
import { strings } from "../../shared/inference/strings";
import { FoundPage } from "../../shared/outlines/FoundRegions";
import { SideBySide } from "../../shared/selfCheck/SideBySide";
import { useOverview } from "../../state";

export function TrialView({ trial }: { trial: Trial }) {
  const text = useText(strings);
  const localised = useLocalised();
  const names = useSchemeNames();
  const { dimensions } = useOverview().scheme;
  const { verdict, tokens, problem, compared } = trial;
  const facts = [
    text.seconds(trial.seconds),
    tokens.prompt > 0 && text.tokens(tokens.prompt, tokens.completion),
    compared?.damage && text.damage(localised(compared.damage)),
    trial.ned !== null && `NED ${trial.ned.toFixed(3)}`,
    text.notStored,
  ];
  const found = [
    ...Object.entries(trial.attributes ?? {}).map((pair) => pair.join(" ")),
    ...dimensions.flatMap((dimension) =>
      verdict ? `${shortName(dimension)} ${verdict.dimension_scores[dimension.id]}` : [],
    ),
    ...(verdict?.error_tags.map(names.tag) ?? []),
  ];
  return (
    <section ref={scrollIntoView} className="call-trial">
      <p>
        <b>{trial.sample}</b> <span className="muted">{facts.filter(Boolean).join(" · ")}</span>
      </p>
      {problem && <Callout tone="bad">{localised(problem)}</Callout>}
      {trial.cut_off && <Callout tone="warn">{text.cutOff}</Callout>}
      {trial.warnings.length > 0 && (
        <Callout tone="warn">{trial.warnings.map(localised).join("\n")}</Callout>
      )}
      {found.length > 0 && (
        <p className="call-found">
          {found.map((each) => (
            <Badge key={each}>{each}</Badge>
          ))}
        </p>
      )}
      {compared?.summary && <p>{localised(compared.summary)}</p>}
      {compared && <SideBySide pictures={compared.pictures} />}
      {compared?.opinion?.correction && (
        <pre className="call-text mono" tabIndex={0}>
          {compared.opinion.correction}
        </pre>
      )}
      {verdict && <p>{localised(verdict.reason)}</p>}
      {trial.regions.length > 0 ? (
        <FoundPage sample={trial.sample} regions={trial.regions} text={trial.prediction ?? ""} />
      ) : (
        trial.prediction !== null && (
          <pre className="call-text mono" tabIndex={0}>
            {trial.prediction}
          </pre>
        )
      )}
      {trial.reply !== null && (
        <details open={problem !== null}>
          <summary>{text.reply}</summary>
          <pre className="call-text mono" tabIndex={0}>
            {trial.reply}
          </pre>
        </details>
      )}
      <details>
        <summary>{text.sent}</summary>
        <pre className="call-text mono" tabIndex={0}>
          {trial.sent}
        </pre>
      </details>
    </section>
  );
}
