/*
 * The console turns the terminal's bytes into keys, and draws. Its own editor is not enough: under
 * Wine that inserts Ctrl-A, Ctrl-U and the like as text, goes on with the line after Ctrl-C, and
 * cannot be given a completed line with the cursor inside it.
 */
#include "line_editor.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/output.h"
#include "interrupt.h"

#define PROMPT L"rtmsh> "

/* The character that a letter's key gives together with Ctrl. */
#define CONTROL(letter) ((letter) - '@')

/* A key is its character or, if it has none, one of these. */
enum {
    KEY_NONE = 0,
    KEY_DELETE = 0x10000,
    KEY_WORD_LEFT,
    KEY_WORD_RIGHT,
    KEY_DELETE_WORD,
};

enum outcome {
    STILL_TYPING,
    LINE_ENTERED,
    INPUT_ENDED
};

static void put(const struct line_editor *editor, const wchar_t *text, size_t count)
{
    DWORD written = 0;

    WriteConsoleW(editor->screen, text, (DWORD)count, &written, NULL);
}

static void put_string(const struct line_editor *editor, const wchar_t *text)
{
    put(editor, text, wcslen(text));
}

/* The last column is left free, because writing there would move the cursor to the next row. */
static size_t usable_columns(const struct line_editor *editor)
{
    const SHORT fewest = 2 * COUNT_OF(PROMPT);
    CONSOLE_SCREEN_BUFFER_INFO screen = {0};

    GetConsoleScreenBufferInfo(editor->screen, &screen);
    return (size_t)(screen.dwSize.X < fewest ? fewest : screen.dwSize.X) - 1;
}

/* Writes the prompt and a part of the line over what the row had, and steps back to `cursor`. */
static void draw_part(struct line_editor *editor, size_t start, size_t end, size_t cursor)
{
    wchar_t row[2 * (COUNT_OF(PROMPT) + MAX_LINE)] = L"\r" PROMPT;
    const size_t width = wcslen(PROMPT) + end - start;
    const size_t blanks = editor->shown_width > width ? editor->shown_width - width : 0;

    wmemcpy(&row[wcslen(row)], &editor->line.text[start], end - start);
    wmemset(&row[1 + width], L' ', blanks);
    put(editor, row, 1 + width + blanks);
    if (cursor < end + blanks)
        put(editor, row, 1 + width - (end - cursor));
    editor->shown_width = width;
}

static void draw(struct line_editor *editor)
{
    const struct typed_line *line = &editor->line;
    const size_t room = usable_columns(editor) - wcslen(PROMPT);
    size_t start = line->length > room ? line->length - room : 0;

    start = min(start, editor->first_shown);
    if (line->cursor <= start)
        start = line->cursor - min(line->cursor, room / 2);
    if (line->cursor - start > room)
        start = line->cursor - room;
    editor->first_shown = start;
    draw_part(editor, start, min(line->length, start + room), line->cursor);
}

/* Leaves the whole line on the screen, however many rows it takes, and starts a new row. */
static void leave_row(struct line_editor *editor, const wchar_t *ending)
{
    draw_part(editor, 0, editor->line.length, editor->line.length);
    put_string(editor, ending);
    editor->shown_width = 0;
}

static void clear_screen(const struct line_editor *editor)
{
    const COORD home = {0, 0};
    CONSOLE_SCREEN_BUFFER_INFO screen;
    DWORD written = 0;

    if (!GetConsoleScreenBufferInfo(editor->screen, &screen))
        return;
    FillConsoleOutputCharacterW(editor->screen, L' ', (DWORD)(screen.dwSize.X * screen.dwSize.Y),
                                home, &written);
    SetConsoleCursorPosition(editor->screen, home);
}

static void show_choices(struct line_editor *editor, const struct choices *choices)
{
    const size_t columns = usable_columns(editor);
    const wchar_t *choice = choices->list;
    size_t used = 0;

    leave_row(editor, L"\n");
    for (size_t i = 0; i < choices->listed; i++, choice += wcslen(choice) + 1) {
        if (used > 0 && used + wcslen(choice) > columns) {
            put_string(editor, L"\n");
            used = 0;
        }
        if (used > 0)
            put_string(editor, L"  ");
        put_string(editor, choice);
        used += wcslen(choice) + 2;
    }
    put_string(editor, L"\n");
    if (choices->listed < choices->count)
        message("and %" PRIu32 " more", (uint32_t)(choices->count - choices->listed));
}

