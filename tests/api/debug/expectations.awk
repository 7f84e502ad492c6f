# Holds a scenario's warnings against its "expect" lines: see scenario.h.
function matches(text, pattern,    pieces, count, i, at) {
    count = split("\001" pattern "\002", pieces, "*")
    text = "\001" text "\002"
    for (i = 1; i <= count; i++) {
        if (pieces[i] != "" && !(at = index(text, pieces[i])))
            return 0
        if (pieces[i] != "")
            text = substr(text, at + length(pieces[i]))
    }
    return 1
}

{ sub(/\r$/, "") }

sub(/^([0-9a-f]+:)?warn:rtm:/, "") {
    warnings = warnings (count++ ? "\n  " : "") $0
}

$0 == "forget" {
    count = 0
    warnings = ""
}

$1 == "expect" {
    pattern = substr($0, length($1 $2) + 3)
    if (count != 1 || !matches(warnings, pattern)) {
        print $2 " expects\n  " pattern "\nbut has " count + 0 " warnings\n  " warnings
        faults++
    }
    count = 0
    warnings = ""
}

END {
    if (count)
        print "unexpected: " warnings
    exit faults || count
}
