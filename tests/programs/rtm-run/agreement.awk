# The oracle of cases/random.sh. It reads the links, their IPv4 addresses, what the processes have
# offered, the kernel's routes and the processes' tables. It prints how the tables and the run's
# routes in the kernel differ from what they should be, and then fails.

function sorted(paths, part) {
    return split(paths, part, ",") == 2 && part[1] > part[2] ? part[2] "," part[1] : paths
}

function after(word, i) {
    for (i = 1; i < NF; i++)
        if ($i == word)
            return $(i + 1)
    return ""
}

# Those of a line of "ip route", as the puppet writes them. Dead ones count only for the run.
function kernel_paths(prefix, with_dead, i, paths, path, gateway) {
    if ($2 == "blackhole")
        return "blackhole"
    for (i = 2; i <= NF + 1; i++) {
        if ($i == "via")
            gateway = $(i + 1)
        else if ($i == "dev")
            path = (gateway != "" ? gateway : prefix ~ /:/ ? "::" : "0.0.0.0") "@" number[$(i + 1)]
        else if ($i == "dead")
            path = with_dead ? path "-dead" : ""
        else if (($i == "nexthop" || i > NF) && path != "") {
            paths = paths (paths == "" ? "" : ",") path
            path = gateway = ""
        }
    }
    return sorted(paths)
}

# The sound paths if there are any; else those that the kernel takes.
function usable(prefix, paths, part, count, i, link, sound, taken) {
    if (paths == "blackhole")
        return paths
    count = split(paths, part, ",")
    for (i = 1; i <= count; i++) {
        link = substr(part[i], index(part[i], "@") + 1)
        if (!up[link] || (prefix !~ /:/ && !addressed[link]))
            continue
        taken = taken "," part[i]
        if (carrier[link])
            sound = sound "," part[i]
    }
    return substr(sound != "" ? sound : taken, 2)
}

# 0 if some path is sound, else 1 if some link is up, else 2.
function ailment(prefix, paths, part, count, i, link, least) {
    least = paths == "blackhole" ? 0 : 2
    count = split(paths, part, ",")
    for (i = 1; i <= count && least > 0; i++) {
        link = substr(part[i], index(part[i], "@") + 1)
        if (up[link])
            least = carrier[link] && (prefix ~ /:/ || addressed[link]) ? 0 : 1
    }
    return least
}

BEGIN { split("a b c", names) }

{ gsub(/\\/, " ") }

$1 == "link" {
    sub(/[@:].*/, "", $3)
    number[$3] = $2 + 0
    up[$2 + 0] = $4 ~ /[<,]UP[,>]/
    carrier[$2 + 0] = $4 ~ /LOWER_UP/
}

$1 == "address" { addressed[$2 + 0] = 1 }

$1 == "offer" {
    protocol = $2 == "a" ? 20 : 30
    for (n in names)
        balance["table " names[n] " " $3 " " (names[n] == $2 ? "own " : "imported ") protocol " " protocol " " $4 " " sorted($5)]++
    rank = ailment($3, $5) * 10000 + protocol * 100 + $4
    if (!($3 in cost) || rank < cost[$3]) {
        cost[$3] = rank
        best[$3] = $5
    }
}

$1 == "kernel" {
    prefix = $2 == "blackhole" ? $3 : $2
    if (after("proto") == 160) {
        balance["kernel " prefix " " kernel_paths(prefix, 1)]--
        next
    }
    # Replacing can leave IPv6 with two equal routes, which are imported as one.
    if (seen[$0]++)
        next
    # What is left of an IPv6 multipath route can be a dead path alone, which forwards nothing.
    if (kernel_paths(prefix, 0) == "")
        next
    for (n in names)
        balance["table " names[n] " " prefix " imported " (after("proto") == "kernel" ? "2 1 " : "3 10 ") \
                (after("metric") + 0) " " kernel_paths(prefix, 0)]++
}

$1 == "table" {
    $NF = sorted($NF)
    balance[$0]--
}

END {
    for (prefix in best)
        if (usable(prefix, best[prefix]) != "")
            balance["kernel " prefix " " sorted(usable(prefix, best[prefix]))]++
    for (line in balance) {
        if (balance[line] != 0) {
            print (balance[line] > 0 ? "missing: " : "surplus: ") line
            differs = 1
        }
    }
    exit differs
}
