/*
 * Reads rt_tables and the .conf files of rt_tables.d. As in iproute2, a file under /etc hides the
 * packaged one of the same name.
 */
#include "rtm-run/conf/options.h"

#include <glob.h>
#include <linux/rtnetlink.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TABLE_FILES "{/etc,/usr/share,/usr/lib}/iproute2/rt_tables{,.d/*.conf}"

/* Gives 0 for a word that is no table's number. */
static uint32_t parse_table(const char *word)
{
    char *end;
    const unsigned long long value = strtoull(word, &end, strncasecmp(word, "0x", 2) ? 10 : 16);

    return is_digit(*word) && !*end && value <= UINT32_MAX ? (uint32_t)value : 0;
}

/* `*found` is 0 until some line has the name. */
static void search_line(const char *path, char *line, const char *wanted, uint32_t *found)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    char *rest;

    if (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
        line += strlen(byte_order_mark);

    const char *number = strtok_r(line, " \t", &rest);
    const char *name = number && *number != '#' ? strtok_r(NULL, " \t", &rest) : NULL;

    if (!name || strcmp(name, wanted) != 0)
        return;

    const uint32_t table = parse_table(number);

    if (table == 0)
        die_of_usage("--table: %s gives '%s' the number '%s', which is not from 1 to %u", path,
                     name, number, UINT32_MAX);
    if (*found != 0 && *found != table)
        die_of_usage("--table: '%s' names both table %u and, in %s, table %u", name, *found, path,
                     table);
    *found = table;
}

static void search_file(const char *path, const char *wanted, uint32_t *found)
{
    FILE *file = fopen(path, "re");
    char *text = NULL;
    size_t capacity = 0;

    if (!file) {
        say("--table: cannot read %s: %s", path, last_error());
        return;
    }
    while (getline(&text, &capacity, file) > 0) {
        for (char *rest = text, *line; (line = strsep(&rest, "\r\n")) != NULL;)
            search_line(path, line, wanted, found);
    }
    free(text);
    fclose(file);
}

static bool is_hidden(char *const *paths, size_t index)
{
    for (size_t i = 0; i < index; i++) {
        if (strcmp(strstr(paths[i], "/rt_tables"), strstr(paths[index], "/rt_tables")) == 0 &&
            access(paths[i], F_OK) == 0)
            return true;
    }
    return false;
}

uint32_t table_by_name(const char *name)
{
    glob_t files = {0};
    uint32_t table = 0;

    if (strcmp(name, "main") == 0)
        return RT_TABLE_MAIN;
    if (strcmp(name, "default") == 0)
        return RT_TABLE_DEFAULT;
    if (strcmp(name, "local") == 0)
        return RT_TABLE_LOCAL;
    glob(TABLE_FILES, GLOB_BRACE, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        if (!is_hidden(files.gl_pathv, i))
            search_file(files.gl_pathv[i], name, &table);
    }
    globfree(&files);
    if (table == 0)
        die_of_usage("--table: no table is named '%s' in /etc/iproute2/rt_tables or rt_tables.d. "
                     "Give a name from there, or a number.",
                     name);
    return table;
}
