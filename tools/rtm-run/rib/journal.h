/*
 * A journal holds the dests of one family in the order of their last change. A dest that
 * changes moves to the end, so a reader that follows it gets every dest's latest state, however
 * slowly it reads, and needs no memory but its cursor.
 */
#ifndef RTM_RUN_RIB_JOURNAL_H
#define RTM_RUN_RIB_JOURNAL_H

#include "rtm-run/base/loop.h"
#include "rtm-run/rib/dest.h"

/* Closed when zeroed. */
struct cursor {
    LIST_ENTRY(cursor) link;
    struct journal *journal;
    struct dest *next;     /* NULL at the end */
    struct task *follower; /* woken for each change and removal; NULL to make just one pass */
    uint64_t steps_left;   /* of the first pass, which must end even if the dests keep changing */
    bool overtaken; /* a dest was freed before the follower read it, so it must start again */
};

struct journal {
    struct dest_list dests;
    LIST_HEAD(cursor_list, cursor) cursors;
    uint32_t follower_count;
    uint32_t dest_count;
    uint64_t last_sequence;
};

void journal_init(struct journal *journal);
void journal_add(struct journal *journal, struct dest *dest);
void journal_note_change(struct journal *journal, struct dest *dest);
void journal_remove(struct journal *journal, struct dest *dest);
/* Whether a follower has yet to read the dest. */
bool journal_is_unread(const struct journal *journal, const struct dest *dest);
/* Marks the followers that have yet to read the dest as overtaken. */
void journal_overtake(struct journal *journal, const struct dest *dest);

void cursor_open(struct journal *journal, struct cursor *cursor, struct task *follower);
/* Does nothing if the cursor is closed. */
void cursor_close(struct cursor *cursor);
/* NULL at the end. */
struct dest *cursor_next(struct cursor *cursor);

#endif
