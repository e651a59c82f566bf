# Reads the relocations of unoptimised objects. The linker keeps one copy of each of tenfold's
# functions that is outside the flags' inline namespace, so none of those may call into it.
function depends_on_flags(symbol) { return symbol ~ /_xsimd1[34]|_plain|5xsimd/ }

/^RELOCATION RECORDS FOR/ {
    caller = $4
    is_shared = caller ~ /^.\.text\._ZZ?N[KRO]*7tenfold/ && !depends_on_flags(caller)
    shared += is_shared
}
is_shared && $2 ~ /^R_/ && depends_on_flags($3) { print caller, "calls", $3; ++faults }
END {
    print shared + 0, "shared functions,", faults + 0, "faults"
    exit faults > 0 || shared == 0
}
