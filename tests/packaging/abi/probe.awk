# Reads a stock header, without its comments, and writes a C file that probes all of it. The
# variable "header" has its name.
#
# Compiled to assembly against a header, the probe lists the value of every constant and the size
# and place of every type and member, as "FACT" lines. It then repeats the stock typedefs and
# prototypes, which compiles only if that header's are the same. Nothing is listed by hand, so
# nothing can be left out.

function fact(expression) {
    print "FACT(" expression ");"
}

function constant(name) {
    fact(name)
    fact("sizeof(" name ")")
    fact("(" name ") * 0 - 1 < 0") # is it signed?
}

function macro(name, takes_arguments,    count) {
    print "#ifndef " name "\n#error " name " is missing\n#endif"
    if (!takes_arguments && name != "ROUTE_HEADER")
        constant(name)
    else if (name ~ /^(RTM_SIZE_OF|SIZEOF)_/)
        for (count = 0; count <= 8; count++)
            constant(name "(" count ")")
}

function trim(text) {
    gsub(/^ +| +$/, "", text)
    return text
}

# "TYPE NAME" or "TYPE NAME[N]", inside the structures now open.
function member(declaration,    bounds) {
    if (match(declaration, /\[.*/)) {
        bounds = substr(declaration, RSTART)
        declaration = substr(declaration, 1, RSTART - 1)
    }
    match(declaration, /[A-Za-z0-9_]+$/)
    members++
    member_path[members] = substr(declaration, RSTART)
    member_type[members] = substr(declaration, 1, RSTART - 1) bounds
}

# Closes a structure inside another. Its members are reached through its name, if it has one.
function close_inner(name,    i) {
    sub(/\[.*/, "[0]", name)
    if (name != "")
        for (i = first_member[depth]; i <= members; i++)
            member_path[i] = name "." member_path[i]
}

# Closes the outermost structure or enumeration, whose names are "TYPE" or "TYPE,*POINTER".
function close_outer(names,    type, i, lvalue) {
    type = trim(substr(names, 1, index(names ",", ",") - 1))
    fact("sizeof(" type ")")
    fact("_Alignof(" type ")")
    for (i = 1; i <= members; i++) {
        lvalue = "((" type " *)0)->" member_path[i]
        fact("__builtin_offsetof(" type ", " member_path[i] ")")
        fact("sizeof(" lvalue ")")
        fact("__builtin_types_compatible_p(__typeof__(" lvalue "), " member_type[i] ")")
    }
    members = 0
    repeated = repeated opening " " names ";\n"
}

# A prototype or a plain typedef. Its names are used first, or repeating it would declare them.
function declaration(text,    words, count, i) {
    repeated = repeated text ";\n"
    if (text !~ /^typedef/) {
        match(text, /[A-Za-z0-9_]+ *\(/)
        fact("sizeof(&" substr(text, RSTART, RLENGTH - 1) ")")
        return
    }
    sub(/\) *\(.*/, "", text) # a function pointer's parameters
    count = split(text, words, /[^A-Za-z0-9_]+/)
    for (i = 3; i <= count; i++)
        if (words[i] != "WINAPI")
            fact("sizeof(" words[i] ")")
}

function statement(text,    enumerators, count, i) {
    while (match(text, /[{]/)) {
        if (depth == 0)
            opening = trim(substr(text, 1, RSTART - 1))
        first_member[++depth] = members + 1
        text = substr(text, RSTART + 1)
    }
    if (match(text, /[}]/)) {
        count = split(trim(substr(text, 1, RSTART - 1)), enumerators, / *, */)
        for (i = 1; i <= count; i++) {
            sub(/ *=.*/, "", enumerators[i])
            constant(enumerators[i])
        }
        text = trim(substr(text, RSTART + 1))
        if (depth > 1)
            close_inner(text)
        else
            close_outer(text)
        depth--
    } else if (depth > 0) {
        member(trim(text))
    } else if (trim(text) != "") {
        declaration(trim(text))
    }
}

BEGIN {
    print "#include <" header ">"
    print "#define FACT(x) __asm__ volatile(\"# FACT \" #x \" = %0\" : : \"i\"((long long)(x)))"
    print "void probe(void) {"
}

/^#ifdef __cplusplus/, /^#endif/ { next }

/^#define/ && NF > 2 {
    split($2, part, "(")
    macro(part[1], part[1] != $2)
}

!/^#/ { code = code " " $0 }

END {
    gsub(/\t/, " ", code)
    statements = split(code, list, ";")
    for (n = 1; n <= statements; n++)
        statement(list[n])
    print "}\n" repeated
}
