import { call, useOperation, type CharacterCount, type Filter } from "../../../api";
import { Dialog, Failure, Loading } from "../../../components";
import { formatCount, useText } from "../../../i18n";
import { VisibleText } from "../../../shared/editor";
import { openReview, toastError } from "../../../state";
import { strings } from "./strings";

const codeOf = (character: string) =>
  `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;

/** A combining mark is drawn on a dotted circle, as dictionaries do. */
const drawn = (character: string) =>
  character === "\n" ? "↵" : /\p{M}/u.test(character) ? `◌${character}` : character;

function Character({ found, filter }: { found: CharacterCount; filter: Filter }) {
  const text = useText(strings);
  const { character, count, labels } = found;
  async function open() {
    const ids = await call("samples_with_character", { character, filter });
    openReview({ queue: "all", filter: { ids } });
  }
  return (
    <button
      type="button"
      className="character"
      title={text.characterCount(count, labels)}
      onClick={() => void open().catch(toastError)}
    >
      <b>
        <VisibleText text={drawn(character)} whiteSpace />
      </b>
      <span className="muted">{codeOf(character)}</span>
      <span>{formatCount(count)}</span>
    </button>
  );
}

/** The labels' characters, the rarest first. Each opens the samples that have it. */
export function CharactersDialog({ filter, onClose }: { filter: Filter; onClose: () => void }) {
  const text = useText(strings);
  const { data, error, refetch } = useOperation("characters", filter);
  return (
    <Dialog wide title={text.characters} onClose={onClose}>
      {!data && (error ? <Failure error={error} onRetry={refetch} /> : <Loading />)}
      {data && <p className="muted">{text.charactersHint(data.length)}</p>}
      <div className="characters">
        {data?.map((found) => (
          <Character key={found.character} found={found} filter={filter} />
        ))}
      </div>
    </Dialog>
  );
}
