/* The text is UTF-16 with a terminator, and the cursor never stops inside a surrogate pair. */
#include "typed_line.h"

#include <windows.h>

void typed_replace(struct typed_line *line, size_t other, const wchar_t *text, size_t count)
{
    const size_t start = other < line->cursor ? other : line->cursor;
    const size_t end = other < line->cursor ? line->cursor : other;
    const size_t rest = line->length - end;

    if (start + count + rest > MAX_LINE) {
        line->overflowed = true;
        return;
    }
    wmemmove(&line->text[start + count], &line->text[end], rest + 1);
    wmemcpy(&line->text[start], text, count);
    line->cursor = start + count;
    line->length = line->cursor + rest;
    if (line->length == 0)
        line->overflowed = false;
}

void typed_insert(struct typed_line *line, const wchar_t *text)
{
    typed_replace(line, line->cursor, text, wcslen(text));
}

void typed_set(struct typed_line *line, const wchar_t *text)
{
    *line = (struct typed_line){0};
    typed_insert(line, text);
}

size_t typed_before(const struct typed_line *line)
{
    const size_t at = line->cursor;

    if (at >= 2 && IS_SURROGATE_PAIR(line->text[at - 2], line->text[at - 1]))
        return at - 2;
    return at > 0 ? at - 1 : 0;
}

size_t typed_after(const struct typed_line *line)
{
    const size_t at = line->cursor;

    if (at == line->length)
        return at;
    return at + (IS_SURROGATE_PAIR(line->text[at], line->text[at + 1]) ? 2 : 1);
}

size_t typed_word_before(const struct typed_line *line)
{
    size_t at = line->cursor;

    while (at > 0 && line->text[at - 1] == L' ')
        at--;
    while (at > 0 && line->text[at - 1] != L' ')
        at--;
    return at;
}

size_t typed_word_after(const struct typed_line *line)
{
    const size_t start = line->cursor + wcsspn(&line->text[line->cursor], L" ");

    return start + wcscspn(&line->text[start], L" ");
}
