/*
 * Reads rt_tables and the .conf files of rt_tables.d. As in iproute2, a file under /etc hides the
 * packaged one of the same name.
 */
#include "rtm-run/conf/table_names.h"

#include <glob.h>
#include <limits.h>
#include <linux/rtnetlink.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const folders[] = {"/etc/iproute2", "/usr/share/iproute2", "/usr/lib/iproute2"};

struct search {
    const char *name;
    uint32_t table; /* 0 until it is found */
    bool failed;
};

static bool parse_table(const char *word, uint32_t *table)
{
    if (strncasecmp(word, "0x", 2) != 0)
        return parse_decimal(word, table);

    char *end;
    const unsigned long long value = strtoull(word, &end, 16);

    *table = (uint32_t)value;
    return !*end && value <= UINT32_MAX;
}

static void search_line(struct search *search, char *line, const char *path)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    static const char blanks[] = " \t";
    char *rest;
    uint32_t table;

    if (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
        line += strlen(byte_order_mark);

    const char *number = strtok_r(line, blanks, &rest);
    const char *name = number && *number != '#' ? strtok_r(NULL, blanks, &rest) : NULL;

    if (!name || strcmp(name, search->name) != 0)
        return;
    if (!parse_table(number, &table) || table == RT_TABLE_UNSPEC) {
        say("--table: %s gives '%s' the number '%s', which is not from 1 to %u", path, name, number,
            UINT32_MAX);
        search->failed = true;
    } else if (search->table != 0 && search->table != table) {
        say("--table: '%s' names both table %u and, in %s, table %u", name, search->table, path,
            table);
        search->failed = true;
    } else {
        search->table = table;
    }
}

static void search_file(struct search *search, const char *path)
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
            search_line(search, line, path);
    }
    free(text);
    fclose(file);
}

static bool is_hidden(size_t folder, const char *file)
{
    char path[PATH_MAX];

    while (folder-- > 0) {
        snprintf(path, sizeof path, "%s%s", folders[folder], file);
        if (access(path, F_OK) == 0)
            return true;
    }
    return false;
}

static void search_folder(struct search *search, size_t folder)
{
    char pattern[PATH_MAX];
    glob_t files;

    snprintf(pattern, sizeof pattern, "%s/rt_tables{,.d/*.conf}", folders[folder]);
    if (glob(pattern, GLOB_BRACE, NULL, &files) != 0)
        return;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        if (!is_hidden(folder, files.gl_pathv[i] + strlen(folders[folder])))
            search_file(search, files.gl_pathv[i]);
    }
    globfree(&files);
}

static uint32_t built_in_table(const char *name)
{
    if (strcmp(name, "main") == 0)
        return RT_TABLE_MAIN;
    if (strcmp(name, "default") == 0)
        return RT_TABLE_DEFAULT;
    return strcmp(name, "local") == 0 ? RT_TABLE_LOCAL : RT_TABLE_UNSPEC;
}

bool table_by_name(const char *name, uint32_t *table)
{
    struct search search = {.name = name};

    *table = built_in_table(name);
    if (*table != RT_TABLE_UNSPEC)
        return true;
    for (size_t folder = 0; folder < sizeof folders / sizeof *folders; folder++)
        search_folder(&search, folder);
    if (search.table == 0 && !search.failed)
        say("--table: no table is named '%s' in %s/rt_tables or rt_tables.d. Give a name from "
            "there, or a number.",
            name, folders[0]);
    *table = search.table;
    return search.table != 0 && !search.failed;
}