static void remember(struct line_editor *editor)
{
    const wchar_t *text = editor->line.text;
    wchar_t **history = editor->history;

    if (text[wcsspn(text, L" ")] == L'\0' ||
        (editor->history_count > 0 && wcscmp(text, history[editor->history_count - 1]) == 0))
        return;

    wchar_t *copy = _wcsdup(text);
    if (!copy)
        return;
    if (editor->history_count == HISTORY_SIZE) {
        free(history[0]);
        memmove(history, &history[1], --editor->history_count * sizeof *history);
    }
    history[editor->history_count++] = copy;
}

/* Does nothing for an entry past either end. */
static void recall(struct line_editor *editor, size_t entry)
{
    if (entry > editor->history_count)
        return;
    if (editor->recalled == editor->history_count)
        editor->draft = editor->line;
    editor->recalled = entry;
    if (entry == editor->history_count)
        editor->line = editor->draft;
    else
        typed_set(&editor->line, editor->history[entry]);
}

/* Erases from the cursor to `other`, and keeps that text for Ctrl-Y. */
static void cut(struct line_editor *editor, size_t other)
{
    struct typed_line *line = &editor->line;
    const size_t start = min(other, line->cursor);
    const size_t count = max(other, line->cursor) - start;

    if (count == 0)
        return;
    wmemcpy(editor->erased, &line->text[start], count);
    editor->erased[count] = L'\0';
    typed_replace(line, other, L"", 0);
}

static void start_line(struct line_editor *editor)
{
    typed_set(&editor->line, L"");
    editor->recalled = editor->history_count;
}

static void drop_line(struct line_editor *editor)
{
    leave_row(editor,
              editor->line.length > 0 ? L"^C\n" : L"^C\nTo leave, type 'quit' or Ctrl-D.\n");
    start_line(editor);
}

/* Makes the keys that do the same thing the same key. */
static uint32_t key_of(const KEY_EVENT_RECORD *event)
{
    const bool control = event->dwControlKeyState & (LEFT_CTRL_PRESSED | RIGHT_CTRL_PRESSED);
    const bool alt = event->dwControlKeyState & (LEFT_ALT_PRESSED | RIGHT_ALT_PRESSED);

    switch (event->wVirtualKeyCode) {
    case VK_LEFT:
        return control || alt ? KEY_WORD_LEFT : CONTROL('B');
    case VK_RIGHT:
        return control || alt ? KEY_WORD_RIGHT : CONTROL('F');
    case VK_HOME:
        return CONTROL('A');
    case VK_END:
        return CONTROL('E');
    case VK_UP:
        return CONTROL('P');
    case VK_DOWN:
        return CONTROL('N');
    case VK_BACK:
        return alt ? CONTROL('W') : CONTROL('H');
    case VK_CANCEL:
        return CONTROL('C');
    case VK_DELETE:
        return KEY_DELETE;
    default:
        break;
    }
    /* Ctrl and Alt together are AltGr, which types characters. */
    if (!alt || control)
        return event->uChar.UnicodeChar;
    switch (event->uChar.UnicodeChar) {
    case L'b':
        return KEY_WORD_LEFT;
    case L'f':
        return KEY_WORD_RIGHT;
    case L'd':
        return KEY_DELETE_WORD;
    default:
        return KEY_NONE;
    }
}

