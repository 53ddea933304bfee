import { LocateFixed, ScanText } from "lucide-react";
import { useLayout } from "../../state";
import type { ViewportControl } from "../image/useViewport";
import { CommandButton } from "../keymap/CommandButton";
import { useReviewCommands } from "../keymap/keys";

export const useFollowingSwitch = () => useLayout("review.following", true);
export const useUnlabelledSwitch = () => useLayout("review.unlabelled", false);

/** The buttons and keys that switch following, and the marking of text that the label lacks. */
export function Switches({ viewport }: { viewport: ViewportControl }) {
  const [isFollowing, setFollowing] = useFollowingSwitch();
  const [showsUnlabelled, showUnlabelled] = useUnlabelledSwitch();
  const follow = () => setFollowing(!isFollowing);
  function unlabelled() {
    // That text may be anywhere on the image.
    if (!showsUnlabelled) viewport.showWhole();
    showUnlabelled(!showsUnlabelled);
  }
  useReviewCommands("image", { follow, unlabelled });

  return (
    <>
      <CommandButton
        command="follow"
        icon={LocateFixed}
        aria-pressed={isFollowing}
        onClick={follow}
      />
      <CommandButton
        command="unlabelled"
        icon={ScanText}
        aria-pressed={showsUnlabelled}
        onClick={unlabelled}
      />
    </>
  );
}
