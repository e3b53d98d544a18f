# Reads the public headers, then a list of demangled symbols, and fails on any that the headers do not declare:
# one outside the namespace, a member of a class that they only name, or a function that they do not mention.

NR == FNR {
    sub(/\/\/.*/, "")
    headers = headers " " $0
    next
}

function is_declared(symbol,    count, names, i) {
    if (symbol ~ /^pickray_[a-z0-9_]+$/) return headers ~ "[ *]" symbol "\\("
    if (symbol !~ /^pickray::/) return 0
    sub(/::operator[^a-z_].*/, "::operator", symbol)
    sub(/[[(].*/, "", symbol)
    count = split(symbol, names, "::")
    for (i = 2; i < count; ++i) {
        if (headers !~ "(namespace|class|struct) ([A-Z_]+ |pickray::)?" names[i] " (final )?[{:]") return 0
    }
    return names[count] == "operator" || headers ~ "[ &*]" names[count] "\\("
}

{ ++symbols }

!is_declared($0) {
    print "exported but not public: " $0
    ++faults
}

END {
    print symbols + 0 " symbols are exported"
    exit faults > 0 || symbols == 0
}
