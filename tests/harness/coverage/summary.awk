# Sums gcovr's CSV by folder, and fails under least_lines or least_branches percent in total.

function add(name) {
    lines[name] += $2
    lines_run[name] += $3
    branches[name] += $5
    branches_taken[name] += $6
}

# Rounded down, so that a miss never prints as the target.
function percent(part, whole) {
    return whole ? int(1000 * part / whole) / 10 : 100
}

function show(name) {
    printf "%-16s %6d of %-6d %5.1f%% %8d of %-6d %5.1f%%\n", name,
        lines_run[name], lines[name], percent(lines_run[name], lines[name]),
        branches_taken[name], branches[name], percent(branches_taken[name], branches[name])
}

function falls_short(what, part, whole, least) {
    if (whole && percent(part, whole) >= least)
        return 0
    printf "coverage: under %d%% of %s\n", least, what
    return 1
}

NR > 1 {
    folder = $1
    sub("/[^/]*$", "", folder)
    if (!(folder in lines))
        folders[++folder_count] = folder
    add(folder)
    add("total")
}

END {
    printf "%-16s %23s %25s\n", "", "lines", "branches"
    for (i = 1; i <= folder_count; i++)
        show(folders[i])
    show("total")
    short = falls_short("lines", lines_run["total"], lines["total"], least_lines)
    short += falls_short("branches", branches_taken["total"], branches["total"], least_branches)
    exit short > 0
}
