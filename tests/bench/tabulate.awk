# Reads the lines "ROW tab COLUMN tab VALUE" of several rounds, and prints each figure's median with
# its least and most. Other lines are notes, printed once each.
#
# title      names the table, here and in the targets
# base       the row that the others are divided by, round by round; none if empty
# inverted   1 to divide the other way round, which makes a time into "times as fast"
# targets    a file of lines: title, row, column, "ratio" or "value", "<=" or ">=", and the limit

function shown(value) {
    return sprintf(value < 10 ? "%.2f" : value < 100 ? "%.1f" : "%.0f", value)
}

# Sorts the rounds' figures into "sorted", and gives how many there are.
function gather(kind, row, column,    count, at, value) {
    for (count = 0; count < rounds[row, column]; count++) {
        value = values[row, column, count]
        if (kind == "ratio" && !(value > 0 && values[base, column, count] > 0))
            return 0
        if (kind == "ratio")
            value = inverted ? values[base, column, count] / value : value / values[base, column, count]
        for (at = count; at > 0 && sorted[at - 1] > value; at--)
            sorted[at] = sorted[at - 1]
        sorted[at] = value
    }
    return count
}

function print_rows(kind, heading,    r, c, count, cell) {
    printf kind == "ratio" ? "%s" : "%-28s", heading
    for (c = 0; c < column_count && kind != "ratio"; c++)
        printf "%22s", columns[c]
    print ""
    for (r = 0; r < row_count; r++) {
        if (kind == "ratio" && rows[r] == base)
            continue
        printf "  %-26s", rows[r]
        for (c = 0; c < column_count; c++) {
            count = gather(kind, rows[r], columns[c])
            cell = count ? shown(sorted[int(count / 2)]) : "-"
            printf "%22s", (count > 1 ? cell " (" shown(sorted[0]) "-" shown(sorted[count - 1]) ")" : cell)
        }
        print ""
    }
}

function judge_targets(    count, median, met) {
    while ((getline <targets) > 0) {
        if ($1 != title || !(count = gather($4, $2, $3)))
            continue
        median = sorted[int(count / 2)]
        met = $5 == "<=" ? median <= $6 + 0 : median >= $6 + 0
        printf "target %s: %s, %s: %s %s %s %s\n", met ? "met" : "MISSED", $2, $3, $4, shown(median),
            met ? $5 : "is not " $5, $6
    }
}

BEGIN {
    FS = "\t"
}

{
    sub(/\r$/, "")
}

NF != 3 {
    if (!noted[$0]++)
        notes = notes ", " $0
    next
}

{
    if (!known_row[$1]++)
        rows[row_count++] = $1
    if (!known_column[$2]++)
        columns[column_count++] = $2
    values[$1, $2, rounds[$1, $2]++] = $3 + 0
}

END {
    if (!row_count)
        exit
    printf "\n== %s%s\n", title, notes
    print_rows("value", "")
    if (base != "")
        print_rows("ratio", inverted ? "times better than " base : "over \"" base "\"")
    judge_targets()
}
