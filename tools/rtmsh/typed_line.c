/* The text is UTF-16 with a terminator, and the cursor never stops inside a surrogate pair. */
#include "typed_line.h"

#include <string.h>

#include "shell.h"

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

/* --- Completion, which ignores letter case, as commands and the names of files do --- */

struct search {
    const wchar_t *stem; /* what is typed of the word */
    size_t stem_length;
    wchar_t common[MAX_PATH + 1]; /* the beginning that all candidates share */
    struct choices *choices;
    size_t list_length;
};

static bool begin_alike(const wchar_t *one, const wchar_t *other, size_t length)
{
    return CompareStringOrdinal(one, (int)length, other, (int)length, TRUE) == CSTR_EQUAL;
}

static void consider(struct search *search, const wchar_t *candidate)
{
    struct choices *choices = search->choices;
    const size_t length = wcslen(candidate);
    size_t shared = 0;

    if (length < search->stem_length || !begin_alike(candidate, search->stem, search->stem_length))
        return;
    if (choices->count++ == 0)
        wmemcpy(search->common, candidate, length + 1);
    while (shared < length && begin_alike(&candidate[shared], &search->common[shared], 1))
        shared++;
    if (shared > 0 && IS_HIGH_SURROGATE(candidate[shared - 1]))
        shared--;
    search->common[shared] = L'\0';

    if (search->list_length + length < COUNT_OF(choices->list)) {
        wmemcpy(&choices->list[search->list_length], candidate, length + 1);
        search->list_length += length + 1;
        choices->listed++;
    }
}

static void consider_words(struct search *search, const char *words)
{
    wchar_t wide[MAX_LINE];

    if (!to_wide(words, wide, COUNT_OF(wide)))
        return;
    for (wchar_t *word = wide, *end; *word != L'\0'; word = end) {
        end = word + wcscspn(word, L" ");
        if (*end != L'\0')
            *end++ = L'\0';
        consider(search, word);
    }
}

/* Hidden files are offered only for a stem with their dot. No line can hold a control character. */
static bool is_offered(const wchar_t *name, const struct search *search)
{
    const struct narrow narrow = to_narrow(name);

    for (const char *rest = narrow.text; *rest != '\0'; rest++) {
        if (control_character_size(rest) > 0)
            return false;
    }
    return name[0] != L'.' || search->stem[0] == L'.';
}

/* `path` is what is typed of the name, and ends with the stem. */
static void consider_files(struct search *search, const wchar_t *path)
{
    const size_t folder_length = (size_t)(search->stem - path);
    const wchar_t *separator = wcschr(path, L'\\') ? L"\\" : L"/";
    wchar_t pattern[MAX_LINE + 2];
    WIN32_FIND_DATAW file;

    wmemcpy(pattern, path, folder_length);
    wmemcpy(&pattern[folder_length], L"*", 2);

    HANDLE listing = FindFirstFileW(pattern, &file);
    if (listing == INVALID_HANDLE_VALUE)
        return;
    do {
        wchar_t name[MAX_PATH + 1];
        const size_t length = wcslen(file.cFileName);

        wmemcpy(name, file.cFileName, length + 1);
        if (file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)
            wmemcpy(&name[length], separator, 2);
        if (wcscmp(file.cFileName, L".") != 0 && is_offered(name, search))
            consider(search, name);
    } while (FindNextFileW(listing, &file));
    FindClose(listing);
}

/* Takes for the stem what follows the last of the `separators` in `text`. */
static void find_stem(struct search *search, const wchar_t *text, const wchar_t *separators)
{
    search->stem = text + wcslen(text);
    for (; search->stem > text && !wcschr(separators, search->stem[-1]); search->stem--)
        search->stem_length++;
}

/* A file's name is the rest of the line, blanks and all. Returns what should follow a whole one. */
static const wchar_t *search_files(struct search *search, const wchar_t *argument)
{
    const wchar_t *quote = argument[0] == L'"' ? L"\"" : argument[0] == L'\'' ? L"'" : L"";
    const wchar_t *path = argument + wcslen(quote);

    find_stem(search, path, L"/\\");
    consider_files(search, path);
    return search->choices->count == 1 && !wcspbrk(search->common, L"/\\") ? quote : L"";
}

/* Finds the candidates for the end of `typed`, and returns what should follow a whole one. */
static const wchar_t *search_line(struct search *search, const wchar_t *typed)
{
    const wchar_t *command = typed + wcsspn(typed, L" ");
    const wchar_t *after_command = command + wcscspn(command, L" ");
    struct narrow name = to_narrow(command);

    name.text[strcspn(name.text, " ")] = '\0';
    const char *words = *after_command == L'\0' ? COMPLETES_COMMAND : shell_completions(name.text);
    if (strcmp(words, COMPLETES_FILE) == 0)
        return search_files(search, after_command + wcsspn(after_command, L" "));

    find_stem(search, typed, L" ");
    if (strcmp(words, COMPLETES_COMMAND) == 0)
        consider_words(search, shell_command_names().text);
    else
        consider_words(search, words);
    return L" ";
}

bool typed_complete(struct typed_line *line, struct choices *choices)
{
    struct search search = {.choices = choices};
    wchar_t typed[MAX_LINE + 1] = {0};

    *choices = (struct choices){0};
    wmemcpy(typed, line->text, line->cursor);

    const wchar_t *ending = search_line(&search, typed);
    const size_t length = wcslen(search.common);
    if (choices->count > 1 && length <= search.stem_length)
        return true;
    if (choices->count > 0)
        typed_replace(line, line->cursor - search.stem_length, search.common, length);
    /* Tab also ends an address or a number, so a pasted line may have tabs between its words. */
    if (choices->count > 1 || (choices->count == 0 && search.stem_length == 0))
        return false;
    if (*ending != L'\0' && line->text[line->cursor] == *ending)
        line->cursor++;
    else
        typed_insert(line, ending);
    return false;
}
