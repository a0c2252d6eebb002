"""Everything the app can be told to do: the one table behind keys, footer, palette and help.

A widget offers an action by defining `do_<name>`. Two actions may share a key; where both are
offered, the one nearer the focus wins, and then the one listed first. The footer keeps this order.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Action:
    name: str
    """Also its name under `[keys]` in config.toml."""
    keys: str
    summary: str
    hint: str = ""
    """Its word in the footer. Without one it appears only in the palette and the help."""
    is_minor: bool = False
    """In the footer only where the others leave room."""


MOVING = "Moving"

GROUPS: dict[str, tuple[Action, ...]] = {
    "Forms": (
        Action("save", "ctrl+s", "Save", "save"),
        Action("submit", "enter", "Confirm", "confirm"),
        Action("yes", "y", "Yes", "yes"),
        Action("no", "n,escape,ctrl+c", "No", "no"),
        Action("take_left", "<", "Keep the version on the left", "keep left"),
        Action("take_right", ">", "Keep the version on the right", "keep right"),
        Action("take_both", "b", "Keep both versions", "keep both"),
        Action("leave", "escape,ctrl+c,ctrl+q", "Cancel", "cancel"),
        Action("close", "escape,q,ctrl+c,ctrl+q", "Close", "close"),
    ),
    "Finding": (
        Action("show", "enter", "Show in Browse", "show"),
        Action("begin", "enter", "Do this step", "do it"),
        Action("filter", "/", "Filter by word prefix", "filter"),
        Action("clear", "escape", "Clear marks and filters", "clear"),
        Action("ranked", "ctrl+r", "Ranked search, as agents get it", "ranked"),
        Action("unranked", "ctrl+r", "Back to the prefix filter", "prefix"),
        Action("status", "f", "Filter by status", "status", is_minor=True),
        Action("tag", "#", "Filter by tag", "tag", is_minor=True),
        Action("author", "@", "Filter by author"),
        Action("sort", "o", "Sort", "sort", is_minor=True),
        Action("timeline", "t", "Timeline or categories", "timeline", is_minor=True),
        Action("related", "r", "Go to a related memory"),
    ),
    "Lint": (
        Action("supersede", "n", "The right one supersedes the left", "supersede"),
        Action("follow", "f", "Follow the rename", "follow"),
        Action("verify", "v", "Confirm that it still holds", "still true"),
        Action("detach", "c", "Cut the link to what is gone", "cut link"),
        Action("ignore", "x", "Dismiss this finding", "dismiss"),
        Action("reopen", "R", "Take the dismissal back", "reopen"),
    ),
    "History": (
        Action("revert", "enter,R", "Restore this revision", "restore"),
        Action("take_back", "U", "Undo this change, whoever made it", "undo this"),
    ),
    "Files": (
        Action("resolve", "enter", "Resolve this conflict", "resolve"),
        Action("release", "enter", "Release this file", "release"),
        Action("add_remote", "enter", "Add a git remote", "add remote"),
        Action("link", "a", "Link a file", "link"),
        Action("unlink", "d", "Unlink this file", "unlink"),
        Action("unfollow", "d", "Stop following this file", "unfollow"),
        Action("remove_remote", "d", "Remove the remote", "remove"),
        Action("sync_files", "r", "Sync the linked files now", "sync files"),
    ),
    "Agents": (
        Action("install", "enter,i", "Connect this agent", "connect"),
        Action("install_here", "P", "Connect it for this project only", "this project"),
        Action("uninstall", "d", "Disconnect this agent", "disconnect"),
        Action("try_prompt", "enter,/", "Type a prompt, to see what it recalls", "try a prompt"),
        Action("as_agent", "@", "Preview for one agent", "which agent"),
        Action("reset_text", "R", "Go back to the packaged text", "reset"),
    ),
    "Sessions": (
        Action("irrelevant", "x", "Not relevant here: keep it from this trigger", "not relevant"),
        Action("relevant", "x", "Let it come on this trigger again", "relevant after all"),
    ),
    "Instructions": (Action("remember", "a", "Make this rule a memory", "to memory"),),
    "Reminders": (
        Action("remind", "a", "Set a reminder", "add"),
        Action("accept", "enter", "Accept, or set again", "accept"),
        Action("dismiss", "d", "Dismiss", "dismiss"),
        Action("delete", "D", "Delete", "delete"),
        Action("predictions", "P", "Turn suggestions on or off", "suggestions"),
    ),
    "Memories": (
        Action("add", "a", "Add a memory", "add"),
        Action("approve", "a,A", "Approve", "approve"),
        Action("edit", "e", "Edit", "edit"),
        Action("editor", "E,ctrl+o", "Edit in $EDITOR"),
        Action("discard", "d", "Discard", "discard"),
        Action("archive", "d", "Archive", "archive"),
        Action("restore", "R", "Restore", "restore"),
        Action("undo", "u", "Undo your last step", "undo"),
        Action("merge", "M", "Merge with another", "merge"),
        Action("pin", "p", "Pin or unpin", "pin"),
        Action("mark", "space", "Mark, to act on several", "mark"),
        Action("mark_all", "ctrl+a", "Mark the whole list"),
        Action("category", "c", "Change the category", "category", is_minor=True),
        Action("move", "m", "Move to another scope", "move", is_minor=True),
        Action(
            "bulk_edit",
            "B",
            "Edit the marked or listed memories in $EDITOR",
            "bulk edit",
            is_minor=True,
        ),
        Action("share", "b", "Share into the project's block", "share", is_minor=True),
        Action("privacy", "v", "Change the privacy"),
        Action("helpful", "+,=", "Rate as helpful"),
        Action("unhelpful", "-", "Rate as unhelpful"),
        Action("revisions", "H", "Revisions, as diffs", "revisions"),
        Action("copy", "y", "Copy the text", "copy", is_minor=True),
        Action("forget", "D", "Forget for good", "forget", is_minor=True),
    ),
    "Health": (
        Action("fix_safe", "F", "Apply every safe fix", "fix safe"),
        Action("dream", "Z", "Dream: tidy up, with a preview", "dream"),
        Action("calibrate", "C", "Calibrate, with a preview", "calibrate"),
        Action("regroup", "o", "Group by kind or by category", "group"),
        Action("show_dismissed", "X", "Show or hide dismissed findings"),
        Action("recheck", "r", "Check again", "recheck"),
    ),
    "Anywhere": (
        Action("scope", "s", "Switch scope", "scope"),
        Action("sync", "S", "Sync with the remote", "sync remote"),
        Action("import", "I", "Import memories"),
        Action("graph", "O", "Open the graph in a browser"),
        Action("download_model", "", "Download the search model"),
        Action("download_judge", "", "Download lint's judge, which finds more contradictions"),
        Action("theme", "ctrl+t", "Change the theme"),
        Action("remap", "", "Change a key"),
        Action("stop", "ctrl+x", "Stop the work in progress", "stop"),
        Action("palette", "ctrl+p,:", "Command palette", "commands", is_minor=True),
        Action("help", "?,f1", "Keys"),
        Action("suspend", "ctrl+z", "Suspend to the shell"),
        Action("quit", "q,ctrl+q,ctrl+c", "Quit"),
    ),
    "Views": (
        Action("browse", "1", "Browse"),
        Action("inbox", "2", "Inbox"),
        Action("lint", "3", "Lint"),
        Action("history", "4", "History"),
        Action("dashboard", "5", "Dashboard"),
        Action("files", "6", "Files"),
        Action("agents", "7", "Agents"),
        Action("reminders", "8", "Reminders"),
        Action("sessions", "9", "Sessions"),
        Action("instructions", "0", "Instructions"),
        Action("next_view", "]", "Next view"),
        Action("previous_view", "[", "Previous view"),
    ),
    MOVING: (
        Action("down", "j,down", "Down"),
        Action("up", "k,up", "Up"),
        Action("left", "h,left", "Left"),
        Action("right", "l,right", "Right"),
        Action("top", "g,home", "Top"),
        Action("bottom", "G,end", "Bottom"),
        Action("page_down", "pagedown,ctrl+d", "Page down"),
        Action("page_up", "pageup,ctrl+u", "Page up"),
        Action("open", "enter", "Open"),
        Action("next_pane", "tab", "Next pane"),
        Action("previous_pane", "shift+tab", "Previous pane"),
        Action("zoom", "z", "Fill the screen with this pane"),
        Action("back", "escape", "Back"),
    ),
}

ACTIONS = {action.name: action for group in GROUPS.values() for action in group}
