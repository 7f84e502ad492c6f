# Rewrites Markdown's tables as definition lists, since a terminal is too narrow for cells of whole
# sentences. A row's first cell is the term. Where a table has more than two columns, each further cell
# but the last follows the name of its column.

/^```/ { in_code = !in_code }
in_code || !/^\|/ { row = 0; print; next }

{
    line = $0
    gsub(/\\\|/, "\001", line)
    count = split(line, cells, / *\| */) - 1
    if (++row == 1)
        split(line, names, / *\| */)
    if (row <= 2)
        next
    text = cells[count]
    for (i = count - 1; i > 2; i--)
        if (cells[i] != "")
            text = names[i] ": " cells[i] (cells[i] ~ /\.$/ ? " " : ". ") text
    entry = cells[2] (text == "" ? "" : "\n: " text) "\n"
    gsub(/\001/, "|", entry)
    print entry
}
