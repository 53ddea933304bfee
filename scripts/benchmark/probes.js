// Runs in the window's page, and times what it shows and asks for. window.py reads `probes`.

/** The next sample's panes are in the page too, unseen. */
const find = (css) => document.querySelector(`${css}:not(.pane-buffer-back *)`);
const nextFrame = () => new Promise(requestAnimationFrame);

/** Called within a frame's callbacks, it resolves once that frame has been laid out and painted. */
function afterPaint() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((painted) => {
    port1.onmessage = painted;
    port2.postMessage(null);
  });
}

/** The sample on screen, once its label, its image and the open runs' diffs are all there. */
function wholeSample() {
  const image = find(".image-frame img");
  const awaitsDiff = find(".runs-pane [aria-busy=true]");
  const isWhole = find(".cm-line") && image?.complete && image.naturalWidth > 0 && !awaitsDiff;
  return isWhole ? find(".workbench").dataset.sample : undefined;
}

async function paintOfSampleOtherThan(before) {
  do await nextFrame();
  while ([undefined, before].includes(wholeSample()));
  await afterPaint();
}

const moves = [];
addEventListener(
  "keydown",
  ({ key }) => {
    if (!"jk".includes(key)) return;
    const pressed = performance.now();
    const painted = paintOfSampleOtherThan(find(".workbench").dataset.sample);
    moves.push(painted.then(() => performance.now() - pressed));
  },
  true,
);

// The page's calls to core are fetches.
let watchCall = () => {};
const plainFetch = fetch;
window.fetch = (address, options) => {
  const reply = plainFetch(address, options);
  if (typeof options?.body === "string") watchCall(JSON.parse(options.body).operation, reply);
  return reply;
};

/** From the sending of the next save to the arrival of the scores that were asked for after it was stored. */
function timeNextSave() {
  return new Promise((resolve, reject) => {
    let sent;
    let isStored = false;
    watchCall = async (operation, reply) => {
      if (operation === "save_label") {
        sent ??= performance.now();
        isStored = (await reply).headers.get("Tauri-Response") === "ok";
        if (!isStored) reject(new Error("the save failed"));
      } else if (operation === "scores" && isStored) {
        await (await reply).clone().json();
        resolve(performance.now() - sent);
      }
    };
  });
}

let save;

window.probes = {
  firstPaint: paintOfSampleOtherThan().then(Date.now),
  takeMoves: () => Promise.all(moves.splice(0)),
  expectSave: () => void (save = timeNextSave()),
  takeSave: () => save,
  call: (operation, request) => window.__TAURI_INTERNALS__.invoke("call", { operation, request }),
};
