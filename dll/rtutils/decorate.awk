# Usage: nm OBJECTS | awk -f decorate.awk - FILE.def
#
# Prints the export list with the @N that the objects have after each x86 stdcall name.
NR == FNR {
    if ($2 == "T" && split(substr($3, 2), part, "@") == 2)
        suffix[part[1]] = "@" part[2]
    next
}
$2 ~ /^@/ { $1 = $1 suffix[$1] }
{ print }
