/* A list of entries, and the cursors that must be moved when an entry leaves its place. */
#include "rtm-run/rib/journal.h"

enum {
    SPARE_STEPS = 4096
};

void journal_init(struct journal *journal)
{
    *journal = (struct journal){0};
    TAILQ_INIT(&journal->entries);
}

void journal_add(struct journal *journal, struct entry *entry)
{
    struct cursor *cursor;

    entry->sequence = ++journal->last_sequence;
    journal->entry_count++;
    TAILQ_INSERT_TAIL(&journal->entries, entry, in_journal);
    LIST_FOREACH (cursor, &journal->cursors, link) {
        if (cursor->next)
            continue;
        cursor->next = entry;
        if (cursor->follower)
            task_wake(cursor->follower);
    }
}

void journal_remove(struct journal *journal, struct entry *entry)
{
    struct cursor *cursor;

    LIST_FOREACH (cursor, &journal->cursors, link) {
        if (cursor->next == entry)
            cursor->next = TAILQ_NEXT(entry, in_journal);
    }
    TAILQ_REMOVE(&journal->entries, entry, in_journal);
    journal->entry_count--;
}

void journal_note_change(struct journal *journal, struct entry *entry)
{
    if (journal->follower_count == 0)
        return;
    journal_remove(journal, entry);
    journal_add(journal, entry);
}

static bool is_before(const struct cursor *cursor, const struct entry *entry)
{
    return cursor->follower && !cursor->overtaken && cursor->next &&
           cursor->next->sequence <= entry->sequence;
}

bool journal_is_unread(const struct journal *journal, const struct entry *entry)
{
    const struct cursor *cursor;

    LIST_FOREACH (cursor, &journal->cursors, link) {
        if (is_before(cursor, entry))
            return true;
    }
    return false;
}

void journal_overtake(struct journal *journal, const struct entry *entry)
{
    struct cursor *cursor;

    LIST_FOREACH (cursor, &journal->cursors, link)
        cursor->overtaken |= is_before(cursor, entry);
}

void cursor_open(struct journal *journal, struct cursor *cursor, struct task *follower)
{
    *cursor = (struct cursor){.next = TAILQ_FIRST(&journal->entries), .follower = follower};
    LIST_INSERT_HEAD(&journal->cursors, cursor, link);
    journal->follower_count += follower != NULL;
}

void cursor_close(struct journal *journal, struct cursor *cursor)
{
    LIST_REMOVE(cursor, link);
    journal->follower_count -= cursor->follower != NULL;
}

struct entry *cursor_next(struct cursor *cursor)
{
    struct entry *entry = cursor->next;

    if (entry)
        cursor->next = TAILQ_NEXT(entry, in_journal);
    return entry;
}

uint64_t journal_steps_for_a_pass(const struct journal *journal)
{
    return journal->entry_count * UINT64_C(2) + SPARE_STEPS;
}
