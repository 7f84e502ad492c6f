/* The commands that drive the watcher. */
#include <inttypes.h>

#include "shell.h"

#include "common/output.h"
#include "interrupt.h"

enum {
    DEFAULT_WAIT_MS = 10000
};

static RTM_NOTIFY_FLAGS change_type_named(const char *word)
{
    if (word_is(word, "all"))
        return RTM_CHANGE_TYPE_ALL;
    if (word_is(word, "best"))
        return RTM_CHANGE_TYPE_BEST;
    return word_is(word, "forwarding") ? RTM_CHANGE_TYPE_FORWARDING : 0;
}

static bool parse_sole_prefix(struct shell *shell, struct prefix *prefix)
{
    size_t next = 1;
    return route_parse_prefix(&shell->words, &next, prefix, &shell->problem) &&
           shell_expect_end(shell, next);
}

static bool expect_watching(struct shell *shell)
{
    return shell->watcher.flags != 0 ||
           fail(&shell->problem, "nothing is watched; start with 'watch' or 'mark'");
}

bool command_watch(struct shell *shell)
{
    RTM_NOTIFY_FLAGS type = 0;
    RTM_NOTIFY_FLAGS scope = 0;

    for (size_t i = 1; i < shell->words.count; i++) {
        const char *word = shell->words.at[i];

        if (scope == 0 && word_is(word, "marked"))
            scope = RTM_NOTIFY_ONLY_MARKED_DESTS;
        else if (type == 0 && change_type_named(word) != 0)
            type = change_type_named(word);
        else
            return fail(&shell->problem,
                        "unexpected '%.60s'; usage: watch [all | best | forwarding] [marked]",
                        word);
    }

    const RTM_NOTIFY_FLAGS flags = (type != 0 ? type : RTM_CHANGE_TYPE_ALL) | scope;
    if (shell->watcher.flags != 0 && shell->watcher.flags != flags)
        message("watching afresh: marks are kept, pending changes are not");
    return watcher_start(&shell->watcher, flags, &shell->problem);
}

bool command_unwatch(struct shell *shell)
{
    if (!shell_expect_end(shell, 1))
        return false;
    watcher_stop(&shell->watcher);
    return true;
}

bool command_mark(struct shell *shell)
{
    struct watcher *watcher = &shell->watcher;
    struct prefix prefix;
    bool has_route = false;

    if (!parse_sole_prefix(shell, &prefix))
        return false;
    if (watcher->flags == 0 &&
        !watcher_start(watcher, RTM_CHANGE_TYPE_ALL | RTM_NOTIFY_ONLY_MARKED_DESTS,
                       &shell->problem))
        return false;
    if (!watcher_mark(watcher, &prefix, &has_route, &shell->problem))
        return false;
    if (!has_route)
        message("marked %s, which has no route yet", prefix_to_text(&prefix).text);
    if (!(watcher->flags & RTM_NOTIFY_ONLY_MARKED_DESTS) && watcher->marks.count == 1)
        message("every destination is watched; marks count only after 'watch marked'");
    return true;
}

bool command_unmark(struct shell *shell)
{
    struct prefix prefix;
    return parse_sole_prefix(shell, &prefix) &&
           watcher_unmark(&shell->watcher, &prefix, &shell->problem);
}

bool command_wait(struct shell *shell)
{
    uint32_t milliseconds = DEFAULT_WAIT_MS;
    bool called = false;

    if (shell->words.count > 1 &&
        !parse_milliseconds(shell->words.at[1], &milliseconds, &shell->problem))
        return false;
    if (!shell_expect_end(shell, 2) || !expect_watching(shell))
        return false;
    output_flush();
    if (!interrupt_wait(shell->watcher.called, milliseconds, &called, &shell->problem))
        return false;
    if (!called)
        return fail(&shell->problem, "no callback came within %" PRIu32 " ms", milliseconds);
    output_line("called back");
    return true;
}

bool command_changes(struct shell *shell)
{
    size_t count = 0;

    if (!shell_expect_end(shell, 1))
        return false;
    if (shell->watcher.flags == 0) {
        message("no changes, as nothing is watched; start with 'watch' or 'mark'");
        return true;
    }
    if (!watcher_take_changes(&shell->watcher, CHANGES_PRINT, &count, &shell->problem))
        return false;
    if (count == 0)
        message("no changes");
    return true;
}

bool command_ignore(struct shell *shell)
{
    struct prefix prefix;
    bool was_pending = false;
    size_t count = 0;

    if (shell->words.count == 1)
        return expect_watching(shell) &&
               watcher_take_changes(&shell->watcher, CHANGES_DISCARD, &count, &shell->problem);
    if (!parse_sole_prefix(shell, &prefix) || !expect_watching(shell) ||
        !watcher_ignore(&shell->watcher, &prefix, &was_pending, &shell->problem))
        return false;
    if (!was_pending)
        message("no change to %s was pending; a later one will be reported",
                prefix_to_text(&prefix).text);
    return true;
}