static void edit(struct line_editor *editor, uint32_t key)
{
    struct typed_line *line = &editor->line;
    struct choices choices;

    switch (key) {
    case CONTROL('A'):
        line->cursor = 0;
        break;
    case CONTROL('E'):
        line->cursor = line->length;
        break;
    case CONTROL('B'):
        line->cursor = typed_before(line);
        break;
    case CONTROL('F'):
        line->cursor = typed_after(line);
        break;
    case KEY_WORD_LEFT:
        line->cursor = typed_word_before(line);
        break;
    case KEY_WORD_RIGHT:
        line->cursor = typed_word_after(line);
        break;
    case CONTROL('H'):
        typed_replace(line, typed_before(line), L"", 0);
        break;
    case CONTROL('D'):
    case KEY_DELETE:
        typed_replace(line, typed_after(line), L"", 0);
        break;
    case CONTROL('U'):
        cut(editor, 0);
        break;
    case CONTROL('K'):
        cut(editor, line->length);
        break;
    case CONTROL('W'):
        cut(editor, typed_word_before(line));
        break;
    case KEY_DELETE_WORD:
        cut(editor, typed_word_after(line));
        break;
    case CONTROL('Y'):
        typed_insert(line, editor->erased);
        break;
    case CONTROL('P'):
        recall(editor, editor->recalled - 1);
        break;
    case CONTROL('N'):
        recall(editor, editor->recalled + 1);
        break;
    case CONTROL('C'):
        drop_line(editor);
        break;
    case CONTROL('L'):
        clear_screen(editor);
        break;
    case L'\t':
        if (typed_complete(line, &choices))
            show_choices(editor, &choices);
        break;
    default:
        /* No control character may reach the terminal as text. */
        if ((key >= L' ' && key < 0x7F) || key >= 0xA0)
            typed_insert(line, (const wchar_t[]){(wchar_t)key, L'\0'});
    }
}

static enum outcome press(struct line_editor *editor, uint32_t key)
{
    if (key == L'\r' || key == L'\n')
        return LINE_ENTERED;
    /* The end of input, as Unix and Windows type it. */
    if (editor->line.length == 0 && (key == CONTROL('D') || key == CONTROL('Z')))
        return INPUT_ENDED;
    edit(editor, key);
    return STILL_TYPING;
}

static enum outcome type_line(struct line_editor *editor)
{
    enum outcome outcome = STILL_TYPING;

    start_line(editor);
    while (outcome == STILL_TYPING) {
        INPUT_RECORD record;
        DWORD count = 0;

        /* Pasted text is drawn once, and not after each character. */
        if (GetNumberOfConsoleInputEvents(editor->keyboard, &count) && count == 0)
            draw(editor);
        /* The read fails when the terminal has gone. */
        if (!ReadConsoleInputW(editor->keyboard, &record, 1, &count) || count == 0)
            return INPUT_ENDED;
        if (record.EventType == KEY_EVENT && record.Event.KeyEvent.bKeyDown)
            outcome = press(editor, key_of(&record.Event.KeyEvent));
    }
    return outcome;
}

static bool read_line(struct byte_source *source, uint8_t *buffer, size_t capacity, size_t *size,
                      struct problem *problem)
{
    struct line_editor *editor = (struct line_editor *)source;
    const struct typed_line *line = &editor->line;

    (void)problem;
    output_flush();
    interrupt_set_at_prompt(true);
    const enum outcome outcome = type_line(editor);
    interrupt_set_at_prompt(false);
    leave_row(editor, L"\n");

    *size = 0;
    if (outcome == INPUT_ENDED)
        return true;
    if (line->overflowed) {
        message("error: the line is longer than %d bytes", MAX_LINE);
    } else {
        remember(editor);
        *size = utf16_to_utf8(line->text, line->length, (char *)buffer, capacity - 1);
    }
    buffer[(*size)++] = '\n';
    return true;
}

bool line_editor_open(struct line_editor *editor, HANDLE keyboard, struct problem *problem)
{
    *editor = (struct line_editor){.source = {read_line}, .keyboard = keyboard};
    if (!interrupt_catch(problem))
        return false;
    /* What is typed must show even if standard error is redirected. */
    editor->screen = CreateFileW(L"CONOUT$", GENERIC_READ | GENERIC_WRITE,
                                 FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, NULL);
    return editor->screen != INVALID_HANDLE_VALUE ||
           fail(problem, "cannot write to the console: %s", error_text(GetLastError()).text);
}

void line_editor_close(struct line_editor *editor)
{
    CloseHandle(editor->screen);
    for (size_t i = 0; i < editor->history_count; i++)
        free(editor->history[i]);
}
