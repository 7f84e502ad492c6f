/* A list of dests, and the cursors that must be moved when a dest leaves its place. */
#include "rtm-run/rib/journal.h"

enum {
    SPARE_STEPS = 4096
};

void journal_init(struct journal *journal)
{
    *journal = (struct journal){0};
    TAILQ_INIT(&journal->dests);
}

void journal_add(struct journal *journal, struct dest *dest)
{
    struct cursor *cursor;

    dest->sequence = ++journal->last_sequence;
    journal->dest_count++;
    TAILQ_INSERT_TAIL(&journal->dests, dest, in_journal);
    LIST_FOREACH (cursor, &journal->cursors, link) {
        if (cursor->next)
            continue;
        cursor->next = dest;
        if (cursor->follower)
            task_wake(cursor->follower);
    }
}

void journal_remove(struct journal *journal, struct dest *dest)
{
    struct cursor *cursor;

    LIST_FOREACH (cursor, &journal->cursors, link) {
        if (cursor->next == dest)
            cursor->next = TAILQ_NEXT(dest, in_journal);
    }
    TAILQ_REMOVE(&journal->dests, dest, in_journal);
    journal->dest_count--;
}

void journal_note_change(struct journal *journal, struct dest *dest)
{
    if (journal->follower_count == 0)
        return;
    journal_remove(journal, dest);
    journal_add(journal, dest);
}

static bool is_before(const struct cursor *cursor, const struct dest *dest)
{
    return cursor->follower && !cursor->overtaken && cursor->next &&
           cursor->next->sequence <= dest->sequence;
}

bool journal_is_unread(const struct journal *journal, const struct dest *dest)
{
    const struct cursor *cursor;

    LIST_FOREACH (cursor, &journal->cursors, link) {
        if (is_before(cursor, dest))
            return true;
    }
    return false;
}

void journal_overtake(struct journal *journal, const struct dest *dest)
{
    struct cursor *cursor;

    LIST_FOREACH (cursor, &journal->cursors, link)
        cursor->overtaken |= is_before(cursor, dest);
}

void cursor_open(struct journal *journal, struct cursor *cursor, struct task *follower)
{
    *cursor = (struct cursor){.journal = journal,
                              .next = TAILQ_FIRST(&journal->dests),
                              .follower = follower,
                              .steps_left = journal->dest_count * UINT64_C(2) + SPARE_STEPS};
    LIST_INSERT_HEAD(&journal->cursors, cursor, link);
    journal->follower_count += follower != NULL;
}

void cursor_close(struct cursor *cursor)
{
    if (!cursor->journal)
        return;
    LIST_REMOVE(cursor, link);
    cursor->journal->follower_count -= cursor->follower != NULL;
    cursor->journal = NULL;
}

struct dest *cursor_next(struct cursor *cursor)
{
    struct dest *dest = cursor->follower || cursor->steps_left > 0 ? cursor->next : NULL;

    cursor->steps_left -= cursor->steps_left > 0;
    if (dest)
        cursor->next = TAILQ_NEXT(dest, in_journal);
    return dest;
}
