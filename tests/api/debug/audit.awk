# Reads a trace with thread ids, and holds that each refused call gave exactly one warning, which
# names its error. Prints the faults, and then how many exports were refused.
function fault(why) {
    print why ": " $0
    faults++
}

match($0, /^[0-9a-f]+:(trace|warn):rtm:Rtm[A-Za-z0-9]+ /) {
    split(substr($0, 1, RLENGTH - 1), header, ":")
    thread = header[1]
    text = substr($0, RLENGTH + 1)
    if (text ~ /^\(/ && header[2] == "trace")
        warnings[thread, ++depth[thread]] = 0
    call = thread SUBSEP depth[thread]
    if (header[2] == "warn") {
        warnings[call]++
        warning[call] = text
    } else if (text ~ /^= /) {
        depth[thread]--
        result = $3
        sub(/,$/, "", result)
        if (result ~ /^(NO_ERROR|ERROR_(NOT_FOUND|NO_MORE_ITEMS|INSUFFICIENT_BUFFER))$/)
            next
        if (warnings[call] != 1 || warning[call] !~ (": " result "$"))
            fault(warnings[call] " warnings")
        if (!refused[header[4]]++)
            exports++
    }
}

END {
    print exports + 0 " exports refused a call"
    exit faults > 0
}
